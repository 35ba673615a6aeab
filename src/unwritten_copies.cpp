#include "unwritten_copies.hpp"

#include "lasting_text.hpp"
#include "warnings.hpp"
#include "written.hpp"

#include <algorithm>
#include <cstring>
#include <list>

namespace cuguard::detail {
namespace {

constexpr std::size_t most_deferred = 64;
/// Random data holds the poison once in 2^32 words. In a longer download than this, one such word proves
/// nothing.
constexpr std::size_t most_words_for_a_lone_one = std::size_t{1} << 20;

struct deferred_downloads {
  struct download {
    region from;
    element type;
    call_site call;
    marker_ptr end;
  };

  std::mutex mutex;
  std::list<download> list;
};

struct unwritten_elements {
  std::size_t count = 0;
  std::size_t first = 0;
};

unwritten_elements find_unwritten(const tracked& t, const region& from, element type, const call_site& call) {
  const auto start = static_cast<std::size_t>(from.data - t.data);
  const std::size_t first_word = start / word_bytes;
  std::vector<unsigned char> marks(words_in(start + from.extent_in_bytes(type.bytes)) - first_word);
  if (!t.exposed) check(t.home->copy_now(marks.data(), t.shadow + first_word, marks.size()), call);
  if (std::find(marks.begin(), marks.end(), 0) == marks.end()) return {};

  std::vector<std::uint32_t> words(marks.size());
  check(t.home->copy_now(words.data(), t.data + first_word * word_bytes, words.size() * word_bytes), call);

  byte_ranges transferred;
  if (t.exposed) {
    const records_lock records;
    transferred = t.held->transferred;
  }
  const bool doubts_lone_words = t.exposed && words.size() > most_words_for_a_lone_one;
  const auto is_unwritten = [&](std::size_t w) {
    if (marks[w] != 0 || words[w] != poison) return false;
    const bool is_lone = w != 0 && w + 1 != words.size() && words[w - 1] != poison && words[w + 1] != poison;
    const std::size_t offset = (first_word + w) * word_bytes;
    return !(doubts_lone_words && is_lone) && !transferred.contains(offset, offset + 1);
  };

  unwritten_elements found;
  for (std::size_t row = 0; row < from.rows; ++row) {
    for (std::size_t col = 0; col < from.cols; ++col) {
      const std::size_t begin = start % word_bytes + row * from.pitch + col * type.bytes;
      const std::size_t end = words_in(begin + type.bytes);
      std::size_t w = begin / word_bytes;
      while (w < end && is_unwritten(w)) ++w;
      if (w == end && found.count++ == 0) found.first = row * from.cols + col;
    }
  }
  return found;
}

bool holds_poison(const region& on_host, element type) {
  const std::string_view bytes(reinterpret_cast<const char*>(on_host.data),
                               on_host.extent_in_bytes(type.bytes));
  return bytes.size() < word_bytes ||
         bytes.find({reinterpret_cast<const char*>(&poison), word_bytes}) != std::string_view::npos;
}

}  // namespace

void review_download(const region& from, const region* arrived, element type, const call_site& call) {
  if (const auto t = find_tracked(from.id); t && t->home->alive()) {
    // A kernel that takes `data()` sets the state itself.
    std::uint32_t state = 0;
    check(t->home->copy_now(&state, t->state, sizeof state), call);
    if (state >= key_of(from.id)) note_exposed(from.id, t->data, t->bytes);
  }
  auto t = find_poisoned(from.id);
  if (!t || from.size() == 0 || !t->home->alive()) return;

  const auto begin = static_cast<std::size_t>(from.data - t->data);
  const std::size_t end = begin + (from.pitch != 0 ? from.rows * from.pitch : from.cols * type.bytes);
  std::optional<launch_facts> writer;
  {
    const records_lock records;
    if (t->held->transferred.contains(begin, end)) return;
    writer = t->held->last_writer;
  }
  const bool is_clean = t->exposed && arrived != nullptr && !holds_poison(*arrived, type);
  const unwritten_elements found = is_clean ? unwritten_elements{} : find_unwritten(*t, from, type, call);
  if (found.count == 0) {
    if (begin == 0 && end >= t->bytes) note_wholly_written(from.id, call);
    return note_verified(from.id, begin, end);
  }
  const unwritten_download facts{call.name, found.count, found.first, from.size(), type, t->exposed, writer};
  t.reset();  // The handler may free the buffer.
  warn(report_unwritten_copy(facts, find_buffer(from.id)), call.at);
}

void review_download_later(const region& from, element type, const call_site& call, marker_ptr end) {
  // The owner of borrowed memory may free it before the review.
  const auto t = find_poisoned(from.id);
  if (end == nullptr || !t || t->held->facts.borrowed) return;
  auto& deferred = forever<deferred_downloads>();
  const std::lock_guard lock(deferred.mutex);
  if (deferred.list.size() < most_deferred)
    deferred.list.push_back({from, lasting(type), {lasting(call.name), lasting(call.at)}, std::move(end)});
}

void forget_downloads_of(record_id id) {
  auto& deferred = forever<deferred_downloads>();
  const std::lock_guard lock(deferred.mutex);
  deferred.list.remove_if([&](const auto& download) { return download.from.id == id; });
}

void review_finished_downloads() {
  auto& deferred = forever<deferred_downloads>();
  std::unique_lock lock(deferred.mutex);
  for (std::size_t left = deferred.list.size(); left > 0 && !deferred.list.empty(); --left) {
    auto download = std::move(deferred.list.front());
    deferred.list.pop_front();
    lock.unlock();
    const bool finished = download.end->passed();
    if (finished) review_download(download.from, nullptr, download.type, download.call);
    lock.lock();
    if (!finished) deferred.list.push_back(std::move(download));
  }
}

}  // namespace cuguard::detail
