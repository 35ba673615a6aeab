#include "checks/history.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace cuguard::detail::emulator {
namespace {

// Pages go from launch to launch as they are. Beyond this much, they go back to the host.
constexpr std::size_t most_spare_bytes = std::size_t{512} << 20;

template <class Page>
std::vector<std::unique_ptr<Page>>& spare_pages() {
  static auto& spare = *new std::vector<std::unique_ptr<Page>>;
  return spare;
}

template <class Page>
Page* take_page() {
  auto& spare = spare_pages<Page>();
  if (spare.empty()) return new Page{};
  Page* const taken = spare.back().release();
  spare.pop_back();
  return taken;
}

template <class Page>
void give_back(Page* page) {
  std::unique_ptr<Page> owned(page);
  if (owned && spare_pages<Page>().size() * sizeof(Page) < most_spare_bytes)
    spare_pages<Page>().push_back(std::move(owned));
}

}  // namespace

memory_history::~memory_history() {
  for (const std::size_t number : used_) {
    give_back(pages_[number].latest);
    give_back(pages_[number].older);
  }
}

memory_history::latest_page& memory_history::add_latest(std::size_t number) {
  used_.push_back(number);
  return *(pages_[number].latest = take_page<latest_page>());
}

memory_history::older_page& memory_history::add_older(std::size_t number) {
  return *(pages_[number].older = take_page<older_page>());
}

block_numbers memory_history::reserve_blocks(std::uint64_t count) {
  constexpr std::uint32_t last = std::numeric_limits<std::uint32_t>::max();
  static std::uint32_t next = 1;
  const auto reserved = static_cast<std::uint32_t>(std::min<std::uint64_t>(count, last - 1));
  if (reserved > last - next) {
    spare_pages<latest_page>().clear();
    spare_pages<older_page>().clear();
    next = 1;
  }
  return {std::exchange(next, next + reserved), reserved};
}

}  // namespace cuguard::detail::emulator
