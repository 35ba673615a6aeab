#include "runtime/scheduler.hpp"

#include <algorithm>
#include <chrono>
#include <system_error>

#include "device/settings.hpp"
#include "runtime/status.hpp"

namespace cuguard::detail::emulator {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t queue_capacity = 1024;
// A full queue runs several operations, which share the cost of opening device memory.
constexpr std::size_t run_when_full = 64;
constexpr std::size_t staging_capacity = std::size_t{512} << 20;
constexpr unsigned queries_that_make_a_loop = 8;
constexpr std::chrono::nanoseconds operation_overhead = 10us;

bool are_reached(const std::vector<mark>& marks) {
  return std::all_of(marks.begin(), marks.end(), [](const mark& point) { return point.is_reached(); });
}

// Among the streams that hold up `goals` and can run now, the one of the highest rank; or null.
stream* choose_stream(const std::vector<mark>& goals) {
  std::vector<stream*> needed;
  const auto need = [&](const std::vector<mark>& marks) {
    for (const mark& point : marks) {
      if (point.is_reached() || std::find(needed.begin(), needed.end(), point.where.get()) != needed.end())
        continue;
      needed.push_back(point.where.get());
    }
  };
  need(goals);
  stream* best = nullptr;
  for (std::size_t i = 0; i < needed.size(); ++i) {
    stream* const candidate = needed[i];
    const std::vector<mark>& after = candidate->queue.front().after;
    if (!are_reached(after)) {
      need(after);
    } else if (!candidate->is_running && (!best || candidate->rank > best->rank)) {
      best = candidate;
    }
  }
  return best;
}

}  // namespace

// The legacy stream and the blocking streams of a device wait for each other.
void scheduler::add_implicit_order(const stream& target, std::vector<mark>& after) const {
  if (!target.is_blocking()) return;
  for (const auto& [id, other] : busy_) {
    if (other->device == target.device && other->is_blocking() && other->is_legacy != target.is_legacy) {
      after.push_back(other->end());
    }
  }
}

std::vector<mark> scheduler::work_of(stream& target) const {
  std::vector<mark> goals{target.end()};
  if (target.is_legacy) add_implicit_order(target, goals);
  return goals;
}

std::vector<mark> scheduler::work_of(int device) const {
  std::vector<mark> goals;
  for (const auto& [id, busy] : busy_) {
    if (busy->device == device) goals.push_back(busy->end());
  }
  return goals;
}

std::vector<mark> scheduler::all_work() const {
  std::vector<mark> goals;
  goals.reserve(busy_.size());
  for (const auto& [id, busy] : busy_) goals.push_back(busy->end());
  return goals;
}

std::vector<mark> scheduler::host_functions() const {
  std::vector<mark> goals;
  for (const auto& [id, busy] : busy_) {
    for (std::size_t i = 0; i < busy->queue.size(); ++i) {
      if (busy->queue[i].host_function) goals.push_back({busy, busy->completed + i + 1});
    }
  }
  return goals;
}

// Only what the program has waited for has run, so work that is no longer queued comes first.
std::shared_ptr<traced_work> scheduler::trace(stream& target, const operation& next) {
  auto work = std::make_shared<traced_work>(
      traced_work{next.origin, target.id, target.end().count + 1, submissions_ + 1, {}});
  const auto follow = [&](const mark& point) {
    if (point.is_reached()) return;
    const auto raise = [&](std::uint64_t id, std::uint64_t count) {
      if (id != target.id && busy_.count(id) != 0) work->after[id] = std::max(work->after[id], count);
    };
    raise(point.where->id, point.count);
    if (const auto& earlier = point.where->queue[point.count - point.where->completed - 1].trace) {
      for (const auto& [id, count] : earlier->after) raise(id, count);
    }
  };
  follow(target.end());
  for (const mark& point : next.after) follow(point);
  if (!next.origin || next.origin->by >= author::bookkeeping) return work;

  target.last_using_memory = work->position;
  for (const auto& [id, other] : busy_) {
    const auto waited = work->after.find(id);
    if (id == target.id || other->last_using_memory <=
                               std::max(other->completed, waited != work->after.end() ? waited->second : 0))
      continue;
    other->last_overlapped = other->last_using_memory;
    work->may_overtake = true;
  }
  return work;
}

