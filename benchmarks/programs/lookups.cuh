// Looks up the properties of mixtures at random energies: for each ingredient, a binary search and an
// interpolation. Thrust makes every launch, and the tables reach the device in a struct of views.
#pragma once

#include "api.hpp"
#include "programs.hpp"

#include <thrust/reduce.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>

namespace programs::lookups {

/// A sample has its mixture above its energy, so that sorting brings similar look-ups together.
constexpr unsigned energy_steps = 1 << 24;

struct draw_sample {
  __host__ __device__ unsigned operator()(std::ptrdiff_t index) const {
    unsigned bits = static_cast<unsigned>(index) * 2654435761u;
    bits = (bits ^ bits >> 15) * 2654435761u;
    return (bits >> 5) % (mixtures * energy_steps);
  }
};

/// The members are those of `problem`.
template <class Api>
struct tables {
  span<Api, const float> grids, values;
  span<Api, const int> starts, ingredients;
  span<Api, const float> shares;
  int points;

  /// The index of the substance's last point that is not above `energy`, which is less than 1.
  __device__ int point_below(int substance, float energy) const {
    int low = substance * points, high = low + points - 1;
    while (high - low > 1) {
      const int middle = (low + high) / 2;
      if (grids[middle] > energy) {
        high = middle;
      } else {
        low = middle;
      }
    }
    return low;
  }
};

/// The bits of a sample's largest property.
template <class Api>
struct look_up {
  tables<Api> in;

  __device__ unsigned operator()(unsigned sample) const {
    const int mixture = sample / energy_steps;
    const float energy = static_cast<float>(sample % energy_steps) / energy_steps;
    float totals[properties] = {};
    for (int i = in.starts[mixture], end = in.starts[mixture + 1]; i < end; ++i) {
      const int point = in.point_below(in.ingredients[i], energy);
      const float fraction = (energy - in.grids[point]) / (in.grids[point + 1] - in.grids[point]);
      const float share = in.shares[i];
      for (int k = 0; k < properties; ++k) {
        const float low = in.values[point * properties + k], high = in.values[(point + 1) * properties + k];
        totals[k] = fmaf(share, fmaf(fraction, high - low, low), totals[k]);
      }
    }
    float largest = 0;
    for (const float total : totals) largest = fmaxf(largest, total);
    return __float_as_uint(largest);
  }
};

template <class Api, class ThrustPolicy>
std::vector<unsigned> run(const problem& p, const ThrustPolicy& on_device) {
  const auto grids = Api::to_device("grids", p.grids);
  const auto values = Api::to_device("values", p.values);
  const auto starts = Api::to_device("starts", p.starts);
  const auto ingredients = Api::to_device("ingredients", p.ingredients);
  const auto shares = Api::to_device("shares", p.shares);
  const tables<Api> all{grids, values, starts, ingredients, shares, p.points};
  buffer<Api, unsigned> samples("samples", p.samples), answers("answers", p.samples);

  thrust::tabulate(on_device, samples.begin(), samples.end(), draw_sample{});
  thrust::sort(on_device, samples.begin(), samples.end());
  thrust::transform(on_device, samples.begin(), samples.end(), answers.begin(), look_up<Api>{all});
  return {thrust::reduce(on_device, answers.begin(), answers.end(), 0u)};
}

}  // namespace programs::lookups
