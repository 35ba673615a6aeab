// Host code that goes through a `host_buffer` by its iterators. The parameter in a name is the size in bytes.
#include "suites.hpp"
#include "trial.hpp"

#include <cuguard/cuguard.hpp>

#include <algorithm>
#include <numeric>
#include <vector>

namespace {

/// The raw twin of a `host_buffer`: the same kind of memory, with pointers for iterators.
class pinned_pointers {
 public:
  explicit pinned_pointers(std::size_t n) : memory_(n), begin_(memory_.data()), end_(begin_ + n) {}

  float* begin() const { return begin_; }
  float* end() const { return end_; }

 private:
  cuguard::host_buffer<float> memory_;
  float *begin_, *end_;
};

enum class operation { copy_in, copy_out, range_for };

template <class Pinned, operation Operation>
struct traversal {
  explicit traversal(std::size_t bytes) : pinned(bytes / sizeof(float)), pageable(bytes / sizeof(float)) {
    std::iota(pageable.begin(), pageable.end(), 0.0F);
    std::fill(pinned.begin(), pinned.end(), 1.0F);
  }
  void operator()() {
    if constexpr (Operation == operation::copy_in) {
      std::copy(pageable.begin(), pageable.end(), pinned.begin());
    } else if constexpr (Operation == operation::copy_out) {
      std::copy(pinned.begin(), pinned.end(), pageable.begin());
    } else {
      for (float& value : pinned) value += 1;
    }
  }
  bool correct() const {
    if (Operation == operation::range_for)
      return std::all_of(pinned.begin(), pinned.end(), [](float value) { return value == 2; });
    return std::equal(pageable.begin(), pageable.end(), pinned.begin());
  }

  Pinned pinned;
  std::vector<float> pageable;
};

template <operation Operation>
void add_twins(const std::string& name) {
  constexpr std::size_t cached = std::size_t{256} << 10, large = std::size_t{64} << 20;
  for (const std::size_t bytes : {cached, large}) {
    const std::string prefix = name + "/" + std::to_string(bytes);
    const effort how_much = bytes == cached ? effort{20, 15} : effort{1, 5};
    add_trial<traversal<pinned_pointers, Operation>>(prefix + "/raw", how_much, bytes);
    add_trial<traversal<cuguard::host_buffer<float>, Operation>>(prefix + "/cuguard", how_much, bytes);
  }
}

}  // namespace

void add_iterators() {
  add_twins<operation::copy_in>("copy_in");
  add_twins<operation::copy_out>("copy_out");
  add_twins<operation::range_for>("range_for");
}
