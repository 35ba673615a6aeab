#include "unwritten_copies.hpp"

#include "warnings.hpp"
#include "written.hpp"

#include <algorithm>
#include <list>

namespace cuguard::detail {
namespace {

constexpr std::size_t most_deferred = 64;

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
  check(t.home->copy_now(marks.data(), t.shadow + first_word, marks.size()), call);
  if (std::find(marks.begin(), marks.end(), 0) == marks.end()) return {};

  std::vector<std::uint32_t> words(marks.size());
  check(t.home->copy_now(words.data(), t.data + first_word * word_bytes, words.size() * word_bytes), call);

  unwritten_elements found;
  for (std::size_t row = 0; row < from.rows; ++row) {
    for (std::size_t col = 0; col < from.cols; ++col) {
      const std::size_t begin = start % word_bytes + row * from.pitch + col * type.bytes;
      const std::size_t end = words_in(begin + type.bytes);
      std::size_t w = begin / word_bytes;
      while (w < end && marks[w] == 0 && words[w] == poison) ++w;
      if (w == end && found.count++ == 0) found.first = row * from.cols + col;
    }
  }
  return found;
}

}  // namespace

void review_download(const region& from, element type, const call_site& call) {
  auto t = find_tracked(from.id);
  if (!t || from.size() == 0 || !t->home->alive()) return;

  // A kernel that takes `data()` sets the state itself.
  std::uint32_t state = 0;
  check(t->home->copy_now(&state, t->state, sizeof state), call);
  if (state >= key_of(from.id)) return note_wholly_written(from.id, call);

  const unwritten_elements found = find_unwritten(*t, from, type, call);
  if (found.count != 0) {
    t.reset();  // The handler may free the buffer.
    warn(report_unwritten_copy(call.name, found.count, found.first, from.size(), type, find_buffer(from.id)),
         call.at);
  } else if (from.data == t->data &&
             (from.pitch != 0 ? from.rows * from.pitch : from.cols * type.bytes) == t->bytes) {
    note_wholly_written(from.id, call);
  }
}

void review_download_later(const region& from, element type, const call_site& call, marker_ptr end) {
  if (end == nullptr || !find_tracked(from.id)) return;
  auto& deferred = forever<deferred_downloads>();
  const std::lock_guard lock(deferred.mutex);
  if (deferred.list.size() < most_deferred) deferred.list.push_back({from, type, call, std::move(end)});
}

void review_finished_downloads() {
  auto& deferred = forever<deferred_downloads>();
  std::unique_lock lock(deferred.mutex);
  for (std::size_t left = deferred.list.size(); left > 0 && !deferred.list.empty(); --left) {
    auto download = std::move(deferred.list.front());
    deferred.list.pop_front();
    lock.unlock();
    const bool finished = download.end->passed();
    if (finished) review_download(download.from, download.type, download.call);
    lock.lock();
    if (!finished) deferred.list.push_back(std::move(download));
  }
}

}  // namespace cuguard::detail
