// What cuBLAS does besides arithmetic: handles, their settings, and copies of vectors and matrices.
#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <cuguard/emulator/libraries/cublas_lt.hpp>
#include <map>
#include <mutex>

namespace cuguard::detail::emulator {
namespace {

struct cublas_settings {
  cudaStream_t stream = nullptr;
  cublasMath_t math = CUBLAS_DEFAULT_MATH;
  cublasPointerMode_t pointers = CUBLAS_POINTER_MODE_HOST;
  cublasAtomicsMode_t atomics = CUBLAS_ATOMICS_NOT_ALLOWED;
};

// No handle is given out twice, so a dead one is always refused. A handle of cuBLAS is one of cuBLASLt too.
struct cublas_handles {
  std::mutex lock;
  std::map<const void*, cublas_settings> live;
  std::uintptr_t last = 0;

  static cublas_handles& instance() {
    static auto& only = *new cublas_handles;
    return only;
  }
};

template <class Handle>
cublasStatus_t create_handle(Handle* result) {
  if (!result) return CUBLAS_STATUS_INVALID_VALUE;
  // Like cuBLAS, this needs a device, and makes its context current.
  if (cudaFree(nullptr) != cudaSuccess) return CUBLAS_STATUS_NOT_INITIALIZED;
  cublas_handles& handles = cublas_handles::instance();
  const std::lock_guard lock(handles.lock);
  *result = reinterpret_cast<Handle>(handles.last += alignof(std::max_align_t));
  handles.live.try_emplace(*result);
  return CUBLAS_STATUS_SUCCESS;
}

// Both libraries document that this waits for the device.
cublasStatus_t destroy_handle(const void* handle) {
  cublas_handles& handles = cublas_handles::instance();
  if (const std::lock_guard lock(handles.lock); handles.live.erase(handle) == 0)
    return CUBLAS_STATUS_NOT_INITIALIZED;
  cudaDeviceSynchronize();
  return CUBLAS_STATUS_SUCCESS;
}

template <class Use>
cublasStatus_t use_settings(cublasHandle_t handle, bool are_arguments_valid, Use use) {
  cublas_handles& handles = cublas_handles::instance();
  const std::lock_guard lock(handles.lock);
  const auto found = handles.live.find(handle);
  if (found == handles.live.end()) return CUBLAS_STATUS_NOT_INITIALIZED;
  if (!are_arguments_valid) return CUBLAS_STATUS_INVALID_VALUE;
  use(found->second);
  return CUBLAS_STATUS_SUCCESS;
}

template <class T>
cublasStatus_t write_setting(cublasHandle_t handle, T cublas_settings::*setting, T value, bool is_valid) {
  return use_settings(handle, is_valid, [&](cublas_settings& all) { all.*setting = value; });
}

template <class T>
cublasStatus_t read_setting(cublasHandle_t handle, T cublas_settings::*setting, T* result) {
  return use_settings(handle, result != nullptr, [&](cublas_settings& all) { *result = all.*setting; });
}

// Matrices are stored by columns, so a column is a row to cudaMemcpy2D. A vector is a matrix of one row.
cublasStatus_t copy_columns(int rows, int columns, int size, const void* from, int from_step, void* to,
                            int to_step, cudaMemcpyKind kind) {
  if (rows < 0 || columns < 0 || size <= 0 || from_step <= 0 || to_step <= 0)
    return CUBLAS_STATUS_INVALID_VALUE;
  const auto bytes = [&](int count) { return static_cast<size_t>(count) * static_cast<size_t>(size); };
  const cudaError_t status = cudaMemcpy2D(to, bytes(to_step), from, bytes(from_step), bytes(rows),
                                          static_cast<size_t>(columns), kind);
  return status == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

struct status_text {
  const char* name;
  const char* description;
};

status_text text_of_status(cublasStatus_t status) {
#define CUGUARD_STATUS(name, description) \
  case name: return { #name, description  \
    }
  switch (status) {
    CUGUARD_STATUS(CUBLAS_STATUS_SUCCESS, "success");
    CUGUARD_STATUS(CUBLAS_STATUS_NOT_INITIALIZED, "the handle or the device is not initialized");
    CUGUARD_STATUS(CUBLAS_STATUS_ALLOC_FAILED, "an allocation failed");
    CUGUARD_STATUS(CUBLAS_STATUS_INVALID_VALUE, "an argument is invalid");
    CUGUARD_STATUS(CUBLAS_STATUS_ARCH_MISMATCH, "the device lacks a feature");
    CUGUARD_STATUS(CUBLAS_STATUS_MAPPING_ERROR, "an access to device memory failed");
    CUGUARD_STATUS(CUBLAS_STATUS_EXECUTION_FAILED, "a kernel failed");
    CUGUARD_STATUS(CUBLAS_STATUS_INTERNAL_ERROR, "internal error");
    CUGUARD_STATUS(CUBLAS_STATUS_NOT_SUPPORTED, "the operation is not supported");
    CUGUARD_STATUS(CUBLAS_STATUS_LICENSE_ERROR, "the operation needs a license");
  }
#undef CUGUARD_STATUS
  return {"unknown status", "unknown status"};
}

}  // namespace
}  // namespace cuguard::detail::emulator

using namespace cuguard::detail::emulator;

cublasStatus_t cublasCreate(cublasHandle_t* handle) { return create_handle(handle); }
cublasStatus_t cublasDestroy(cublasHandle_t handle) { return destroy_handle(handle); }
cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) { return create_handle(handle); }
cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) { return destroy_handle(handle); }

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
  return write_setting(handle, &cublas_settings::stream, stream, true);
}

cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream) {
  return read_setting(handle, &cublas_settings::stream, stream);
}

// Each release adds modes, which combine as bits below and in the highest one.
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return write_setting(handle, &cublas_settings::math, mode,
                       mode < 2 * CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  return read_setting(handle, &cublas_settings::math, mode);
}

cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
  return write_setting(handle, &cublas_settings::pointers, mode, mode <= CUBLAS_POINTER_MODE_DEVICE);
}

cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t* mode) {
  return read_setting(handle, &cublas_settings::pointers, mode);
}

cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode) {
  return write_setting(handle, &cublas_settings::atomics, mode, mode <= CUBLAS_ATOMICS_ALLOWED);
}

cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t* mode) {
  return read_setting(handle, &cublas_settings::atomics, mode);
}

// No routine here uses a workspace, and none gives it back, so it is not kept.
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void*, size_t) {
  return use_settings(handle, true, [](cublas_settings&) {});
}

const char* cublasGetStatusName(cublasStatus_t status) { return text_of_status(status).name; }
const char* cublasGetStatusString(cublasStatus_t status) { return text_of_status(status).description; }
const char* cublasLtGetStatusName(cublasStatus_t status) { return cublasGetStatusName(status); }
const char* cublasLtGetStatusString(cublasStatus_t status) { return cublasGetStatusString(status); }

cublasStatus_t cublasSetVector(int n, int size, const void* from, int from_step, void* to, int to_step) {
  return cublasSetMatrix(1, n, size, from, from_step, to, to_step);
}

cublasStatus_t cublasGetVector(int n, int size, const void* from, int from_step, void* to, int to_step) {
  return cublasGetMatrix(1, n, size, from, from_step, to, to_step);
}

cublasStatus_t cublasSetMatrix(int rows, int columns, int size, const void* from, int from_step, void* to,
                               int to_step) {
  return copy_columns(rows, columns, size, from, from_step, to, to_step, cudaMemcpyHostToDevice);
}

cublasStatus_t cublasGetMatrix(int rows, int columns, int size, const void* from, int from_step, void* to,
                               int to_step) {
  return copy_columns(rows, columns, size, from, from_step, to, to_step, cudaMemcpyDeviceToHost);
}
