// What kernels use, launches, and the environment variables. Some of the processes print a report.
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>

#include "parts.hpp"

using namespace cuguard;

namespace {

__global__ void nothing() {}
__global__ void copy_element(device_span<int> to, strided_span<const int> from, int i) { to[0] = from[i]; }
__global__ void write_at(device_span<int> a, std::size_t i) { a[i] = 1; }

/// Both matrices are {{0, 1, 2}, {3, 4, 5}}.
__global__ void use_views(restrict_ptr<int> out, device_mdspan<const int, 2> m,
                          strided_span<const int, 2> s) {
  const device_ptr<int> results = cuguard::unrestricted(out);
  results[0] = s(1, 2) + s[0][1];
  results[1] = s.row(1)[0] + s.column(2)(0);
  results[2] = m.column(1)[1] + m.window({1, 1}, {1, 2})(0, 1);
  results[3] = m[1].front() + m[1].back();
  results[4] = strided(m.row(1), 2, 2, -2)[1] + reshape(m.row(1), 3)[1];
  cuguard::reshape(out, 3, 2)(2, 1) = static_cast<int>(as<unsigned>(m)(0, 2));
}

void views() {
  const auto a = to_device(ints{0, 1, 2, 3, 4, 5});
  device_buffer<int> out(6);
  launch(use_views, {1, 1}, out, reshape(a, 2, 3), reshape(a, 2, 3));
  CHECK(to_vector(out) == ints{6, 5, 9, 8, 7, 2});

  host_buffer<int> from(1), to(1);
  from[0] = 4;
  to[0] = 0;
  static_assert(same<decltype(mapped(std::as_const(from))), device_span<const int>>);
  launch(copy_element, {1, 1}, mapped(to), mapped(std::as_const(from)), 0);
  synchronize();
  CHECK(to[0] == 4);

  if (CUGUARD_CHECKS) {
    launch(copy_element, {1, 1}, out, strided(a, 0, 2, 2), 2);
    THROWS(out_of_bounds, synchronize());
  }
}

__constant__ checked_array<int, 2, 2> weights = {{{1, 2}, {3, 4}}};

__device__ int last_of(device_span<const int> values) { return values.back(); }
__device__ int second_of(device_ptr<const int> values) { return values[1]; }
__device__ int corner_of(device_mdspan<const int, 2> m) { return m(1, 0); }
__device__ int strided_corner_of(strided_span<const int, 2> m) { return m(0, 1); }

__global__ void use_arrays(device_span<int> out, int column) {
  __shared__ checked_array<int, 2, 2> tile;
  __shared__ checked_array<int, 3> bins;
  const checked_array<int, 3> local = {{7, 8, 9}};
  for (int i = 0; i < 4; ++i) tile[i / 2][i % 2] = 10 * weights[i / 2][i % 2];
  for (int& bin : bins) bin = 0;
  atomicAdd(bins, 1);
  atomicAdd(bins + 1, 2);
  atomicAdd(&bins[2], 3);
  out[0] = tile[0][column];
  out[1] = bins[0] + 10 * second_of(bins) + 100 * last_of(bins);
  out[2] = corner_of(tile) + strided_corner_of(weights);
  out[3] = checked(tile)(1, 1) + checked(local)[0];
  out[4] = static_cast<int>(as<unsigned>(bins)[1]) + reshape(tile, 4)(2) + strided(local, 2, 2, -1)[1];
}

void arrays() {
  device_buffer<int> out(5);
  launch(use_arrays, {1, 1}, out, 1);
  CHECK(to_vector(out) == ints{20, 321, 32, 47, 40});
  CHECK(to_vector(symbol(weights)) == ints{1, 2, 3, 4});
  if (CUGUARD_CHECKS) {
    launch(use_arrays, {1, 1}, out, 2);
    THROWS(out_of_bounds, synchronize());
  }
}

void launches() {
  auto a = filled(2, 0);
  launch(write_at, launch_config(1, 1).cooperative(), a, 0U);
  launch(write_at, launch_config(1, 1).cluster(1), a, 1U);
  CHECK(to_vector(a) == ints{1, 1});
  THROWS(bad_launch, launch(nothing, launch_config(1 << 20, 32).cooperative()));
  THROWS(bad_launch, launch(nothing, launch_config({4, 3}, 32).cluster({2, 2})));
  THROWS(bad_launch, launch_config(4, 32).cluster(0));

  int has_clusters = 0;
  cudaFuncAttributes kernel{};
  throw_on_error(cudaDeviceGetAttribute(&has_clusters, cudaDevAttrClusterLaunch, 0));
  throw_on_error(cudaFuncGetAttributes(&kernel, nothing));
  const launch_config pairs = launch_config(4, 32).cluster(dim3(2));
  if (has_clusters == 0) {
    THROWS(bad_launch, launch(nothing, pairs));
  } else if (kernel.ptxVersion >= 90) {
    launch(nothing, pairs);
  }
}

/// Reads an element that was written only before it was borrowed as `unwritten`.
void expect_tracking(bool tracks) {
  auto memory = filled(2, 7), out = filled(1, 0);
  const device_span<int> first = borrow("first", memory.data(), 1, unwritten);
  const device_span<int> second = borrow("second", memory.data() + 1, 1, unwritten, stream_ref());
  fill(first, 3);
  launch(copy_element, {1, 1}, out, first, 0);
  CHECK(load(out) == 3);
  launch(copy_element, {1, 1}, out, second, 0);
  if (tracks) {
    THROWS(uninitialized, synchronize());
  } else {
    CHECK(load(out) == 7);
  }
  if (CUGUARD_CHECKS) {
    launch_overrun(out);
    THROWS(out_of_bounds, synchronize());
  }
}

#if CUGUARD_CHECKS
void expect_fault(bool loses_context) {
  device_buffer<int> a(1);
  launch_overrun(a);
  const auto e = error_of([] { synchronize(); });
  // Nothing can be freed once the context is lost.
  std::_Exit(e && e->kind() == errc::out_of_bounds && e->context_lost() == loses_context ? 0 : 100);
}
#endif

#ifdef CUGUARD_EMULATOR
/// The second block fails, and the first waits for it.
__global__ void meet(device_span<int> a, int* arrived) {
  a[blockIdx.x] = 1;
  atomicAdd(arrived, 1);
  while (atomicAdd(arrived, 0) < 2) __nanosleep(200'000);
}

void hang() {
  auto a = filled(1, 0), arrived = filled(1, 0);
  alarm(9);  // The default is 10 seconds.
  launch(meet, {2, 1}, a, arrived);
  (void)error_of([] { synchronize(); });
}
#endif

struct process {
  const char* setting;
  void (*body)();
  int status = 0;
};

const process processes[] = {
    {"CUGUARD_TRACKING=on", [] { expect_tracking(CUGUARD_CHECKS != 0); }},
    {"CUGUARD_TRACKING=off", [] { expect_tracking(false); }},
#if CUGUARD_CHECKS
    {"CUGUARD_ON_FAULT=throw", [] { expect_fault(false); }},
    {"CUGUARD_ON_FAULT=trap", [] { expect_fault(true); }},
#endif
#ifdef CUGUARD_EMULATOR
    {"CUGUARD_HANG_SECONDS=1", hang, 1},
    {"--unset=CUGUARD_WARNINGS", check_gtest},
#endif
};

}  // namespace

void launch_overrun(device_span<int> a) { launch(write_at, {1, 1}, a, a.size()); }

void check_kernels() {
  views();
  arrays();
  launches();
}

void run_process(const std::string& name) {
  alarm(60);
  processes[std::stoul(name)].body();
}

void check_processes(const char* program) {
  int number = 0;
  for (const process& p : processes) {
    const std::string name = std::to_string(number++);
    const pid_t child = fork();
    if (child == 0) {
      execl("/usr/bin/env", "env", p.setting, program, name.c_str(), nullptr);
      _exit(127);
    }
    int status = 0;
    const bool exited = child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status);
    check(exited && WEXITSTATUS(status) == p.status, p.setting, "process", number - 1);
  }
}
