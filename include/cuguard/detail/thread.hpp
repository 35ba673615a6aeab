// What the checks need of the running kernel thread: PTX on a GPU, calls on the emulator.
#pragma once

#include <cuguard/detail/config.hpp>
#include <cuguard/detail/mailbox.hpp>

#include <cstdlib>
#include <utility>

#if CUGUARD_KERNELS
namespace cuguard::detail::this_thread {

#ifdef CUGUARD_EMULATOR
#define CUGUARD_COLD __attribute__((noinline, cold))

inline word grid() { return emulator::grid_id(); }
inline void* dynamic_shared_memory() { return emulator::dynamic_shared_memory(); }
inline std::uint32_t dynamic_shared_bytes() {
  return static_cast<std::uint32_t>(emulator::dynamic_shared_bytes());
}
inline bool is_shared(word address) {
  return emulator::is_shared_memory(reinterpret_cast<const void*>(address));
}
inline void begin_failing() { emulator::note_failing_thread(); }
[[noreturn]] inline void exit() { emulator::exit_thread(); }
inline void trap() { emulator::trap_thread(); }

// A device runs one emulated thread at a time, so only the flag that the host polls has to be atomic.
inline word take(word& owner, word mine) { return owner != 0 ? owner : std::exchange(owner, mine); }
inline void increment(word& counter) { ++counter; }
template <class T>
CUGUARD_UNSEEN void raise(T& value, T floor) {
  if (value < floor) value = floor;
}
inline void publish(std::uint32_t& flag, std::uint32_t value) {
  __atomic_store_n(&flag, value, __ATOMIC_RELEASE);
}

/// Here history is cheap to consult, so every access does. The library's own tests also run as a GPU does.
#ifdef CUGUARD_DETAIL_TRUST_VARIABLE
inline const bool relies_on_launch = std::getenv(CUGUARD_DETAIL_TRUST_VARIABLE) != nullptr;
#else
inline constexpr bool relies_on_launch = false;
#endif

CUGUARD_UNSEEN inline std::uint32_t read_state_if(std::uint32_t wanted, const std::uint32_t* state) {
  return wanted != 0 ? *state : 0;
}
inline void compute_here(bool) {}
CUGUARD_UNSEEN inline std::uint32_t read_word(std::uintptr_t address) {
  std::uint32_t value;
  __builtin_memcpy(&value, reinterpret_cast<const void*>(address), sizeof value);
  return value;
}
CUGUARD_UNSEEN inline unsigned read_byte(std::uintptr_t address) {
  return *reinterpret_cast<const unsigned char*>(address);
}
// Not through a char, which the compiler would have to assume changes everything.
CUGUARD_UNSEEN inline bool set_byte(std::uintptr_t address) {
  enum class mark : unsigned char { set = 1 };
  *reinterpret_cast<volatile mark*>(address) = mark::set;
  return true;
}

#else
#define CUGUARD_COLD __attribute__((noinline))

__device__ __forceinline__ word grid() {
  word id;
  asm("mov.u64 %0, %%gridid;" : "=l"(id));
  return id;
}

__device__ __forceinline__ void* dynamic_shared_memory() {
  extern __shared__ __align__(16) unsigned char cuguard_dynamic_shared[];
  return cuguard_dynamic_shared;
}

__device__ __forceinline__ std::uint32_t dynamic_shared_bytes() {
  std::uint32_t bytes;
  asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(bytes));
  return bytes;
}

__device__ __forceinline__ void begin_failing() {}

// nvcc can compile a loop twice, with the checks and for memory that needs none, but not if it holds an `asm
// volatile`. So what an access may run is plain `asm`, and stays because its result is used.

/// Unlike a trap, this leaves the context alive. Barriers and shuffles do not wait for the thread. It is not
/// `[[noreturn]]`, because nvcc does not unroll a loop that has a second way out.
__device__ __forceinline__ void exit() {
  unsigned never;
  asm("exit;" : "=r"(never)::"memory");
  [[maybe_unused]] const volatile unsigned used = never;
}

__device__ __forceinline__ void trap() { asm volatile("trap;"); }

__device__ __forceinline__ bool is_shared(word address) {
  unsigned result;
  asm("{.reg .pred p; isspacep.shared p, %1; selp.u32 %0, 1, 0, p;}" : "=r"(result) : "l"(address));
  return result != 0;
}

/// Sets `owner` if it is 0, and returns what it was.
__device__ __forceinline__ word take(word& owner, word mine) {
  const word seen = static_cast<volatile word&>(owner);
  return seen != 0 ? seen : atomicCAS(&owner, word{0}, mine);
}
__device__ __forceinline__ void increment(word& counter) { atomicAdd(&counter, word{1}); }
template <class T>
__device__ __forceinline__ void raise(T& value, T floor) {
  if (static_cast<volatile T&>(value) < floor) atomicMax(&value, floor);
}
__device__ __forceinline__ void publish(volatile std::uint32_t& flag, std::uint32_t value) { flag = value; }

/// A view that `launch` has found alive and written is trusted, which spares each thread a load. That misses
/// a view which the kernel saves in a `__device__` variable for later.
inline constexpr bool relies_on_launch = true;

/// Any value unless `wanted`. It is declared `const` and has no branch, so all the accesses of one view share
/// one load, and a loop has none. An old value does no harm: memory is freed only between kernels, and the
/// shadow outlives its use.
__attribute__((const)) __device__ __forceinline__ std::uint32_t read_state_if(std::uint32_t wanted,
                                                                              const std::uint32_t* state) {
  std::uint32_t value;
  asm("{.reg .pred p; setp.ne.u32 p, %2, 0; @p ld.global.nc.u32 %0, [%1];}"
      : "=r"(value)
      : "l"(state), "r"(wanted));
  return value;
}

/// Keeps the compiler from putting the computation of `value` off. It emits nothing.
__device__ __forceinline__ void compute_here(bool value) { asm volatile("" ::"r"(unsigned{value})); }

// In PTX, so that the compiler does not take them to alias the user's data.
__device__ __forceinline__ std::uint32_t read_word(std::uintptr_t address) {
  std::uint32_t value;
  asm("ld.global.u32 %0, [%1];" : "=r"(value) : "l"(address));
  return value;
}
__device__ __forceinline__ unsigned read_byte(std::uintptr_t address) {
  unsigned value;
  asm("ld.volatile.global.u8 %0, [%1];" : "=r"(value) : "l"(address));
  return value;
}
/// Always true.
[[nodiscard]] __device__ __forceinline__ bool set_byte(std::uintptr_t address) {
  unsigned done;
  asm("st.global.u8 [%1], 1; mov.u32 %0, 1;" : "=r"(done) : "l"(address));
  return done != 0;
}
#endif

/// The thread's number within its grid.
__device__ __forceinline__ word rank() {
  const word block = (word{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  const unsigned thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  return block * (blockDim.x * blockDim.y * blockDim.z) + thread;
}

}  // namespace cuguard::detail::this_thread
#endif
