// Correct programs. Any warning or fault fails a test, so each needs to check only its results.
#include "support/expect.hpp"
#include "support/graph.hpp"
#include "support/kernels.cuh"

#include <cuda_fp16.h>

#include <cstring>
#include <numeric>
#include <utility>

namespace {

using namespace cuguard;
using support::assign;
using support::iota;

std::vector<int> counting(std::size_t n) {
  std::vector<int> values(n);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

/// Reads every element through a const view.
template <class T>
std::vector<T> read_in_a_kernel(device_span<const T> in) {
  device_buffer<T> out(in.size());
  launch(assign<T>, cover(in.size()), out, in);
  return to_vector(out);
}

__global__ void one_based_sum(device_span<int> out, device_ptr<const int> a, device_ptr<const int> end,
                              device_ptr<const int> optional) {
  out[0] = optional == nullptr ? 0 : *optional;
  a -= 1;
  for (int i = 1; a + i != end; ++i) out[0] += a[i];
}

__global__ void ignore(device_ptr<const int>) {}

TEST(Silent, PointersOutsideTheirArraysAndOptionalViews) {
  const auto in = to_device(counting(4));
  device_buffer<int> out(1);
  launch(one_based_sum, {1, 1}, out, in, in.end(), nullptr);
  launch(one_based_sum, {1, 1}, out, in, in.end(), NULL);
  const auto far_away = device_span<const int>(in.data(), 4).begin() - (1LL << 40);
  launch(ignore, {1, 1}, far_away);
  EXPECT_EQ(load(out), 6);
}

TEST(Silent, AliasedParametersAndEmptyBuffers) {
  auto data = to_device(counting(4));
  launch(assign<int>, {1, 4}, data, data);
  device_buffer<int> empty(0), also_empty(0, stream_ref());
  copy(empty, also_empty);
  fill(empty, 1);
  launch(assign<int>, {1, 4}, empty, also_empty);
  EXPECT_EQ(to_vector(data), counting(4));
}

__global__ void unported(unsigned* out, unsigned value) { out[threadIdx.x] = value; }
__global__ void through_data(device_span<unsigned> out, unsigned value) { out.data()[threadIdx.x] = value; }
__global__ void through_view(device_span<unsigned> out, unsigned value) { out[threadIdx.x] = value; }
__global__ void through_element_address(device_span<int> out) { (&out[0])[threadIdx.x] = -1; }

TEST(Silent, AnyBitPatternWrittenInAnyWay) {
  const stream s;
  for (const unsigned value : {0U, 0xFFFFFFFFU, detail::poison}) {
    const std::vector<unsigned> expected(32, value);
    const auto expect_silent = [&](auto write) {
      for (const bool pooled : {false, true}) {
        auto data = pooled ? device_buffer<unsigned>(64, s) : device_buffer<unsigned>(64);
        const device_span<unsigned> half = data.subspan(16, 32);
        write(half);
        EXPECT_EQ(read_in_a_kernel<unsigned>(half), expected);
        EXPECT_EQ(to_vector(half), expected);
        const auto twin = data.clone();
        EXPECT_EQ(read_in_a_kernel(twin.subspan(16, 32)), expected);
      }
    };
    expect_silent([&](auto v) { fill(v, value); });
    expect_silent([&](auto v) { upload_async(v, expected, s); });
    expect_silent([&](auto v) { copy(v, to_device(expected)); });
    expect_silent([&](auto v) { through_view<<<1, 32>>>(v, value); });
    if (value == detail::poison) continue;  // Written through a raw pointer, it looks like nothing written.
    expect_silent([&](auto v) { cudaMemcpy(v.data(), expected.data(), 128, cudaMemcpyHostToDevice); });
    expect_silent([&](auto v) { launch(unported, {1, 32}, v, value); });
    expect_silent([&](auto v) { unported<<<1, 32>>>(raw(v.begin()), value); });
    expect_silent([&](auto v) { launch(through_data, {1, 32}, v, value); });
  }
}

TEST(Silent, AKernelWritesThroughTheAddressOfAnElement) {
  device_buffer<int> data(32);
  launch(through_element_address, {1, 32}, data);
  EXPECT_EQ(read_in_a_kernel<int>(data), std::vector<int>(32, -1));
}

struct padded {
  char tag;
  double value;
};

__global__ void write_members(device_span<padded> a, device_span<std::pair<int, char>> b,
                              device_span<__half2> c) {
  a[0].tag = 'x';
  b[0].first = 4;
  c[0] = __floats2half2_rn(1, 2);
}

__global__ void read_members(device_span<float> out, device_span<const padded> a,
                             device_span<const std::pair<int, char>> b, device_span<const __half2> c) {
  out[0] = static_cast<float>((a[0].tag == 'x') + b[0].first) + __high2float(c[0]);
}

TEST(Silent, PaddedStructsPairsAndHalves) {
  device_buffer<padded> a(1);
  device_buffer<std::pair<int, char>> b(1);
  device_buffer<__half2> c(1);
  device_buffer<float> out(1);
  launch(write_members, {1, 1}, a, b, c);
  launch(read_members, {1, 1}, out, a, b, c);
  EXPECT_EQ(load(out), 7.0F);
}

TEST(Silent, StreamsOrderedByRawCalls) {
  const stream writer(non_blocking), reader(non_blocking);
  cudaEvent_t written = nullptr;
  throw_on_error(cudaEventCreateWithFlags(&written, cudaEventDisableTiming));
  for (int way = 0; way < 3; ++way) {
    device_buffer<int> data(1000);
    host_buffer<int> host(1000);
    launch(support::dawdle<5>, {1, 1, 0, writer});
    fill_async(data, way, writer);
    throw_on_error(cudaEventRecord(written, writer.get()));
    launch(support::dawdle<5>, {1, 1, 0, writer});
    throw_on_error(way == 0   ? cudaStreamWaitEvent(reader.get(), written)
                   : way == 1 ? cudaStreamSynchronize(writer.get())
                              : cudaDeviceSynchronize());
    download_async(host, data, reader);
    throw_on_error(cudaStreamSynchronize(reader.get()));
    EXPECT_EQ(host[999], way);
  }
  throw_on_error(cudaEventDestroy(written));
}

__global__ void iota_from(device_ptr<int> out, int first) {
  out[threadIdx.x] = first + static_cast<int>(threadIdx.x);
}

TEST(Silent, StreamsOnDisjointPartsOrOnlyReading) {
  const stream streams[] = {stream(non_blocking), stream(non_blocking)};
  const auto in = to_device(counting(64));
  device_buffer<int> parts(128), pointers(128);
  launch(support::dawdle<5>, {1, 1, 0, streams[0]});
  for (int i = 0; i < 2; ++i) {
    launch(assign<int>, {1, 64, 0, streams[i]}, parts.subspan(i * 64, 64), in);
    launch(iota_from, {1, 64, 0, streams[i]}, pointers + i * 64, i * 64);
  }
  streams[1].synchronize();
  synchronize();
  EXPECT_EQ(to_vector(parts.subspan(64, 64)), counting(64));
  EXPECT_EQ(to_vector(pointers), counting(128));
}

TEST(Silent, AHostFunctionReadsWhatWasDownloadedBeforeIt) {
  const stream s;
  const auto data = to_device(std::vector{41});
  host_buffer<int> host(1);
  download_async(host, data, s);
  const cudaHostFn_t increment = [](void* p) { ++(*static_cast<host_buffer<int>*>(p))[0]; };
  throw_on_error(cudaLaunchHostFunc(s.get(), increment, std::addressof(host)));
  s.synchronize();
  EXPECT_EQ(host[0], 42);
}

__host__ __device__ int last_of(device_span<const int> values) { return values[values.size() - 1]; }
__global__ void call_helper(device_span<int> out, device_span<const int> in) { out[0] = last_of(in); }

TEST(Silent, AHostDeviceHelperIndexesAView) {
  const auto in = to_device(counting(4));
  device_buffer<int> out(1);
  launch(call_helper, {1, 1}, out, in);
  EXPECT_EQ(load(out), 3);
}

TEST(Silent, BorrowedMemoryReturnsAtTheSameAddress) {
  device_buffer<int>(64).reset();
  int* cached = nullptr;
  throw_on_error(cudaMalloc(&cached, 64 * sizeof(int)));
  for (const std::size_t n : {8U, 64U, 16U}) {
    launch(iota<int>, cover(n), borrow("output", cached, n));
    EXPECT_EQ(read_in_a_kernel<int>(borrow("input", cached, n)), counting(n));
  }
  throw_on_error(cudaFree(cached));
}

TEST(Silent, WorkQueuedBeforeAPooledFree) {
  const stream s(non_blocking);
  device_buffer<int> out(64);
  launch(support::dawdle<5>, {1, 1, 0, s});
  {
    device_buffer<int> scratch(64, s);
    iota<int><<<1, 64, 0, s.get()>>>(scratch);
    launch(assign<int>, {1, 64, 0, s}, out, scratch);
  }
  EXPECT_EQ(to_vector(out, s), counting(64));
}

TEST(Silent, LaunchesCopiesAndPooledBuffersInAGraph) {
  const stream s(non_blocking);
  host_buffer<int> in(64), out(64);
  device_buffer<int> middle(64);
  const support::graph graph(s, [&] {
    device_buffer<int> scratch(64, s);
    upload_async(scratch, in, s);
    launch(assign<int>, {1, 64, 0, s}, middle, scratch);
    fill_async(middle.subspan(0, 1), 1000, s);
    download_async(out, middle, s);
  });
  for (int replay = 0; replay < 3; ++replay) {
    std::iota(in.begin(), in.end(), replay);
    graph.replay(s);
    s.synchronize();
    EXPECT_EQ(out[0] + out[63], 1063 + replay);
  }
}

}  // namespace
