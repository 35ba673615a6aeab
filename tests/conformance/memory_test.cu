// Allocations, copies, sets and variables.
#include <cstdint>
#include <numeric>

#include "support.cuh"

namespace {

using conformance::device_array;
using ints = std::vector<int>;

__constant__ int weights[3] = {1, 2, 3};
__device__ int total, history[4];
__device__ __managed__ int shared_with_host = 5;

__global__ void add_weights() { total = weights[0] + weights[1] + weights[2]; }
__global__ void double_managed() { shared_with_host *= 2; }
__global__ void increment(int* value) { ++*value; }

cudaMemoryType type_of(const void* address) {
  cudaPointerAttributes attributes{};
  EXPECT_SUCCESS(cudaPointerGetAttributes(&attributes, address));
  return attributes.type;
}

TEST(Memory, EachKindOfAllocationHasItsType) {
  int *device = nullptr, *pinned = nullptr, *managed = nullptr, plain = 0;
  EXPECT_SUCCESS(cudaMalloc(&device, 64));
  EXPECT_SUCCESS(cudaMallocHost(&pinned, 64));
  EXPECT_SUCCESS(cudaMallocManaged(&managed, 64));
  EXPECT_EQ(type_of(device + 1), cudaMemoryTypeDevice);
  EXPECT_EQ(type_of(pinned + 1), cudaMemoryTypeHost);
  EXPECT_EQ(type_of(managed + 1), cudaMemoryTypeManaged);
  EXPECT_EQ(type_of(&plain), cudaMemoryTypeUnregistered);
  EXPECT_SUCCESS(cudaFree(device));
  EXPECT_SUCCESS(cudaFreeHost(pinned));
  EXPECT_SUCCESS(cudaFree(managed));
}

TEST(Memory, NothingIsNullAndTooMuchIsRefused) {
  void* memory = &memory;
  EXPECT_SUCCESS(cudaMalloc(&memory, 0));
  EXPECT_EQ(memory, nullptr);
  EXPECT_SUCCESS(cudaFree(nullptr));
  EXPECT_STATUS(cudaMalloc(&memory, std::size_t{1} << 50), cudaErrorMemoryAllocation);
}

TEST(Memory, OnlyTheStartOfALiveAllocationCanBeFreed) {
  char* memory = nullptr;
  EXPECT_SUCCESS(cudaMalloc(&memory, 1024));
  EXPECT_STATUS(cudaFree(memory + 4), cudaErrorInvalidValue);
  EXPECT_SUCCESS(cudaFree(memory));
  EXPECT_STATUS(cudaFree(memory), cudaErrorInvalidValue);
}

TEST(Memory, ManagedMemoryTakesHints) {
  int* value = nullptr;
  EXPECT_SUCCESS(cudaMallocManaged(&value, sizeof(int)));
  *value = 1;
  const cudaMemLocation device{cudaMemLocationTypeDevice, 0};
  EXPECT_SUCCESS(cudaMemAdvise(value, sizeof(int), cudaMemAdviseSetPreferredLocation, device));
  EXPECT_SUCCESS(cudaMemPrefetchAsync(value, sizeof(int), device, 0));
  increment<<<1, 1>>>(value);
  EXPECT_SUCCESS(cudaDeviceSynchronize());
  EXPECT_EQ(*value, 2);
  EXPECT_SUCCESS(cudaFree(value));
}

TEST(Pools, APoolCountsWhatIsInUseAndKeepsItsThreshold) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, 0};
  cudaMemPool_t pool = nullptr;
  EXPECT_SUCCESS(cudaMemPoolCreate(&pool, &properties));
  const auto attribute = [&](cudaMemPoolAttr which) {
    std::uint64_t value = 1;
    EXPECT_SUCCESS(cudaMemPoolGetAttribute(pool, which, &value));
    return value;
  };
  EXPECT_EQ(attribute(cudaMemPoolAttrReleaseThreshold), 0U);
  std::uint64_t threshold = UINT64_MAX;
  EXPECT_SUCCESS(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
  EXPECT_EQ(attribute(cudaMemPoolAttrReleaseThreshold), threshold);

  void* memory = nullptr;
  EXPECT_SUCCESS(cudaMallocFromPoolAsync(&memory, 4096, pool, nullptr));
  EXPECT_EQ(attribute(cudaMemPoolAttrUsedMemCurrent), 4096U);
  EXPECT_GE(attribute(cudaMemPoolAttrReservedMemCurrent), 4096U);
  EXPECT_SUCCESS(cudaFreeAsync(memory, nullptr));
  EXPECT_SUCCESS(cudaDeviceSynchronize());
  EXPECT_EQ(attribute(cudaMemPoolAttrUsedMemCurrent), 0U);
  EXPECT_EQ(attribute(cudaMemPoolAttrUsedMemHigh), 4096U);
  EXPECT_SUCCESS(cudaMemPoolDestroy(pool));
}

TEST(Pools, TheDefaultPoolIsTheCurrentOneAndCannotBeDestroyed) {
  cudaMemPool_t given = nullptr, current = nullptr;
  EXPECT_SUCCESS(cudaDeviceGetDefaultMemPool(&given, 0));
  EXPECT_SUCCESS(cudaDeviceGetMemPool(&current, 0));
  EXPECT_EQ(current, given);
  EXPECT_STATUS(cudaMemPoolDestroy(given), cudaErrorInvalidValue);
}

