// What a thread of an emulated kernel knows about itself, and how a kernel is made known to the emulator.
#pragma once

#include <vector_types.h>

#include <cstddef>
#include <cstdint>
#include <cuguard/emulator/watching.hpp>
#include <type_traits>
#include <utility>

// Only one kernel thread runs at any moment, so these are plain variables, which a debugger can print.
extern "C" {
extern CUGUARD_CONST_IF_WATCHED uint3 threadIdx;
extern CUGUARD_CONST_IF_WATCHED uint3 blockIdx;
extern CUGUARD_CONST_IF_WATCHED dim3 blockDim;
extern CUGUARD_CONST_IF_WATCHED dim3 gridDim;
}

namespace cuguard::detail::emulator {

/// The running block, as far as inline code needs it.
struct block_context {
  uint3 next_thread;
  unsigned unstarted_threads;
  unsigned spins_before_yield;
  std::uint64_t grid_id;
  void* dynamic_shared;
  std::size_t dynamic_shared_bytes;
  bool is_cooperative;
};

extern block_context this_block;
[[gnu::tls_model("initial-exec")]] extern __thread CUGUARD_CONST_IF_WATCHED bool running_kernel;

/// Whether the caller is a thread of a kernel. The functions below require that it is.
inline bool in_kernel() noexcept { return running_kernel; }

/// Ends the calling thread without unwinding, like PTX `exit`. It counts as arrived at every barrier.
[[noreturn]] void exit_thread() noexcept;

/// Ends the kernel and loses the context, like PTX `trap`. A debugger stops first.
[[noreturn]] void trap_thread() noexcept;

bool is_shared_memory(const void* address) noexcept;

/// Like `%gridid`: never 0, and new for each launch, but the same in each replay of a graph.
inline std::uint64_t grid_id() noexcept { return this_block.grid_id; }

inline void* dynamic_shared_memory() noexcept { return this_block.dynamic_shared; }
inline std::size_t dynamic_shared_bytes() noexcept { return this_block.dynamic_shared_bytes; }

#if !CUGUARD_WATCHED
/// Makes the caller the block's next thread, if one has yet to start.
inline bool start_next_thread() noexcept {
  if (this_block.unstarted_threads == 0) return false;
  --this_block.unstarted_threads;
  uint3& next = this_block.next_thread;
  // Volatile, or x and y become one wide load, which stalls behind the narrow store below.
  threadIdx.x = static_cast<volatile unsigned&>(next.x);
  threadIdx.y = next.y;
  threadIdx.z = next.z;
  if (++next.x == blockDim.x) {
    next.x = 0;
    if (++next.y == blockDim.y) {
      next.y = 0;
      ++next.z;
    }
  }
  return true;
}
#endif

struct parameter_layout {
  std::size_t size;
  std::size_t alignment;
  bool is_data_pointer = false;
};

/// What `cudaLaunchKernel` cannot learn from a kernel's address.
struct kernel_signature {
  const parameter_layout* parameters;
  std::size_t parameter_count;
  /// Runs threads one after another until none is left to start. Those that never wait need no switch.
  /// Null for a kernel of a watched file, whose threads the emulator starts itself.
  void (*run_threads)(const void* kernel, void* const* arguments);
  void (*run_one_thread)(const void* kernel, void* const* arguments);
  /// From `__launch_bounds__`; 0 without.
  unsigned max_threads = 0;
  /// A bit for each parameter whose value the kernel writes to memory.
  std::uint64_t stored_parameters = 0;
};

/// The first signature given for a kernel stays.
void register_signature(const void* kernel, const kernel_signature& signature);

/// The bytes of one kernel argument. A reference is held as an address, as on a GPU.
template <class P>
class argument_bytes {
  using stored = std::conditional_t<std::is_reference_v<P>, std::remove_reference_t<P>*, P>;

 public:
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a parameter may well be a pointer to a struct
  static constexpr parameter_layout layout{
      sizeof(stored), alignof(stored), std::is_pointer_v<P> && !std::is_function_v<std::remove_pointer_t<P>>};

  CUGUARD_UNSEEN explicit argument_bytes(const void* source) noexcept {
    __builtin_memcpy(bytes_, source, layout.size);
  }

  /// `Declared` is `P` with the qualifiers that a function's type drops, such as `__restrict__`.
  template <class Declared>
  static argument_bytes of(Declared& value) noexcept {
    const void* address =
        const_cast<const std::remove_cv_t<std::remove_reference_t<P>>*>(__builtin_addressof(value));
    return argument_bytes(std::is_reference_v<P> ? &address : address);
  }

  CUGUARD_UNSEEN void* data() noexcept { return bytes_; }

  CUGUARD_UNSEEN P&& get() noexcept {
    stored& value = *static_cast<stored*>(data());
    if constexpr (std::is_reference_v<P>) {
      return static_cast<P&&>(*value);
    } else {
      return static_cast<P&&>(value);
    }
  }

 private:
  alignas(stored) unsigned char bytes_[layout.size];
};

template <class Function>
struct kernel_traits;

template <class... P>
struct kernel_traits<void(P...)> {
  using pointer = void (*)(P...);

  // The last entry keeps the array from being empty.
  static constexpr parameter_layout layouts[] = {argument_bytes<P>::layout..., {0, 1}};

  template <std::size_t... I>
  CUGUARD_UNSEEN static void call(pointer kernel, [[maybe_unused]] void* const* arguments,
                                  std::index_sequence<I...>) {
    kernel(argument_bytes<P>(arguments[I]).get()...);
  }

  CUGUARD_UNSEEN static void run_one(const void* kernel, void* const* arguments) {
    call(reinterpret_cast<pointer>(const_cast<void*>(kernel)), arguments, std::index_sequence_for<P...>{});
  }

#if CUGUARD_WATCHED
  template <pointer>
  static constexpr std::nullptr_t run = nullptr;
  static constexpr std::nullptr_t run_any = nullptr;
#else
  static void run_any(const void* kernel, void* const* arguments) {
    while (start_next_thread()) run_one(kernel, arguments);
  }

  /// Like `run_any`, but with the kernel inlined into the loop: passing views costs more than checking them.
  template <pointer Kernel>
  [[gnu::flatten]] static void run(const void*, void* const* arguments) {
    run_from<Kernel>(arguments, std::index_sequence_for<P...>{});
  }

  template <pointer Kernel, std::size_t... I>
  static void run_from([[maybe_unused]] void* const* arguments, std::index_sequence<I...>) {
    // No store of a kernel can change these copies, so the compiler reads them once and not for each thread.
    [](const argument_bytes<P>... held) {
      while (start_next_thread()) {
        if (!in_kernel()) __builtin_unreachable();  // Drops the prologue, and the copies that it needs.
        Kernel(argument_bytes<P>(held).get()...);
      }
      exit_thread();  // After a switch of stacks, the CPU would mispredict a return.
    }(argument_bytes<P>(arguments[I])...);
  }
#endif

  static constexpr kernel_signature signature(void (*run_threads)(const void*, void* const*)) {
    return {layouts, sizeof...(P), run_threads, &run_one};
  }
};

/// Lets `cudaLaunchKernel` call `kernel`. Kernels defined in `.cu` files also register themselves.
template <class... P>
void register_kernel(void (*kernel)(P...)) {
  using traits = kernel_traits<void(P...)>;
  register_signature(reinterpret_cast<const void*>(kernel), traits::signature(traits::run_any));
}

}  // namespace cuguard::detail::emulator
