// The raw kernels without cuguard, for compute-sanitizer. That is slow, so each is timed once.
#include "suite.cuh"

namespace kernels {

template <class T>
class raw_buffer {
 public:
  explicit raw_buffer(std::size_t n) : size_(n) {
    T* first = nullptr;
    check(cudaMalloc(&first, n * sizeof(T)));
    data_.reset(first);
  }

  T* data() { return data_.get(); }
  const T* data() const { return data_.get(); }
  std::size_t size() const { return size_; }

 private:
  struct deleter {
    void operator()(T* first) const { cudaFree(first); }
  };

  std::unique_ptr<T, deleter> data_;
  std::size_t size_;
};

struct raw_memory {
  template <class T>
  using buffer = raw_buffer<T>;

  template <class T>
  static buffer<T> upload(const host_array<T>& host) {
    buffer<T> device(host.size());
    check(cudaMemcpy(device.data(), host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
    return device;
  }
  template <class T>
  static void zero(buffer<T>& device) {
    check(cudaMemset(device.data(), 0, device.size() * sizeof(T)));
  }
  static void synchronize() { check(cudaDeviceSynchronize()); }
};

}  // namespace kernels

int main(int argc, char** argv) {
  using namespace kernels;
  return suite<raw_memory>(1).run<with_pointers<raw_views>>(argc, argv, "raw");
}
