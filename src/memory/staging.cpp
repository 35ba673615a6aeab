#include "memory/staging.hpp"

#include "cuda/forever.hpp"
#include "cuda/marker.hpp"
#include "cuda/os.hpp"
#include "report/settings.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace cuguard::detail {
namespace {

constexpr std::size_t chunk_bytes = std::size_t{1} << 20;
constexpr std::size_t chunks_per_thread = 2;  // One on the bus while the thread copies the other.
constexpr std::size_t least_per_thread = 2 * chunk_bytes;
/// Pinning a thread's chunks takes as long as staging saves on this much.
constexpr std::size_t bytes_that_pay_for_a_thread = std::size_t{32} << 20;

struct staging_lock : std::mutex {};

/// Pinned memory, with room for one thread's chunks in each entry.
struct staging_memory : std::vector<std::byte*> {
  std::atomic<std::size_t> bytes_copied{0};  // By the copies that could have been staged.
};

/// One copy, whose chunks the threads take in turn.
class shared_copy {
 public:
  shared_copy(const staged_copy& copy, context_state& home) : copy_(copy), home_(home) {}

  cudaError_t status() const { return status_; }

  /// `pinned` has room for this thread's chunks.
  void work(std::byte* pinned) noexcept {
    const calling_for library(emulator::author::library);
    const context_scope scope(home_.handle);
    const relaxed_capture relaxed;
    in_flight chunks[chunks_per_thread];
    for (std::size_t turn = 0, idle = 0; idle < chunks_per_thread; turn = (turn + 1) % chunks_per_thread) {
      finish(chunks[turn], pinned + turn * chunk_bytes);
      idle = start(chunks[turn], pinned + turn * chunk_bytes) ? 0 : idle + 1;
    }
  }

 private:
  struct in_flight {
    std::size_t offset = 0;
    std::size_t bytes = 0;
    marker_ptr end;
  };

  bool keep_status(cudaError_t status) {
    if (status != cudaSuccess) status_ = status;
    return status == cudaSuccess;
  }

  bool start(in_flight& chunk, std::byte* pinned) {
    chunk.offset = next_.fetch_add(chunk_bytes);
    if (chunk.offset >= copy_.bytes || status_ != cudaSuccess) return false;
    const std::size_t bytes = std::min(chunk_bytes, copy_.bytes - chunk.offset);
    if (copy_.uploads) std::memcpy(pinned, copy_.from + chunk.offset, bytes);
    std::byte* const to = copy_.uploads ? copy_.to + chunk.offset : pinned;
    const std::byte* const from = copy_.uploads ? pinned : copy_.from + chunk.offset;
    if (!keep_status(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, home_.private_stream))) return false;
    chunk.bytes = bytes;
    chunk.end = marker::place(home_, home_.private_stream);
    return true;
  }

  void finish(in_flight& chunk, const std::byte* pinned) {
    const std::size_t bytes = std::exchange(chunk.bytes, 0);
    if (bytes == 0) return;
    const bool arrived =
        keep_status(chunk.end != nullptr ? chunk.end->wait() : cudaStreamSynchronize(home_.private_stream));
    if (arrived && !copy_.uploads) std::memcpy(copy_.to + chunk.offset, pinned, bytes);
  }

  const staged_copy copy_;
  context_state& home_;
  std::atomic<std::size_t> next_{0};
  std::atomic<cudaError_t> status_{cudaSuccess};
};

/// Grows the context's pinned memory to serve that many threads, and returns how many it does serve.
std::size_t reserve_chunks(staging_memory& pinned_chunks, std::size_t threads) {
  constexpr std::size_t each = chunks_per_thread * chunk_bytes;
  void* pinned = nullptr;
  pinned_chunks.reserve(threads);
  if (pinned_chunks.size() < threads &&
      succeeded(cudaHostAlloc(&pinned, (threads - pinned_chunks.size()) * each, cudaHostAllocDefault))) {
    for (auto* next = static_cast<std::byte*>(pinned); pinned_chunks.size() < threads; next += each)
      pinned_chunks.push_back(next);
  }
  return std::min(threads, pinned_chunks.size());
}

}  // namespace

bool copy_staged(const staged_copy& copy, const work_stream& stream) {
  std::size_t threads =
      std::min({settings::copy_threads(), os::processors_allowed(), copy.bytes / least_per_thread});
  if (threads < 2 || stream.captured()) return false;
  context_state& home = current_state();
  // Where the device walks the host's page tables, it needs no staging at all.
  if (!home.alive() || device_attribute(cudaDevAttrPageableMemoryAccessUsesHostPageTables, home.device) != 0)
    return false;

  // Earlier copies count for less, since no more may follow. Pinning costs the emulator nothing.
  auto& pinned_chunks = home.part<staging_memory>();
  const std::size_t earlier = pinned_chunks.bytes_copied.fetch_add(copy.bytes);
  const std::size_t paid_for = (copy.bytes + earlier / 4) / bytes_that_pay_for_a_thread;
  if (!runs_on_emulator()) threads = std::min(threads, paid_for);
  if (threads < 2) return false;

  const marker_ptr earlier_work = marker::place(home, stream.handle());
  if (earlier_work == nullptr) return false;
  check_cuda(earlier_work->wait());

  // One at a time bounds the threads and the pinned memory. Another caller brings a thread of its own anyway.
  const std::unique_lock lock(forever<staging_lock>(), std::try_to_lock);
  threads = lock ? reserve_chunks(pinned_chunks, threads) : 0;
  if (threads < 2) return false;

  shared_copy shared(copy, home);
  std::vector<std::thread> helpers;
  helpers.reserve(threads);
  try {
    for (std::size_t i = 1; i < threads; ++i)
      helpers.emplace_back(&shared_copy::work, &shared, pinned_chunks[i]);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): those that started do all the work.
  }
  shared.work(pinned_chunks[0]);
  for (std::thread& helper : helpers) helper.join();
  // A chunk whose wait failed may still be on its way, and the next copy would overwrite it.
  if (!succeeded(shared.status())) succeeded(cudaStreamSynchronize(home.private_stream));
  check_cuda(shared.status());
  return true;
}

}  // namespace cuguard::detail
