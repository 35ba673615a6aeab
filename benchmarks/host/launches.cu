// The host's time to queue a kernel with four array arguments.
#include "raw_buffer.hpp"
#include "suites.hpp"
#include "trial.hpp"

#include <cuguard/cuguard.hpp>

namespace {

constexpr std::size_t n = 32;
using stream_source = cuguard::stream_ref (*)();

template <class Out, class In>
__global__ void add_three(Out sum, In a, In b, In c) {
  const int i = static_cast<int>(threadIdx.x);
  sum[i] = a[i] + b[i] + c[i];
}

std::vector<int> all(int value) { return std::vector<int>(n, value); }

struct raw_launch {
  explicit raw_launch(stream_source source) : on(source().get()) {}
  void operator()() const {
    add_three<int*, const int*><<<1, n, 0, on>>>(sum.data(), a.data(), b.data(), c.data());
  }
  bool correct() const { return sum.to_vector() == all(7); }

  cudaStream_t on;
  raw_buffer<int> sum{n}, a{all(1).data(), n}, b{all(2).data(), n}, c{all(4).data(), n};
};

struct guarded_launch {
  explicit guarded_launch(stream_source source) : on(source()) {}
  void operator()() {
    cuguard::launch(add_three<cuguard::device_span<int>, cuguard::device_span<const int>>, {1, n, 0, on}, sum,
                    a, b, c);
  }
  bool correct() const { return cuguard::to_vector(sum) == all(7); }

  cuguard::stream_ref on;
  cuguard::device_buffer<int> sum{n};
  cuguard::device_buffer<int> a = cuguard::to_device(all(1));
  cuguard::device_buffer<int> b = cuguard::to_device(all(2));
  cuguard::device_buffer<int> c = cuguard::to_device(all(4));
};

cuguard::stream_ref default_stream() { return {}; }

cuguard::stream_ref non_blocking_stream() {
  static const auto* const shared = new cuguard::stream(cuguard::non_blocking);
  return *shared;
}

void add_twins(const std::string& stream_name, stream_source source) {
  add_trial<raw_launch>("launch/" + stream_name + "/raw", short_calls, source);
  add_trial<guarded_launch>("launch/" + stream_name + "/cuguard", short_calls, source);
}

}  // namespace

void add_launches() {
  add_twins("default", default_stream);
  // With such a stream, checked launches also record events. Run these last, or in a process of their own.
  add_twins("non_blocking", non_blocking_stream);
}
