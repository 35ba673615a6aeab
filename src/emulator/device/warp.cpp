#include "device/warp.hpp"

#include <algorithm>

#include "device/observer.hpp"

namespace cuguard::detail::emulator {
namespace {

constexpr unsigned convergences_per_full_turn = 1024;
// How long lanes that wait to converge wait for each lane that is in a loop.
constexpr unsigned yields_that_make_a_spin = 8;

// Whether it takes the lanes that happen to come, and not those of a mask.
bool converges(const warp_request& request) noexcept {
  return request.operation == warp_operation::converge || request.operation == warp_operation::keep_step;
}

bool is_same_place(const warp_request& a, const warp_request& b) noexcept {
  return a.operation == b.operation && a.operand == b.operand;
}

bool is_behind(const worker& a, const worker& b) noexcept {
  if (a.site.line != b.site.line) return a.site.line < b.site.line;
  return a.request.operation == warp_operation::keep_step &&
         b.request.operation == warp_operation::keep_step && a.request.operand < b.request.operand;
}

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

template <class Predicate>
bool warp::holds_for_all(unsigned lanes, Predicate predicate) const noexcept {
  while (lanes != 0 && predicate(first_of(lanes).request)) lanes &= lanes - 1;
  return lanes == 0;
}

void warp::meet(const warp_request& request, worker_queue& ready) noexcept {
  if (request.operation == warp_operation::shuffle && shuffle_among_all(ready)) return;
  if (!converges(request)) {
    try_meeting(request, lanes_, ready);
  } else if (holds_for_all(lanes_, [&](const warp_request& each) { return is_same_place(each, request); })) {
    convergences_ = 0;
    release(lanes_, ready);
  }
}

// The usual shuffle, in one pass. What it has written by the time that it gives up is written again later.
bool warp::shuffle_among_all(worker_queue& ready) noexcept {
  if (waiting_ != ~0U || running_observer) return false;
  worker_queue released;
#pragma GCC unroll 32
  for (worker* const each : waiters_) {
    const warp_request& own = each->request;
    if (own.operation != warp_operation::shuffle || own.mask != ~0U) return false;
    each->result = {waiters_[own.source_lane % lanes_per_warp]->request.operand, ~0U};
    released.push(*each);
  }
  ready.append(released);
  waiting_ = spinning_ = settled_ = 0;
  return true;
}

void warp::settle(const other_lanes& others, worker_queue& ready) noexcept {
  if (waiting_ == 0) return;
  const unsigned live = waiting_ | others.live;
  bool has_met = false;
  for (unsigned rest = waiting_; rest != 0; rest &= (rest - 1) & waiting_) {
    has_met |= try_meeting(first_of(rest).request, live, ready);
  }
  if (std::exchange(settled_, waiting_) != waiting_) yields_ = 0;
  if (has_met || others.running != 0) return;
  if (yields_ < yields_that_make_a_spin * count_lanes(others.looping & ~spinning_)) return;
  spinning_ |= others.looping;
  converge(ready);
}

bool warp::try_meeting(const warp_request& request, unsigned live, worker_queue& ready) noexcept {
  const unsigned expected = request.mask & live;
  if (converges(request) || (expected & ~waiting_) != 0) return false;
  const auto agrees = [&](const warp_request& other) {
    return other.operation == request.operation && (other.mask & live) == expected;
  };
  if (!holds_for_all(expected, agrees)) return false;
  if (running_observer)
    running_observer->lanes_meet(rank_in_block(first_of(expected).thread) / lanes_per_warp, request.mask);
  release(expected, ready);
  return true;
}

// Only the lanes that are furthest behind in the source go on, so that they can catch up with the others
// where a branch ends. If they never do, they may be waiting for the others, which then get a turn too.
void warp::converge(worker_queue& ready) noexcept {
  unsigned held = select(waiting_, converges);
  const bool is_everyones_turn = held != 0 && ++convergences_ % convergences_per_full_turn == 0;
  while (held != 0) {
    const worker* hindmost = &first_of(held);
    for (unsigned rest = held; rest != 0; rest &= rest - 1) {
      if (is_behind(first_of(rest), *hindmost)) hindmost = &first_of(rest);
    }
    const unsigned same_path =
        select(held, [&](const warp_request& each) { return is_same_place(each, hindmost->request); });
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
  worker_queue released;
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
    released.push(each);
  }
  ready.append(released);
  waiting_ &= ~lanes;
  spinning_ &= ~lanes;
  settled_ = 0;
}

}  // namespace cuguard::detail::emulator
