#include "device/warp.hpp"

#include <algorithm>

#include "device/observer.hpp"

namespace cuguard::detail::emulator {
namespace {

// What a shuffle reads from a lane that takes no part, which on a GPU is undefined. Correct code often reads
// and ignores it, so it is no error; but it is a NaN in every floating-point type, and a huge integer.
constexpr std::uint64_t undefined_value = 0x7ffd'7ffd'7ffd'7ffd;

constexpr unsigned convergences_per_full_turn = 1024;

bool is_less(std::uint64_t a, std::uint64_t b) noexcept {
  return static_cast<std::int64_t>(a) < static_cast<std::int64_t>(b);
}

}  // namespace

template <class Predicate>
unsigned warp::select(unsigned lanes, Predicate predicate) const noexcept {
  unsigned selected = 0;
  for (; lanes != 0; lanes &= lanes - 1) {
    if (predicate(first_of(lanes).request)) selected |= 1U << lowest_lane(lanes);
  }
  return selected;
}

void warp::arrive(unsigned lane, worker& arrival, worker_queue& ready) noexcept {
  waiters_[lane] = &arrival;
  waiting_ |= 1U << lane;
  try_meeting(arrival.request, lanes_, ready);
}

void warp::settle(unsigned elsewhere, unsigned running, worker_queue& ready) noexcept {
  const unsigned live = waiting_ | elsewhere;
  bool has_met = false;
  for (unsigned rest = waiting_; rest != 0; rest &= (rest - 1) & waiting_) {
    has_met |= try_meeting(first_of(rest).request, live, ready);
  }
  if (!has_met && running == 0) converge(ready);
}

bool warp::try_meeting(const warp_request& request, unsigned live, worker_queue& ready) noexcept {
  const unsigned expected = request.mask & live;
  if (request.operation == warp_operation::converge || (expected & ~waiting_) != 0) return false;
  const auto agrees = [&](const warp_request& other) {
    return other.operation == request.operation && (other.mask & live) == expected;
  };
  if (select(expected, agrees) != expected) return false;
  if (running_observer)
    running_observer->lanes_meet(rank_in_block(first_of(expected).thread) / lanes_per_warp, request.mask);
  release(expected, ready);
  return true;
}

// Only the lanes that are furthest behind in the source go on, so that they can catch up with the others
// where a branch ends. If they never do, they may be waiting for the others, which then get a turn too.
void warp::converge(worker_queue& ready) noexcept {
  unsigned held =
      select(waiting_, [](const warp_request& each) { return each.operation == warp_operation::converge; });
  const bool is_everyones_turn = held != 0 && ++convergences_ % convergences_per_full_turn == 0;
  while (held != 0) {
    const worker* hindmost = &first_of(held);
    for (unsigned rest = held; rest != 0; rest &= rest - 1) {
      if (first_of(rest).site.line < hindmost->site.line) hindmost = &first_of(rest);
    }
    const unsigned same_path =
        select(held, [&](const warp_request& each) { return each.operand == hindmost->request.operand; });
    release(same_path, ready);
    held &= ~same_path;
    if (held == 0) convergences_ = 0;
    if (!is_everyones_turn) break;
  }
}

// The part of the result that is the same for all of `lanes`.
std::uint64_t warp::combine(warp_operation operation, unsigned lanes) const noexcept {
  const auto fold = [&](auto step) {
    std::uint64_t total = first_of(lanes).request.operand;
    for (unsigned rest = lanes & (lanes - 1); rest != 0; rest &= rest - 1)
      total = step(total, first_of(rest).request.operand);
    return total;
  };
  switch (operation) {
    case warp_operation::ballot:
      return select(lanes, [](const warp_request& each) { return each.operand != 0; });
    case warp_operation::add: return fold([](auto a, auto b) { return a + b; });
    case warp_operation::min: return fold([](auto a, auto b) { return std::min(a, b, is_less); });
    case warp_operation::max: return fold([](auto a, auto b) { return std::max(a, b, is_less); });
    case warp_operation::bit_and: return fold([](auto a, auto b) { return a & b; });
    case warp_operation::bit_or: return fold([](auto a, auto b) { return a | b; });
    case warp_operation::bit_xor: return fold([](auto a, auto b) { return a ^ b; });
    default: return undefined_value;
  }
}

void warp::release(unsigned lanes, worker_queue& ready) noexcept {
  const warp_operation operation = first_of(lanes).request.operation;
  const std::uint64_t common = combine(operation, lanes);
  for (unsigned rest = lanes; rest != 0; rest &= rest - 1) {
    worker& each = first_of(rest);
    const warp_request& own = each.request;
    each.result = {common, lanes};
    if (operation == warp_operation::match) {
      each.result.value =
          select(lanes, [&](const warp_request& other) { return other.operand == own.operand; });
    } else if (operation == warp_operation::shuffle && (lanes >> own.source_lane & 1) != 0) {
      each.result.value = waiters_[own.source_lane]->request.operand;
    }
    ready.push(each);
  }
  waiting_ &= ~lanes;
}

}  // namespace cuguard::detail::emulator
