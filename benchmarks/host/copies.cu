// Uploads and downloads of pageable and pinned memory. The parameter in a name is the size in bytes.
#include "raw_buffer.hpp"
#include "suites.hpp"
#include "trial.hpp"

#include <cuguard/cuguard.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <random>

namespace {

using word = std::uint32_t;
using pageable = std::vector<word>;
using pinned = cuguard::host_buffer<word>;

constexpr std::size_t kib = 1024, mib = 1024 * kib;

/// Twins share their host memory, because where its pages lie changes the speed of a copy.
template <class Host>
struct host_side {
  explicit host_side(std::size_t n) : source(n), destination(n) {
    std::generate_n(source.data(), n, [engine = std::mt19937()]() mutable { return word(engine()); });
  }

  /// With a destination of zeros. Never destroyed, since CUDA cannot be called after `main`.
  static host_side& of(std::size_t bytes) {
    static auto* const by_size = new std::map<std::size_t, host_side>;
    host_side& host = by_size->try_emplace(bytes, bytes / sizeof(word)).first->second;
    std::fill_n(host.destination.data(), host.destination.size(), 0);
    return host;
  }

  bool arrived() const {
    return std::equal(source.data(), source.data() + source.size(), destination.data());
  }

  Host source, destination;
};

enum class way { upload, download };
enum class call { blocking, async };

template <class Host, way Way, call Call>
struct raw_copy {
  explicit raw_copy(std::size_t bytes) : host(host_side<Host>::of(bytes)), device(host.source.size()) {
    if (Way == way::download) upload();
  }
  void operator()() const { Way == way::upload ? upload() : download(); }
  bool correct() const {
    if (Way == way::upload) download();
    CUDA_CHECK(cudaDeviceSynchronize());
    return host.arrived();
  }

  void upload() const { copy(device.data(), source, cudaMemcpyHostToDevice); }
  void download() const { copy(destination, device.data(), cudaMemcpyDeviceToHost); }
  void copy(word* to, const word* from, cudaMemcpyKind kind) const {
    CUDA_CHECK(Call == call::async ? cudaMemcpyAsync(to, from, device.bytes(), kind, on)
                                   : cudaMemcpy(to, from, device.bytes(), kind));
  }

  host_side<Host>& host;
  raw_buffer<word> device;
  const word* source = host.source.data();
  word* destination = host.destination.data();
  cudaStream_t on = Call == call::async ? blocking_stream().get() : nullptr;
};

template <class Host, way Way, call Call>
struct guarded_copy {
  explicit guarded_copy(std::size_t bytes) : host(host_side<Host>::of(bytes)), device(host.source.size()) {
    if (Way == way::download) upload();
  }
  void operator()() { Way == way::upload ? upload() : download(); }
  bool correct() {
    if (Way == way::upload) download();
    cuguard::synchronize();
    return host.arrived();
  }

  void upload() {
    Call == call::async ? cuguard::upload_async(device, host.source, on)
                        : cuguard::upload(device, host.source);
  }
  void download() {
    Call == call::async ? cuguard::download_async(host.destination, device, on)
                        : cuguard::download(host.destination, device);
  }

  host_side<Host>& host;
  cuguard::device_buffer<word> device;
  cuguard::stream_ref on = Call == call::async ? blocking_stream() : cuguard::stream_ref();
};

effort effort_for(std::size_t bytes) {
  if (bytes <= 4 * kib) return short_calls;
  if (bytes <= 4 * mib) return {2, 11};
  return {1, 7};
}

template <class Host, way Way, call Call = call::blocking>
void add_twins(const std::string& operation, std::size_t bytes) {
  const std::string name = operation + "/" + std::to_string(bytes);
  add_trial<raw_copy<Host, Way, Call>>(name + "/raw", effort_for(bytes), bytes);
  add_trial<guarded_copy<Host, Way, Call>>(name + "/cuguard", effort_for(bytes), bytes);
}

}  // namespace

void add_copies() {
  for (const std::size_t bytes : {4 * kib, 4 * mib, 256 * mib}) {
    add_twins<pageable, way::upload>("upload", bytes);
    add_twins<pageable, way::download>("download", bytes);
  }
  add_twins<pinned, way::upload, call::async>("async_upload", 4 * kib);
  add_twins<pinned, way::download, call::async>("async_download", 4 * kib);
}
