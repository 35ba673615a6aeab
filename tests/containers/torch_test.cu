// <cuguard/torch.hpp>, with a stand-in for PyTorch. examples/pytorch runs against the real one.
#include "support/expect.hpp"
#include "support/graph.hpp"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuguard/torch.hpp>

#include <complex>

namespace stand_in {

struct ScalarType {
  const char* name;
};

const char* toString(ScalarType type) { return type.name; }

struct Half {
  static void from_bits();
  unsigned short bits;
};

/// The part of `at::Tensor` that `borrow` uses.
struct Tensor {
  bool defined() const { return type.name != nullptr; }
  bool is_cuda() const { return device >= 0; }
  bool is_conj() const { return conjugated; }
  bool is_neg() const { return negated; }
  signed char get_device() const { return device; }
  ScalarType scalar_type() const { return type; }
  std::int64_t dim() const { return static_cast<std::int64_t>(sizes.size()); }
  std::int64_t size(std::int64_t axis) const { return sizes.at(static_cast<std::size_t>(axis)); }
  std::int64_t stride(std::int64_t axis) const { return strides.at(static_cast<std::size_t>(axis)); }
  void* data_ptr() const { return first; }

  void* first = nullptr;
  std::vector<std::int64_t> sizes{}, strides{};
  ScalarType type{"Int"};
  signed char device = 0;
  bool conjugated = false, negated = false;
};

}  // namespace stand_in

namespace {

using namespace cuguard;
using stand_in::Tensor;

__global__ void flatten(device_span<int> out, strided_span<const int, 2> in) {
  const std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < out.size()) out[i] = in(i / in.extent(1), i % in.extent(1));
}

__global__ void negate_at(strided_span<int, 2> values, int row, int column) { values(row, column) *= -1; }

class Torch : public testing::Test {
 protected:
  static std::vector<int> elements_of(const Tensor& tensor) {
    const auto view = borrow<const int, 2>("x", tensor);
    device_buffer<int> out(view.size());
    launch(flatten, cover(out.size()), out, view);
    return to_vector(out);
  }

  template <class T>
  void expect_scalar_type(const char* name) {
    EXPECT_EQ(borrow<T>("x", Tensor{storage.data(), {1}, {1}, {name}}).size(), 1U);
    EXPECT_REFUSED(borrow<const T>("x", Tensor{storage.data(), {1}, {1}, {"QInt8"}}), size_mismatch,
                   std::string("which is ") + name + '\n');
  }

  device_buffer<int> storage = to_device(std::vector{0, 1, 2, 3, 4, 5});
  Tensor matrix{storage.data(), {2, 3}, {3, 1}};
};

TEST_F(Torch, TransposedSlicedExpandedAndEmptyTensorsKeepTheirElements) {
  EXPECT_EQ(elements_of(matrix), (std::vector{0, 1, 2, 3, 4, 5}));
  EXPECT_EQ(elements_of({storage.data(), {3, 2}, {1, 3}}), (std::vector{0, 3, 1, 4, 2, 5}));
  EXPECT_EQ(elements_of({storage.data() + 3, {1, 2}, {3, 2}}), (std::vector{3, 5}));
  EXPECT_EQ(elements_of({storage.data() + 1, {4, 2}, {0, 3}}), (std::vector{1, 4, 1, 4, 1, 4, 1, 4}));

  const Tensor empty{nullptr, {0, 3}, {3, 1}};
  EXPECT_TRUE(elements_of(empty).empty());
  EXPECT_EQ((borrow<int, 2>("x", empty).extent(1)), 3U);
}

TEST_F(Torch, AKernelWritesThroughTheStrides) {
  launch(negate_at, {1, 1}, borrow<int, 2>("x", Tensor{storage.data(), {3, 2}, {1, 3}}), 2, 0);
  EXPECT_EQ(to_vector(storage), (std::vector{0, 1, -2, 3, 4, 5}));
}