void scheduler::submit(stream& target, operation next) {
  add_implicit_order(target, next.after);
  if (checks_are_on()) next.trace = trace(target, next);
  target.staged_bytes += next.staged_bytes;
  target.queue.push_back(std::move(next));
  target.rank = static_cast<std::int64_t>(++submissions_);
  const auto self = busy_.try_emplace(target.id, target.shared_from_this()).first->second;

  if (target.queue.size() > queue_capacity) wait({{self, target.completed + run_when_full}});
  while (target.staged_bytes > staging_capacity && target.queue.size() > 1)
    wait({{self, target.completed + 1}});
  // Work left on streams that were destroyed must not pile up either.
  if (busy_.size() > queue_capacity) wait({busy_.begin()->second->end()});
}

void scheduler::wait(const std::vector<mark>& goals) { advance(goals, patience::until_done); }

bool scheduler::query(const std::vector<mark>& goals, poll_history& polls) {
  if (are_reached(goals)) return true;
  if (polls.submission != submissions_) polls = {submissions_, 0};
  return ++polls.queries >= queries_that_make_a_loop && advance(goals, patience::until_stalled);
}

bool scheduler::approach(const std::vector<mark>& goals) {
  if (advance(goals, patience::until_stalled)) return true;
  pause();
  return false;
}

bool scheduler::advance(const std::vector<mark>& goals, patience how_long) {
  while (sticky_error_ == cudaSuccess && !are_reached(goals)) {
    stream* const next = choose_stream(goals);
    if (next && run_first_operation(*next)) continue;
    // What spins or blocks may be waiting for any other stream, or for another host thread.
    stream* const other = next ? choose_stream(all_work()) : nullptr;
    if (other) run_first_operation(*other);
    if (how_long == patience::until_stalled) break;
    pause();
  }
  device_memory_.close();
  require(sticky_error_ == cudaSuccess, sticky_error_);
  return are_reached(goals);
}

// Lets other host threads have the lock.
void scheduler::pause() {
  device_memory_.close();
  progress_.wait_for(lock_, 50us);
}

// Returns whether the operation ended.
bool scheduler::run_first_operation(stream& source) {
  const operation& next = source.queue.front();
  const auto start = std::chrono::steady_clock::now();
  cudaError_t status = cudaSuccess;
  source.is_running = true;
  if (next.trace)
    next.trace->may_overlap = next.trace->may_overtake || next.trace->position <= source.last_overlapped;
  set_running_work(next.trace.get());
  if (next.work) status = next.work();
  set_running_work(nullptr);
  if (next.host_function) status = run_on_host(source);
  source.is_running = false;
  clock_ += (std::chrono::steady_clock::now() - start + operation_overhead).count();

  if (status == cudaErrorNotReady) {
    source.rank = --lowest_rank_;
    return false;
  }
  if (status != cudaSuccess) sticky_error_ = status;
  if (next.trace) {
    next.trace->finished_by = submissions_;
    note_finished(next.trace);
  }
  source.staged_bytes -= next.staged_bytes;
  source.queue.pop_front();
  ++source.completed;
  if (source.queue.empty()) busy_.erase(std::uint64_t{source.id});  // This may destroy the stream.
  if (busy_.empty() || status != cudaSuccess) note_all_finished();
  progress_.notify_all();
  return true;
}

// One that outlasts its head start is treated like a kernel that spins.
cudaError_t scheduler::run_on_host(stream& source) {
  if (!source.started_call) {
    device_memory_.close();
    try {
      source.started_call = std::make_unique<host_call>(source.queue.front().host_function);
    } catch (const std::system_error&) {
      return cudaErrorOperatingSystem;
    }
    lock_.unlock();
    source.started_call->ends_within(host_call::head_start);
    lock_.lock();
  }
  if (!source.started_call->ends_within({})) return cudaErrorNotReady;
  source.started_call.reset();
  return cudaSuccess;
}

}  // namespace cuguard::detail::emulator