TEST(Copies, ARangeMustFitAndADirectionMustExist) {
  const device_array<int> device(4);
  ints host(1 << 20);
  EXPECT_STATUS(cudaMemcpy(device.data(), host.data(), 4 << 20, cudaMemcpyHostToDevice),
                cudaErrorInvalidValue);
  EXPECT_STATUS(cudaMemset(device.data(), 0, 4 << 20), cudaErrorInvalidValue);
  EXPECT_STATUS(cudaMemcpy(device.data(), host.data(), 4, static_cast<cudaMemcpyKind>(7)),
                cudaErrorInvalidMemcpyDirection);
  EXPECT_SUCCESS(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
}

TEST(Copies, RowsAreCopiedAndSetByTheirPitch) {
  constexpr std::size_t row = 3 * sizeof(int);
  int* matrix = nullptr;
  std::size_t pitch = 0;
  EXPECT_SUCCESS(cudaMallocPitch(&matrix, &pitch, row, 2));
  EXPECT_EQ(pitch, 512U);
  ints host(6);
  std::iota(host.begin(), host.end(), 1);
  EXPECT_SUCCESS(cudaMemcpy2D(matrix, pitch, host.data(), row, row, 2, cudaMemcpyHostToDevice));
  EXPECT_SUCCESS(cudaMemset2D(matrix + 1, pitch, 0, sizeof(int), 2));
  EXPECT_SUCCESS(cudaMemcpy2D(host.data(), row, matrix, pitch, row, 2, cudaMemcpyDeviceToHost));
  EXPECT_EQ(host, (ints{1, 0, 3, 4, 0, 6}));
  EXPECT_STATUS(cudaMemcpy2D(matrix, pitch, host.data(), row - 1, row, 2, cudaMemcpyHostToDevice),
                cudaErrorInvalidPitchValue);
  EXPECT_SUCCESS(cudaFree(matrix));
}

TEST(Variables, AreWrittenAndReadBySymbol) {
  const int ten = 10;
  int sum = 0;
  EXPECT_SUCCESS(cudaMemcpyToSymbol(weights, &ten, sizeof ten, sizeof(int)));
  add_weights<<<1, 1>>>();
  EXPECT_SUCCESS(cudaMemcpyFromSymbolAsync(&sum, total, sizeof sum));
  EXPECT_SUCCESS(cudaDeviceSynchronize());
  EXPECT_EQ(sum, 14);
}

TEST(Variables, HaveAnAddressAndASize) {
  void* address = nullptr;
  std::size_t bytes = 0;
  EXPECT_SUCCESS(cudaGetSymbolAddress(&address, history));
  EXPECT_SUCCESS(cudaGetSymbolSize(&bytes, history));
  EXPECT_EQ(bytes, 4 * sizeof(int));
  EXPECT_EQ(type_of(address), cudaMemoryTypeDevice);
  EXPECT_SUCCESS(cudaMemset(address, 0, bytes));
  increment<<<1, 1>>>(static_cast<int*>(address) + 2);
  ints host(4);
  EXPECT_SUCCESS(cudaMemcpyFromSymbol(host.data(), history, bytes));
  EXPECT_EQ(host, (ints{0, 0, 1, 0}));
}

TEST(Variables, RefuseAWrongSymbolRangeOrDirection) {
  int host[8] = {};
  EXPECT_STATUS(cudaMemcpyToSymbol(host, host, sizeof(int)), cudaErrorInvalidSymbol);
  EXPECT_STATUS(cudaMemcpyToSymbol(history, host, sizeof host), cudaErrorInvalidValue);
  EXPECT_STATUS(cudaMemcpyToSymbol(history, host, sizeof(int), 0, cudaMemcpyDeviceToHost),
                cudaErrorInvalidMemcpyDirection);
}

TEST(Variables, AManagedOneIsSharedWithTheHost) {
  shared_with_host = 21;
  double_managed<<<1, 1>>>();
  EXPECT_SUCCESS(cudaDeviceSynchronize());
  EXPECT_EQ(shared_with_host, 42);
  EXPECT_EQ(type_of(&shared_with_host), cudaMemoryTypeManaged);
}

TEST(Boxes, AreSetAndCopiedAtTheirPositions) {
  const cudaExtent whole = make_cudaExtent(3, 2, 2);
  cudaPitchedPtr device{};
  EXPECT_SUCCESS(cudaMalloc3D(&device, whole));
  EXPECT_SUCCESS(cudaMemset3D(device, '.', whole));

  std::string letters = "abcdefgh";
  cudaMemcpy3DParms upload{};
  upload.srcPtr = make_cudaPitchedPtr(letters.data(), 2, 2, 2);
  upload.srcPos = make_cudaPos(0, 1, 0);
  upload.dstPtr = device;
  upload.dstPos = make_cudaPos(1, 0, 0);
  upload.extent = make_cudaExtent(2, 1, 2);
  upload.kind = cudaMemcpyHostToDevice;
  EXPECT_SUCCESS(cudaMemcpy3DAsync(&upload));

  std::string seen(12, ' ');
  cudaMemcpy3DParms download{};
  download.srcPtr = device;
  download.dstPtr = make_cudaPitchedPtr(seen.data(), 3, 3, 2);
  download.extent = whole;
  download.kind = cudaMemcpyDeviceToHost;
  EXPECT_SUCCESS(cudaMemcpy3D(&download));
  EXPECT_EQ(seen, ".cd....gh...");
  EXPECT_SUCCESS(cudaFree(device.ptr));
}

}  // namespace
