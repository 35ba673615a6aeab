// Buffers that change their size.
#include "device_vector.hpp"
#include "suites.hpp"
#include "trial.hpp"

#include <cuguard/cuguard.hpp>

namespace {

constexpr std::size_t capacity = std::size_t{1} << 20;

/// Halves a full buffer, and fills it up again with zeros, as Thrust does.
struct guarded_regrowth {
  explicit guarded_regrowth(bool pooled)
      : buffer(pooled ? cuguard::filled(capacity, 1.0F, blocking_stream())
                      : cuguard::filled(capacity, 1.0F)) {
    buffer.reserve(capacity);
  }
  void operator()() {
    buffer.resize(capacity / 2);
    buffer.resize(capacity, 0.0F);
  }
  bool correct() const { return cuguard::load(buffer, 0) == 1 && cuguard::load(buffer, capacity - 1) == 0; }

  cuguard::device_buffer<float> buffer;
};

struct thrust_regrowth {
  void operator()() { size = regrow_device_vector(capacity); }
  bool correct() const { return size == capacity; }

  std::size_t size = 0;
};

/// Builds a pooled buffer one element at a time.
struct appends {
  explicit appends(int count) : n(count) {}
  void operator()() {
    buffer = {0, blocking_stream()};
    for (int i = 0; i < n; ++i) buffer.append({i});
  }
  bool correct() const { return cuguard::load(buffer, n - 1) == n - 1; }

  int n;
  cuguard::device_buffer<int> buffer;
};

}  // namespace

void add_growth() {
  constexpr effort some{50, 11};
  add_trial<thrust_regrowth>("regrow/plain/thrust", some);
  add_trial<guarded_regrowth>("regrow/plain/cuguard", some, false);
  add_trial<guarded_regrowth>("regrow/pooled/cuguard", some, true);
  add_trial<appends>("append/10000/cuguard", {1, 5}, 10'000);
}
