// The last-error slot, and the runtime's words for its errors.
#include <utility>

#include "runtime/runtime_call.hpp"

namespace cuguard::detail::emulator {
namespace {

struct error_text {
  cudaError_t status;
  const char* name;
  const char* description;
};

#define CUGUARD_ERROR(status, description) \
  { status, #status, description }
constexpr error_text error_texts[] = {
    CUGUARD_ERROR(cudaSuccess, "no error"),
    CUGUARD_ERROR(cudaErrorInvalidValue, "invalid argument"),
    CUGUARD_ERROR(cudaErrorMemoryAllocation, "out of memory"),
    CUGUARD_ERROR(cudaErrorInitializationError, "initialization error"),
    CUGUARD_ERROR(cudaErrorCudartUnloading, "driver shutting down"),
    CUGUARD_ERROR(cudaErrorInvalidConfiguration, "invalid configuration argument"),
    CUGUARD_ERROR(cudaErrorInvalidPitchValue, "invalid pitch argument"),
    CUGUARD_ERROR(cudaErrorInvalidSymbol, "invalid device symbol"),
    CUGUARD_ERROR(cudaErrorInvalidDevicePointer, "invalid device pointer"),
    CUGUARD_ERROR(cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"),
    CUGUARD_ERROR(cudaErrorStubLibrary, "CUDA driver is a stub library"),
    CUGUARD_ERROR(cudaErrorInsufficientDriver,
                  "CUDA driver version is insufficient for CUDA runtime version"),
    CUGUARD_ERROR(cudaErrorDevicesUnavailable, "CUDA-capable device(s) is/are busy or unavailable"),
    CUGUARD_ERROR(cudaErrorInvalidDeviceFunction, "invalid device function"),
    CUGUARD_ERROR(cudaErrorNoDevice, "no CUDA-capable device is detected"),
    CUGUARD_ERROR(cudaErrorInvalidDevice, "invalid device ordinal"),
    CUGUARD_ERROR(cudaErrorInvalidKernelImage, "device kernel image is invalid"),
    CUGUARD_ERROR(cudaErrorNoKernelImageForDevice,
                  "no kernel image is available for execution on the device"),
    CUGUARD_ERROR(cudaErrorECCUncorrectable, "uncorrectable ECC error encountered"),
    CUGUARD_ERROR(cudaErrorUnsupportedLimit, "limit is not supported on this architecture"),
    CUGUARD_ERROR(cudaErrorPeerAccessUnsupported, "peer access is not supported between these two devices"),
    CUGUARD_ERROR(cudaErrorInvalidPtx, "a PTX JIT compilation failed"),
    CUGUARD_ERROR(cudaErrorUnsupportedPtxVersion,
                  "the provided PTX was compiled with an unsupported toolchain."),
    CUGUARD_ERROR(cudaErrorOperatingSystem, "OS call failed or operation not supported on this OS"),
    CUGUARD_ERROR(cudaErrorInvalidResourceHandle, "invalid resource handle"),
    CUGUARD_ERROR(cudaErrorIllegalState, "the operation cannot be performed in the present state"),
    CUGUARD_ERROR(cudaErrorSymbolNotFound, "named symbol not found"),
    CUGUARD_ERROR(cudaErrorNotReady, "device not ready"),
    CUGUARD_ERROR(cudaErrorIllegalAddress, "an illegal memory access was encountered"),
    CUGUARD_ERROR(cudaErrorLaunchOutOfResources, "too many resources requested for launch"),
    CUGUARD_ERROR(cudaErrorLaunchTimeout, "the launch timed out and was terminated"),
    CUGUARD_ERROR(cudaErrorPeerAccessAlreadyEnabled, "peer access is already enabled"),
    CUGUARD_ERROR(cudaErrorPeerAccessNotEnabled, "peer access has not been enabled"),
    CUGUARD_ERROR(cudaErrorContextIsDestroyed, "context is destroyed"),
    CUGUARD_ERROR(cudaErrorAssert, "device-side assert triggered"),
    CUGUARD_ERROR(cudaErrorHostMemoryAlreadyRegistered,
                  "part or all of the requested memory range is already mapped"),
    CUGUARD_ERROR(cudaErrorHostMemoryNotRegistered,
                  "pointer does not correspond to a registered memory region"),
    CUGUARD_ERROR(cudaErrorHardwareStackError, "hardware stack error"),
    CUGUARD_ERROR(cudaErrorIllegalInstruction, "an illegal instruction was encountered"),
    CUGUARD_ERROR(cudaErrorMisalignedAddress, "misaligned address"),
    CUGUARD_ERROR(cudaErrorInvalidAddressSpace, "operation not supported on global/shared address space"),
    CUGUARD_ERROR(cudaErrorInvalidPc, "invalid program counter"),
    CUGUARD_ERROR(cudaErrorLaunchFailure, "unspecified launch failure"),
    CUGUARD_ERROR(cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"),
    CUGUARD_ERROR(cudaErrorNotPermitted, "operation not permitted"),
    CUGUARD_ERROR(cudaErrorNotSupported, "operation not supported"),
    CUGUARD_ERROR(cudaErrorSystemDriverMismatch,
                  "system has unsupported display driver / cuda driver combination"),
    CUGUARD_ERROR(cudaErrorMpsClientTerminated, "the MPS client has been terminated by the server"),
    CUGUARD_ERROR(cudaErrorStreamCaptureUnsupported, "operation not permitted when stream is capturing"),
    CUGUARD_ERROR(cudaErrorStreamCaptureInvalidated,
                  "operation failed due to a previous error during capture"),
    CUGUARD_ERROR(cudaErrorStreamCaptureMerge,
                  "operation would result in a merge of separate capture sequences"),
    CUGUARD_ERROR(cudaErrorStreamCaptureUnmatched, "capture was not ended in the same stream as it began"),
    CUGUARD_ERROR(cudaErrorStreamCaptureUnjoined, "capturing stream has unjoined work"),
    CUGUARD_ERROR(cudaErrorStreamCaptureIsolation, "dependency created on uncaptured work in another stream"),
    CUGUARD_ERROR(cudaErrorStreamCaptureImplicit,
                  "operation would make the legacy stream depend on a capturing blocking stream"),
    CUGUARD_ERROR(cudaErrorCapturedEvent,
                  "operation not permitted on an event last recorded in a capturing stream"),
    CUGUARD_ERROR(cudaErrorStreamCaptureWrongThread,
                  "attempt to terminate a thread-local capture sequence from another thread"),
    CUGUARD_ERROR(cudaErrorGraphExecUpdateFailure,
                  "the graph update was not performed because it included changes which violated constraints "
                  "specific to instantiated graph update"),
    CUGUARD_ERROR(cudaErrorExternalDevice, "an async error has occured in external entity outside of CUDA"),
    CUGUARD_ERROR(cudaErrorUnknown, "unknown error"),
};
#undef CUGUARD_ERROR

error_text text_of_error(cudaError_t status) {
  for (const error_text& text : error_texts) {
    if (text.status == status) return text;
  }
  return {status, "unrecognized error code", "unrecognized error code"};
}

}  // namespace
}  // namespace cuguard::detail::emulator

using namespace cuguard::detail::emulator;

const char* cudaGetErrorName(cudaError_t error) { return text_of_error(error).name; }

const char* cudaGetErrorString(cudaError_t error) { return text_of_error(error).description; }

cudaError_t cudaPeekAtLastError() {
  if (const cudaError_t lasting = lasting_error()) host_thread::current().last_error = lasting;
  return host_thread::current().last_error;
}

cudaError_t cudaGetLastError() {
  cudaPeekAtLastError();
  return std::exchange(host_thread::current().last_error, cudaSuccess);
}