// As PyTorch's cudaMallocAsync backend allocates one.
TEST_F(Torch, ATensorMayBeAllocatedDuringACapture) {
  const stream s(non_blocking);
  device_buffer<int> out(6);
  const support::graph graph(s, [&] {
    Tensor temporary{nullptr, {3, 2}, {1, 3}};
    throw_on_error(cudaMallocAsync(&temporary.first, out.size_bytes(), s.get()));
    launch(flatten, cover(6).on(s), borrow("flat", static_cast<int*>(temporary.first), 6),
           borrow<const int, 2>("matrix", matrix));
    launch(flatten, cover(6).on(s), out, borrow<const int, 2>("temporary", temporary));
    throw_on_error(cudaFreeAsync(temporary.first, s.get()));
  });
  graph.replay(s);
  EXPECT_EQ(to_vector(out, s), (std::vector{0, 3, 1, 4, 2, 5}));
}

#if CUGUARD_CHECKS
TEST_F(Torch, AFaultInAGraphIsReportedOnce) {
  const stream s(non_blocking);
  const support::graph graph(s, [&] {
    for (int i = 0; i < 2; ++i) launch(negate_at, {1, 1, 0, s}, borrow<int, 2>("x", matrix), -1, 0);
  });
  graph.replay(s);
  throw_on_error(cudaDeviceSynchronize());
  EXPECT_REPORT(support::caught([] { throw_if_faulted(); }), out_of_bounds, "index -1", "\"x\"",
                "in a graph");
}

TEST_F(Torch, AnIndexBeyondASliceIsAFaultThoughTheStorageGoesOn) {
  matrix.sizes = {2, 2};
  launch(negate_at, {1, 1}, borrow<int, 2>("left", matrix), 0, 2);
  EXPECT_REPORT(support::caught_by_waiting(), out_of_bounds, support::entry("borrowed", __LINE__ - 1),
                "\"left\"");
  EXPECT_EQ(load(storage, 2), 2);
}
#endif

TEST_F(Torch, EachElementTypeHasOneScalarType) {
  expect_scalar_type<bool>("Bool");
  expect_scalar_type<std::int8_t>("Char");
  expect_scalar_type<std::uint8_t>("Byte");
  expect_scalar_type<std::int16_t>("Short");
  expect_scalar_type<unsigned>("UInt32");
  expect_scalar_type<long long>("Long");
  expect_scalar_type<double>("Double");
  expect_scalar_type<__half>("Half");
  expect_scalar_type<stand_in::Half>("Half");
  expect_scalar_type<__nv_bfloat16>("BFloat16");
  expect_scalar_type<float2>("ComplexFloat");
  expect_scalar_type<std::complex<double>>("ComplexDouble");
}

TEST_F(Torch, AnotherTypeOrRankIsRefused) {
  EXPECT_REFUSED((borrow<float, 2>("x", matrix)), size_mismatch, "\"x\" has elements of type Int",
                 "as float");
  EXPECT_REFUSED((borrow<int, 3>("x", matrix)), size_mismatch, "has rank 2", "with rank 3", "borrow<T, 2>");
  EXPECT_REFUSED(borrow<int>("x", Tensor{storage.data()}), size_mismatch, "has rank 0", "unsqueeze");
}

TEST_F(Torch, ATensorWhoseValuesAKernelCannotReadIsRefused) {
  const auto refusal = [&] { return support::caught([&] { borrow<int, 2>("x", matrix); }); };
  matrix.negated = true;
  EXPECT_REPORT(refusal(), size_mismatch, "resolve_neg");
  matrix.conjugated = true;
  EXPECT_REPORT(refusal(), size_mismatch, "resolve_conj");
  matrix.device = 1;
  EXPECT_REPORT(refusal(), wrong_device, "is on device 1", "current device is 0");
  matrix.device = -1;
  EXPECT_REPORT(refusal(), wrong_memory_space, "not on a CUDA device");
  matrix.type = {nullptr};
  EXPECT_REPORT(refusal(), unallocated, "tensor \"x\" is not defined");
}

}  // namespace
