// What cuBLAS does besides arithmetic.
#include <cublasLt.h>
#include <cublas_v2.h>

#include "support.cuh"

namespace {

using conformance::device_array;

constexpr cublasStatus_t success = CUBLAS_STATUS_SUCCESS;

TEST(Cublas, EachHandleKeepsItsOwnSettings) {
  cudaStream_t stream = nullptr;
  EXPECT_SUCCESS(cudaStreamCreate(&stream));
  const device_array<char> workspace(1 << 16);
  cublasHandle_t changed = nullptr;
  cublasHandle_t fresh = nullptr;
  ASSERT_EQ(cublasCreate(&changed), success);
  ASSERT_EQ(cublasCreate(&fresh), success);
  EXPECT_EQ(cublasSetStream(changed, stream), success);
  EXPECT_EQ(cublasSetMathMode(changed, CUBLAS_TF32_TENSOR_OP_MATH), success);
  EXPECT_EQ(cublasSetPointerMode(changed, CUBLAS_POINTER_MODE_DEVICE), success);
  EXPECT_EQ(cublasSetWorkspace(changed, workspace.data(), workspace.bytes()), success);
  EXPECT_EQ(cublasSetWorkspace(changed, workspace.data() + 4, 1 << 15), success);

  for (const cublasHandle_t handle : {changed, fresh}) {
    cudaStream_t its_stream = cudaStreamPerThread;
    cublasMath_t math = CUBLAS_PEDANTIC_MATH;
    cublasPointerMode_t pointers{};
    EXPECT_EQ(cublasGetStream(handle, &its_stream), success);
    EXPECT_EQ(cublasGetMathMode(handle, &math), success);
    EXPECT_EQ(cublasGetPointerMode(handle, &pointers), success);
    EXPECT_EQ(its_stream, handle == changed ? stream : nullptr);
    EXPECT_EQ(math, handle == changed ? CUBLAS_TF32_TENSOR_OP_MATH : CUBLAS_DEFAULT_MATH);
    EXPECT_EQ(pointers, handle == changed ? CUBLAS_POINTER_MODE_DEVICE : CUBLAS_POINTER_MODE_HOST);
    EXPECT_EQ(cublasDestroy(handle), success);
  }
  EXPECT_EQ(cublasSetStream(nullptr, stream), CUBLAS_STATUS_NOT_INITIALIZED);
  EXPECT_STREQ(cublasGetStatusName(CUBLAS_STATUS_NOT_INITIALIZED), "CUBLAS_STATUS_NOT_INITIALIZED");
  EXPECT_SUCCESS(cudaStreamDestroy(stream));
}

TEST(Cublas, LtHasHandlesToo) {
  cublasLtHandle_t handle = nullptr;
  ASSERT_EQ(cublasLtCreate(&handle), success);
  EXPECT_NE(handle, nullptr);
  EXPECT_EQ(cublasLtDestroy(handle), success);
}

TEST(Cublas, CopiesVectorsAndMatricesWithTheirSteps) {
  const device_array<int> device(6);
  const int two_by_two[] = {1, 2, 3, 4};
  EXPECT_EQ(cublasSetMatrix(2, 2, sizeof(int), two_by_two, 2, device.data(), 3), success);
  EXPECT_EQ(device.read(), (std::vector<int>{1, 2, 0, 3, 4, 0}));
  std::vector<int> second_row(2);
  EXPECT_EQ(cublasGetVector(2, sizeof(int), device.data() + 1, 3, second_row.data(), 1), success);
  EXPECT_EQ(second_row, (std::vector<int>{2, 4}));
}

}  // namespace
