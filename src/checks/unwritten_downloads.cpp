// Warns when elements that nothing wrote are copied to the host. The host may never look at them, so it is
// only likely a mistake.
#include "checks/instance.hpp"
#include "checks/shadow.hpp"
#include "checks/shadow_search.hpp"
#include "checks/transferred.hpp"
#include "memory/layout.hpp"
#include "records/lasting_text.hpp"
#include "report/fault_queue.hpp"
#include "report/messages.hpp"

#include <algorithm>
#include <list>

namespace cuguard::detail {

/// The source of a download, in a form that outlives its view.
struct download_source {
  record_id id;
  layout elements;
  std::size_t solid_bytes;

  explicit download_source(const use& from)
      : id(from.range.id),
        elements(layout_of(from.range, from.element_bytes)),
        solid_bytes(solid_bytes_of(from)) {}
};

namespace {

constexpr std::size_t most_deferred = 64;
/// Random data holds the poison once in 2^32 words. In a longer download than this, one such word proves
/// nothing.
constexpr std::size_t most_words_for_a_lone_one = std::size_t{1} << 20;

struct unwritten_elements {
  std::size_t count = 0;
  std::size_t first = 0;
};

unwritten_elements find_unwritten(const shadow& memory, const layout& from, bool exposed) {
  const std::size_t start = memory.offset_of(from.begin());
  const std::size_t first_word = start / word_bytes;
  std::vector<unsigned char> marks(words_in(memory.offset_of(from.end())) - first_word);
  if (!exposed) check_cuda(memory.home().copy_now(marks.data(), memory.mark_at(start), marks.size()));
  if (std::find(marks.begin(), marks.end(), 0) == marks.end()) return {};

  // Memory from a user's resource may end within a word, whose rest then counts as poison.
  std::vector<std::uint32_t> words(marks.size(), poison);
  const std::size_t readable = std::min(words.size() * word_bytes, memory.bytes() - first_word * word_bytes);
  check_cuda(memory.home().copy_now(words.data(), from.begin() - start % word_bytes, readable));

  const byte_ranges transferred = exposed ? memory.state(records_lock()).transferred : byte_ranges();
  const bool doubts_lone_words = exposed && words.size() > most_words_for_a_lone_one;
  const auto is_unwritten = [&](std::size_t w) {
    if (marks[w] != 0 || words[w] != poison) return false;
    const bool is_lone = w != 0 && w + 1 != words.size() && words[w - 1] != poison && words[w + 1] != poison;
    const std::size_t offset = (first_word + w) * word_bytes;
    return !(doubts_lone_words && is_lone) && !transferred.contains(offset, offset + 1);
  };

  unwritten_elements found;
  std::size_t index = 0;
  from.for_each([&](const std::byte* element) {
    const std::size_t begin = memory.offset_of(element) - first_word * word_bytes;
    const std::size_t end = words_in(begin + from.element_bytes);
    std::size_t w = begin / word_bytes;
    while (w < end && is_unwritten(w)) ++w;
    if (w == end && found.count++ == 0) found.first = index;
    ++index;
  });
  return found;
}

bool holds_poison(const region& on_host, element type) {
  const std::string_view bytes(reinterpret_cast<const char*>(on_host.data),
                               on_host.extent_in_bytes(type.bytes));
  return bytes.size() < word_bytes ||
         bytes.find({reinterpret_cast<const char*>(&poison), word_bytes}) != std::string_view::npos;
}

/// For a download that has finished. `arrived` is where to, if the host has not touched that since.
void review(const download_source& from, const region* arrived, element type, const call_site& call) {
  const auto memory = shadow::poisoned(from.id);
  if (!memory || from.elements.size() == 0 || !memory->home().alive()) return;
  if (const auto tracked = shadow::tracked(from.id)) {
    // A kernel that takes `data()` sets the state itself.
    std::uint32_t state = 0;
    check_cuda(tracked->home().copy_now(&state, tracked->state_word(), sizeof state));
    collect_verdicts(tracked->home());  // So does a search.
    if (!shadow::poisoned(from.id)) return;
    if (state >= key_of(from.id) && shadow::tracked(from.id)) tracked->expose(0, tracked->bytes());
  }

  const std::size_t begin = memory->offset_of(from.elements.begin());
  const std::size_t end = std::max(begin + from.solid_bytes, memory->offset_of(from.elements.end()));
  unwritten_download download{call.name, 0, 0, from.elements.size(), type, false, {}};
  {
    const records_lock records;
    const shadow_state& state = memory->state(records);
    if (state.transferred.contains(begin, end)) return;
    download.exposed = state.exposed;
    download.last_writer = state.last_writer;
  }
  const bool is_clean = download.exposed
                            ? arrived != nullptr && !holds_poison(*arrived, type)
                            : end - begin >= least_searched_bytes && is_found_written(*memory, begin, end);
  const unwritten_elements found =
      is_clean ? unwritten_elements{} : find_unwritten(*memory, from.elements, download.exposed);
  if (found.count == 0) {
    if (from.solid_bytes == 0) return;  // Nothing was learnt of what lies between the elements.
    if (begin == 0 && end >= memory->bytes() && shadow::tracked(from.id)) memory->finish();
    return memory->verify(begin, end);
  }
  download.unwritten = found.count;
  download.first = found.first;
  queue_warning(report_unwritten_copy(download, find_buffer(from.id)), lasting(call.at));
}

bool is_copy(const work& w) { return w.kind == use_kind::transfer && w.uses.size() == 2; }
bool is_download(const work& w) {
  return is_copy(w) && w.uses[1].range.on_device && !w.uses[0].range.on_device;
}

}  // namespace

class unwritten_download_check final : public check {
  void finished(const work& w) override {
    if (is_download(w) && shadow::poisoned(w.uses[1].range.id))
      review(download_source(w.uses[1]), &w.uses[0].range, w.type, w.call);
  }

  void after_use(work& w) override {
    const auto source = is_copy(w) ? shadow::poisoned(w.uses[1].range.id) : std::nullopt;
    if (!source) return;
    const std::lock_guard lock(mutex_);
    if (!is_download(w)) {
      // The destination is getting unwritten elements, which its earlier downloads did not see.
      deferred_.remove_if([&](const download& d) { return d.from.id == w.uses[0].range.id; });
    } else if (w.end != nullptr && !source->entry().info.borrowed && deferred_.size() < most_deferred) {
      // The owner of borrowed memory might free it before the review.
      deferred_.push_back(
          {download_source(w.uses[1]), lasting(w.type), {lasting(w.call.name), lasting(w.call.at)}, w.end});
    }
  }

  void waited() override {
    std::unique_lock lock(mutex_);
    for (std::size_t left = deferred_.size(); left > 0 && !deferred_.empty(); --left) {
      download oldest = std::move(deferred_.front());
      deferred_.pop_front();
      lock.unlock();
      const bool has_arrived = oldest.end->passed();
      if (has_arrived) review(oldest.from, nullptr, oldest.type, oldest.call);
      lock.lock();
      if (!has_arrived) deferred_.push_back(std::move(oldest));
    }
  }

  struct download {
    download_source from;
    element type;
    call_site call;
    marker_ptr end;
  };

  std::mutex mutex_;
  std::list<download> deferred_;
};

template check* instance_of<unwritten_download_check>();

}  // namespace cuguard::detail
