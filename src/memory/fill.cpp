#include "memory/fill.hpp"

#include "memory/repeat_kernel.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <vector>

namespace cuguard::detail {
namespace {

/// Up to this size the runtime takes pageable memory without waiting for the stream.
constexpr std::size_t seed_bytes = 32 << 10;
/// Below this, doubling takes few steps, and a program that fills nothing larger never loads the kernel.
constexpr std::size_t least_repeated = 1 << 20;

cudaError_t seed(std::byte* data, std::size_t n, const std::byte* value, std::size_t value_bytes,
                 const work_stream& stream) {
  if (stream.captured()) {
    // A captured copy would read the host at every replay, whereas a memset keeps its byte.
    cudaError_t status = cudaSuccess;
    for (std::size_t i = 0; i < value_bytes && status == cudaSuccess; ++i) {
      status = cudaMemset2DAsync(data + i, value_bytes, static_cast<int>(value[i]), 1, n, stream.handle());
    }
    return status;
  }
  std::vector<std::byte> pattern(n * value_bytes);
  for (std::size_t i = 0; i < n; ++i) std::copy_n(value, value_bytes, &pattern[i * value_bytes]);
  return cudaMemcpyAsync(data, pattern.data(), pattern.size(), cudaMemcpyDefault, stream.handle());
}

/// Writes the first elements, then doubles what is written, along the first row and then down the rows.
cudaError_t fill_by_doubling(const fill_target& to, const std::byte* value, std::size_t value_bytes,
                             const work_stream& stream) {
  const std::size_t width = to.cols * value_bytes;
  const std::size_t seeded = std::clamp<std::size_t>(seed_bytes / value_bytes, 1, to.cols);
  cudaError_t status = seed(to.data, seeded, value, value_bytes, stream);
  for (std::size_t done = seeded * value_bytes; done < width && status == cudaSuccess; done *= 2) {
    status = cudaMemcpyAsync(to.data + done, to.data, std::min(done, width - done), cudaMemcpyDefault,
                             stream.handle());
  }
  for (std::size_t done = 1; done < to.rows && status == cudaSuccess; done *= 2) {
    status = cudaMemcpy2DAsync(to.data + done * to.pitch, to.pitch, to.data, to.pitch, width,
                               std::min(done, to.rows - done), cudaMemcpyDefault, stream.handle());
  }
  return status;
}

/// Doubling reads all that it writes. This writes one period of the pattern, and has a kernel repeat it.
cudaError_t fill_by_repeating(const fill_target& to, const std::byte* value, std::size_t value_bytes,
                              const work_stream& stream) {
  constexpr std::size_t line = 128;  // Stores that fill whole cache lines are the fastest.
  const std::size_t bytes = to.cols * value_bytes;
  const std::size_t head = -reinterpret_cast<std::uintptr_t>(to.data) % line;
  const std::size_t period = std::lcm(value_bytes, line);
  if (bytes < least_repeated || bytes < 16 * period) return fill_by_doubling(to, value, value_bytes, stream);

  const std::size_t seeded = (head + period + value_bytes - 1) / value_bytes;
  const cudaError_t status = fill_by_doubling({to.data, seeded}, value, value_bytes, stream);
  if (status != cudaSuccess) return status;
  const std::size_t body = (bytes - head) / repeat_unit * repeat_unit;
  if (!enqueue_repeat(to.data + head, period / repeat_unit, body / repeat_unit, stream.handle())) {
    return fill_by_doubling(to, value, value_bytes, stream);
  }
  const std::size_t tail = bytes - head - body;
  std::byte* const end = to.data + head + body;
  return tail == 0 ? cudaSuccess
                   : cudaMemcpyAsync(end, end - period, tail, cudaMemcpyDefault, stream.handle());
}

/// The driver's own fill, for a value that consists of repeats of one `Unit`.
template <class Unit, class Set>
std::optional<cudaError_t> fill_with_units(const fill_target& to, const std::byte* value,
                                           std::size_t value_bytes, const work_stream& stream, Set& set) {
  constexpr std::size_t bytes = sizeof(Unit);
  if (to.rows != 1 || (driver::address(to.data) | value_bytes) % bytes != 0 ||
      !std::equal(value + bytes, value + value_bytes, value)) {
    return std::nullopt;
  }
  Unit unit{};
  std::memcpy(&unit, value, bytes);
  return set(driver::address(to.data), unit, to.cols * value_bytes / bytes, stream.handle());
}

}  // namespace

cudaError_t enqueue_fill(fill_target to, const std::byte* value, std::size_t value_bytes,
                         const work_stream& stream) {
  if (to.cols == 0 || to.rows == 0) return cudaSuccess;
  if (to.pitch == to.cols * value_bytes) to = {to.data, to.rows * to.cols};

  if (std::all_of(value, value + value_bytes, [&](std::byte b) { return b == *value; })) {
    const auto byte = static_cast<int>(*value);
    const std::size_t width = to.cols * value_bytes;
    return to.rows == 1 ? cudaMemsetAsync(to.data, byte, width, stream.handle())
                        : cudaMemset2DAsync(to.data, to.pitch, byte, width, to.rows, stream.handle());
  }
  if (const auto status = fill_with_units<std::uint32_t>(to, value, value_bytes, stream, driver::set_32_bits))
    return *status;
  if (const auto status = fill_with_units<std::uint16_t>(to, value, value_bytes, stream, driver::set_16_bits))
    return *status;
  return (to.rows == 1 ? fill_by_repeating : fill_by_doubling)(to, value, value_bytes, stream);
}

}  // namespace cuguard::detail
