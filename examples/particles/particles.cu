// A fountain of particles in a box of cells. Each step adds some and loses those that leave, so the list
// grows and shrinks. The arithmetic is in integers, so the host can work out the very same densities.
#include <cuguard/cuguard.hpp>
#include <cuguard/print.hpp>

#include <iostream>
#include <random>

namespace {

constexpr int side = 8;          // Of the box, in cells.
constexpr int cell_width = 256;  // In the units of a position.
constexpr int steps = 60;
constexpr int emitting_steps = 40;

struct particle {
  int3 position;
  int3 velocity;

  __host__ __device__ int3 cell() const {
    return {position.x / cell_width, position.y / cell_width, position.z / cell_width};
  }
  __host__ __device__ bool is_in_box() const {
    const auto inside = [](int x) { return x >= 0 && x < side * cell_width; };
    return inside(position.x) && inside(position.y) && inside(position.z);
  }
  /// It falls, drifts with the wind, and is slowed by the others in its cell.
  __host__ __device__ void advance(int wind, int neighbours) {
    const auto slowed = [=](int speed) { return speed - speed * neighbours / 4096; };
    velocity = {slowed(velocity.x) + wind, slowed(velocity.y), slowed(velocity.z) - 12};
    position = {position.x + velocity.x, position.y + velocity.y, position.z + velocity.z};
  }
};

__constant__ cuguard::checked_array<int, side> wind_in_layer;

__global__ void count_in_cells(cuguard::device_mdspan<int, 3> density,
                               cuguard::device_span<const particle> particles) {
  const std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= particles.size()) return;
  const int3 cell = particles[i].cell();
  atomicAdd(&density[cell.z][cell.y][cell.x], 1);
}

__global__ void advance_all(cuguard::device_span<particle> survivors, cuguard::device_span<int> count,
                            cuguard::device_span<const particle> particles,
                            cuguard::device_mdspan<const int, 3> density) {
  const std::size_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= particles.size()) return;
  particle p = particles[i];
  const int3 cell = p.cell();
  p.advance(wind_in_layer[cell.z], density(cell.z, cell.y, cell.x));
  if (p.is_in_box()) survivors[atomicAdd(count, 1)] = p;
}

std::vector<particle> emitted(int step) {
  std::minstd_rand random(static_cast<unsigned>(step) + 1);
  const auto around = [&](int middle) { return middle - 40 + static_cast<int>(random() % 81); };
  constexpr int centre = side * cell_width / 2;
  std::vector<particle> fresh(step < emitting_steps ? 100 : 0);
  for (particle& p : fresh) p = {{centre, centre, 0}, {around(0), around(0), around(170)}};
  return fresh;
}

std::vector<int> simulate_on_device(const std::vector<int>& wind) {
  const cuguard::stream stream;
  cuguard::upload(cuguard::symbol(wind_in_layer), wind, stream);
  cuguard::device_buffer<particle> particles("particles", 0, stream), survivors("survivors", 0, stream);
  cuguard::device_buffer<int> cells("density", side * side * side, stream), count("count", 1, stream);
  const auto density = cuguard::reshape(cells, side, side, side);

  for (int step = 0; step < steps; ++step) {
    particles.append(emitted(step));
    const auto each_particle = cuguard::cover(particles.size()).on(stream);
    cuguard::fill_async(cells, 0, stream);
    cuguard::launch(count_in_cells, each_particle, density, particles);

    survivors.clear();  // Its capacity stays, so most steps allocate nothing.
    survivors.resize(particles.size());
    cuguard::fill_async(count, 0, stream);
    cuguard::launch(advance_all, each_particle, survivors, count, particles, density);
    survivors.resize(cuguard::load(count, 0, stream));
    std::swap(particles, survivors);

    if (step % 10 == 9) std::cout << "step " << step + 1 << ": " << particles.size() << " particles\n";
  }
  std::cout << "the middle of the floor: " << density[0].window({2, 2}, {4, 4}) << '\n';
  return cuguard::to_vector(cells, stream);
}

std::vector<int> simulate_on_host(const std::vector<int>& wind) {
  std::vector<particle> particles;
  std::vector<int> density;
  const auto in_cell_of = [&](const particle& p) -> int& {
    const int3 cell = p.cell();
    return density[static_cast<unsigned>((cell.z * side + cell.y) * side + cell.x)];
  };
  for (int step = 0; step < steps; ++step) {
    for (const particle& p : emitted(step)) particles.push_back(p);
    density.assign(std::size_t{side} * side * side, 0);
    for (const particle& p : particles) ++in_cell_of(p);
    for (particle p : std::exchange(particles, {})) {
      p.advance(wind[static_cast<unsigned>(p.cell().z)], in_cell_of(p));
      if (p.is_in_box()) particles.push_back(p);
    }
  }
  return density;
}

}  // namespace

int main() {
  const std::vector<int> wind{0, 0, 1, 1, 2, 2, 3, 3};
  const bool agree = simulate_on_device(wind) == simulate_on_host(wind);
  std::cout << (agree ? "The host agrees.\n" : "The host disagrees.\n");
  return agree ? 0 : 1;
}
