// The pipeline with cuguard. Compare with raw.cu.
#include "pipeline.hpp"

#include <cuguard/cuguard.hpp>
#include <cuguard/thrust.hpp>

#include <thrust/sort.h>

#include <algorithm>

namespace pipeline {
namespace {

using cuguard::device_ptr;

__global__ void measure(device_ptr<int> distances, device_ptr<const int> points, device_ptr<const int> query,
                        int n, int dimensions) {
  const int i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
  if (i >= n) return;
  device_ptr<const int> point = points + i * dimensions;
  int sum = 0;
  for (int d = 0; d < dimensions; ++d) {
    const int difference = *point++ - query[d];
    sum += difference * difference;
  }
  distances[i] = sum;
}

// What one chunk needs on its way.
struct lane {
  explicit lane(std::size_t size) : staging("staging", size), points("points", size) {}

  cuguard::stream stream;
  cuguard::event uploaded, measured;
  cuguard::host_buffer<int> staging;
  cuguard::device_buffer<int> points;
};

}  // namespace

std::vector<int> run_cuguard(const problem& p) {
  const auto query = cuguard::to_device("query", p.query);
  cuguard::device_buffer<int> distances("distances", p.points);
  lane lanes[] = {lane(p.chunk * p.query.size()), lane(p.chunk * p.query.size())};

  for (int first = 0; first < p.points; first += p.chunk) {
    lane& l = lanes[first / p.chunk % 2];
    const int n = std::min(p.chunk, p.points - first);
    const std::size_t size = n * p.query.size();
    l.uploaded.synchronize();  // The lane's last chunk has left the staging buffer.
    std::copy_n(&p.coordinates[first * p.query.size()], size, l.staging.begin());
    cuguard::upload_async(l.points.subspan(0, size), l.staging.subspan(0, size), l.stream);
    l.uploaded.record(l.stream);
    // Unlike `distances + first`, a subspan says that the two streams write different parts.
    cuguard::launch(measure, cuguard::cover(n).on(l.stream), distances.subspan(first, n), l.points, query, n,
                    p.dimensions);
    l.measured.record(l.stream);
  }

  const cuguard::stream& stream = lanes[0].stream;
  stream.wait(lanes[1].measured);
  thrust::sort(cuguard::exec_policy(stream), distances.begin(), distances.end());
  return cuguard::to_vector(distances, stream);
}

}  // namespace pipeline
