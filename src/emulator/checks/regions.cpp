#include "checks/regions.hpp"

#include <utility>

#include "device/arena.hpp"

namespace cuguard::detail::emulator {

caller& current_caller() noexcept {
  thread_local caller of_this_thread;
  return of_this_thread;
}

host_place place_of_caller() {
  const caller& current = current_caller();
  if (current.file && is_users_file(current.file)) return {current.file, current.line};
  return current.by == author::program ? host_place::of_caller() : host_place();
}

std::string region::title() const {
  return name.empty() ? "an allocation of " + amount(bytes, "byte") : name;
}

void region::add_life(finding& about) const {
  about.lines.push_back({"allocated", allocated.lines().text()});
  const user_lines free_call = is_gone && freed ? freed->lines() : user_lines();
  if (!free_call.innermost_first.empty()) about.lines.push_back({"freed", free_call.text()});
}

region_table& region_table::instance() {
  static auto& only = *new region_table;
  return only;
}

void region_table::add(region made) {
  const std::uintptr_t begin = made.begin;
  if (const auto overlapped = find(begin)) regions_.erase(overlapped->begin);
  regions_.erase(regions_.lower_bound(begin), regions_.lower_bound(begin + made.bytes));
  has_unwritten_ |= !made.written.are_all();
  regions_[begin] = std::make_shared<region>(std::move(made));
}

void region_table::note_free(const void* address) {
  if (const auto found = find(address)) found->freed = place_of_caller();
}

void region_table::note_gone(const void* address) {
  const auto found = find(address);
  if (!found) return;
  found->is_gone = true;
  found->written = {};
  // Without margins, the address is the host's again at once.
  if (found->has_margins) {
    gone_.push_back(found);
  } else {
    regions_.erase(found->begin);
  }
  if (gone_.size() <= arena::quarantined_slots) return;
  if (find(gone_.front()->begin) == gone_.front()) regions_.erase(gone_.front()->begin);
  gone_.pop_front();
}

void region_table::count_all_as_written() {
  if (!std::exchange(has_unwritten_, false)) return;
  for (const auto& [begin, each] : regions_) each->written = {};
}

std::shared_ptr<region> region_table::find(std::uintptr_t address) const {
  const auto after = regions_.upper_bound(address);
  if (after == regions_.begin()) return nullptr;
  const auto& [begin, candidate] = *std::prev(after);
  return address - begin < candidate->bytes ? candidate : nullptr;
}

std::shared_ptr<region> region_table::nearest(std::uintptr_t address) const {
  const auto after = regions_.upper_bound(address);
  if (after == regions_.begin()) return after == regions_.end() ? nullptr : after->second;
  const auto& [begin, before] = *std::prev(after);
  const std::uintptr_t end = begin + before->bytes;
  return after == regions_.end() || address < end || address - end <= after->first - address ? before
                                                                                             : after->second;
}

}  // namespace cuguard::detail::emulator
