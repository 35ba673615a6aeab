// A user's own definition of a routine that the emulator lacks.
#include <cublas_v2.h>

cublasStatus_t cublasSdot(cublasHandle_t, int, const float*, int, const float*, int, float* result) {
  *result = 42;
  return CUBLAS_STATUS_SUCCESS;
}
