// Host and device memory mixed up: catalogue rows 1, 3, 4, 5, 9 and 26.
#include <cuguard/cuguard.hpp>

#include <vector>

__global__ void takes_span(cuguard::device_span<float>) {}
__global__ void takes_ptr(cuguard::device_ptr<float>) {}

void pass_to_a_kernel(cuguard::device_buffer<float>& d, std::vector<float>& h,
                      cuguard::host_buffer<float>& pinned) {
  cuguard::upload(d, h);
  cuguard::upload(d, pinned);
#ifdef VECTOR_TO_VIEW  // error: needs device memory.*cuguard::to_device
  cuguard::launch(takes_span, {1, 1}, h);
#else
  cuguard::launch(takes_span, {1, 1}, d);
#endif
#ifdef HOST_BUFFER_TO_VIEW  // error: needs device memory.*cuguard::to_device
  cuguard::launch(takes_span, {1, 1}, pinned);
#endif
#ifdef HOST_POINTER_TO_VIEW  // error: needs device memory.*cuguard::to_device
  cuguard::launch(takes_ptr, {1, 1}, h.data());
#else
  cuguard::launch(takes_ptr, {1, 1}, d);
#endif
  // The compiler words this error: advice would make overloads for host_span and device_span ambiguous.
#ifdef VECTOR_TO_VIEW_IN_CHEVRONS  // error: (conver|no matching).*vector<float.*device_span<float>
  takes_span<<<1, 1>>>(h);
#else
  takes_span<<<1, 1>>>(d);
#endif
#ifdef HOST_POINTER_TO_VIEW_IN_CHEVRONS  // error: (conver|no matching).*float ?\*.*device_ptr<float>
  takes_ptr<<<1, 1>>>(h.data());
#else
  takes_ptr<<<1, 1>>>(d);
#endif
}

float read_on_the_host(cuguard::device_buffer<float>& d) {
#ifdef HOST_INDEXES_BUFFER  // error: cannot index device memory. Use cuguard::load
  return d[0];
#else
  return cuguard::load(d, 0);
#endif
}

void call_the_runtime(cuguard::device_buffer<float>& d, const float* h) {
#ifdef ADDRESS_TO_MEMCPY  // error: pass_buffer_data_not_the_buffers_address
  cudaMemcpy((void**)&d, h, d.size_bytes(), cudaMemcpyHostToDevice);
#else
  cudaMemcpy(d.data(), h, d.size_bytes(), cudaMemcpyHostToDevice);
#endif
#ifdef ADDRESS_TO_MALLOC  // error: pass_buffer_data_not_the_buffers_address
  cudaMalloc(&d, 400);
#else
  d = cuguard::device_buffer<float>(100);
#endif
}

void transfer(cuguard::device_buffer<float>& d, std::vector<float>& h) {
#ifdef UPLOAD_SWAPPED  // error: write upload\(device, host\)
  cuguard::upload(h, d);
#else
  cuguard::upload(d, h);
#endif
#ifdef DOWNLOAD_SWAPPED  // error: write download\(host, device\)
  cuguard::download(d, h);
#else
  cuguard::download(h, d);
#endif
}

struct mesh {
  cuguard::device_span<float> vertices;
  cuguard::device_ptr<const float> weights;
};

void fill_a_struct(mesh& m, cuguard::device_buffer<float>& d, [[maybe_unused]] std::vector<float>& h) {
#ifdef HOST_POINTER_IN_STRUCT  // error: device_ptr<const float>.*float ?\*|float ?\*.*device_ptr<const float>
  m.weights = h.data();
#else
  m.weights = d;
#endif
#ifdef VECTOR_IN_STRUCT  // error: device_span<float>.*vector<float|vector<float.*device_span<float>
  m.vertices = h;
#else
  m.vertices = d;
#endif
}

void flatten(cuguard::pitched_buffer<float>& image, std::vector<float>& h) {
#ifdef PADDED_IMAGE_AS_ONE_RUN  // error: rows are padded, so there is no flat view
  cuguard::download(h, image.subspan(0, h.size()));
#else
  cuguard::download(h, image);
#endif
#ifdef PADDED_IMAGE_TO_SPAN  // error: pitched_buffer needs a device_mdspan
  cuguard::launch(takes_span, {1, 1}, image);
#endif
}
