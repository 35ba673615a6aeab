// What the rewriter turns CUDA's own syntax into. Nothing here is meant to be written by hand.
#pragma once

#include <cuda_runtime_api.h>

#include <cuguard/emulator/synchronization.hpp>

namespace cuguard::detail::emulator {

/// `k<<<config>>>(args)` becomes `(launch_site(config), k(args))`. The call is an ordinary one, so overloads,
/// deduction and conversions are the compiler's business, and the kernel's prologue queues the launch.
class launch_site {
 public:
  launch_site(dim3 grid, dim3 block, std::size_t shared_bytes = 0, cudaStream_t stream = nullptr,
              CUGUARD_CALL_SITE) noexcept;
  launch_site(const launch_site&) = delete;
  launch_site& operator=(const launch_site&) = delete;
  ~launch_site();

  /// Launches with the innermost configuration of the calling thread.
  static void launch(const void* kernel, void** arguments, cudaStream_t default_stream);

 private:
  dim3 grid_;
  dim3 block_;
  std::size_t shared_bytes_;
  cudaStream_t stream_;
  call_site site_;
  launch_site* enclosing_;
  bool is_launched_ = false;
};

template <class T>
struct without_restrict {
  using type = T;
};
template <class T>
struct without_restrict<T* __restrict__> {
  using type = T*;
};
template <class T>
struct without_restrict<T& __restrict__> {
  using type = T&;
};

/// A parameter's type as it appears in its function's type. When g++ builds a function type from dependent
/// types it keeps their `__restrict__`, and the result matches no function.
template <class Declared>
using parameter_type = typename without_restrict<std::remove_cv_t<Declared>>::type;

/// A kernel's body starts with `if (!in_kernel()) return kernel_entry<...>::launch(stream, parameters...)`.
/// The last two parameters go into its `kernel_signature`.
template <class Function, Function* Kernel, unsigned MaxThreads, std::uint64_t StoredParameters>
class kernel_entry;

template <class... P, void (*Kernel)(P...), unsigned MaxThreads, std::uint64_t StoredParameters>
class kernel_entry<void(P...), Kernel, MaxThreads, StoredParameters> {
 public:
  // Inlined so that the parameters' addresses do not escape, which would keep them out of registers.
  template <class... Declared>
  [[gnu::always_inline]] static void launch(cudaStream_t default_stream, Declared&... parameters) {
    submit(default_stream, argument_bytes<P>::of(parameters)...);
  }

 private:
  using traits = kernel_traits<void(P...)>;

  static bool enrol() {
    kernel_signature signature = traits::signature(traits::template run<Kernel>);
    signature.max_threads = MaxThreads;
    signature.stored_parameters = StoredParameters;
    register_signature(reinterpret_cast<const void*>(Kernel), signature);
    return true;
  }

  [[gnu::noinline]] static void submit(cudaStream_t default_stream, argument_bytes<P>... arguments) {
    // A launch from another static initialiser may come first.
    if (!enrolled) enrol();
    void* addresses[] = {arguments.data()..., nullptr};
    launch_site::launch(reinterpret_cast<const void*>(Kernel), addresses, default_stream);
  }

  static inline const bool enrolled = enrol();
};

#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
static inline cudaStream_t file_default_stream() noexcept { return cudaStreamPerThread; }
#else
static inline cudaStream_t file_default_stream() noexcept { return cudaStreamLegacy; }
#endif

/// Only a variable of a watched file has a name, and `shared_margin` bytes to itself on each side.
void register_shared_variable(const volatile void* address, std::size_t bytes,
                              const char* name = nullptr) noexcept;

/// `__shared__` variables are statics, which are set aside when blocks take turns.
template <class... T>
bool register_shared(T&... variables) noexcept {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): a shared variable may well be a pointer to a struct
  (register_shared_variable(__builtin_addressof(variables), sizeof(T)), ...);
  return true;
}

inline constexpr std::size_t shared_margin = 32 * 1024;

/// In a watched file `__shared__ T name;` becomes a reference to the `value` of a static one of these, so
/// that a stray access hits no other variable.
template <class T>
struct alignas(1024) lone_shared {
  bool enrol(const char* name) noexcept {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): as above
    register_shared_variable(__builtin_addressof(value), sizeof(T), name);
    return true;
  }

  char before[shared_margin];
  T value;
  char after[shared_margin];
};

/// For such a reference, `decltype(name)` becomes `decltype(unreferenced<decltype(name)>::value)`.
template <class Reference>
struct unreferenced {
  static std::remove_reference_t<Reference> value;
};

/// Every block sees its dynamic shared memory at this one address.
void* dynamic_shared_base() noexcept;

/// `extern __shared__ T name[];` becomes `static T (&name)[] = shared_binding(key, "name");`.
///
/// Only an array without a length is dynamic shared memory. nvcc takes any other `extern __shared__` for a
/// variable of its own, which all declarations of that name mean. The type of `key` stands for the name.
template <class Key>
class shared_binding {
 public:
  shared_binding(Key, const char* name) noexcept : name_(name) {}

  template <class T>
  operator T&() const noexcept {
    if constexpr (std::is_array_v<T> && std::extent_v<T> == 0) {
      return *static_cast<T*>(dynamic_shared_base());
    } else {
      return variable<std::remove_cv_t<T>>();
    }
  }

 private:
  template <class T>
  T& variable() const noexcept {
    static lone_shared<T> storage;
    [[maybe_unused]] static const bool is_enrolled = storage.enrol(name_);
    return storage.value;
  }

  const char* name_;
};

}  // namespace cuguard::detail::emulator

// The rewriter picks its options by this marker.
#if defined(CUGUARD_REWRITING) && defined(__clang__)
__cuguard_compiled_by_clang__
#endif
