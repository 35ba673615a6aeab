#include "reference.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <future>
#include <thread>
#include <vector>

namespace kernels {
namespace {

/// Whether `holds(i)` for every `i` below `n`, asked on several threads.
template <class Predicate>
bool for_all(int n, const Predicate& holds) {
  const int threads = std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, 16);
  const int share = (n + threads - 1) / threads;
  std::vector<std::future<bool>> parts;
  for (int begin = 0; begin < n; begin += share) {
    parts.push_back(std::async(std::launch::async, [&holds, begin, end = std::min(begin + share, n)] {
      for (int i = begin; i < end; ++i) {
        if (!holds(i)) return false;
      }
      return true;
    }));
  }
  return std::all_of(parts.begin(), parts.end(), [](std::future<bool>& part) { return part.get(); });
}

template <class Function>
auto generate(int n, const Function& value_at) {
  host_array<decltype(value_at(0))> values(n);
  for_all(n, [&](int i) {
    values[i] = value_at(i);
    return true;
  });
  return values;
}

/// 24 random bits: number `i` of a SplitMix64 sequence, which needs none of those before it.
int random_bits(std::uint64_t sequence, int i) {
  std::uint64_t z = ((sequence << 32) + i) * 0x9e3779b97f4a7c15;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return static_cast<int>(z >> 40);
}

/// Between 0 and 1, so that no sum cancels and a relative tolerance will do.
host_array<float> random_floats(std::uint64_t sequence, int n) {
  return generate(n, [=](int i) { return static_cast<float>(random_bits(sequence, i)) * 0x1p-24f; });
}

/// A row's band around the diagonal is cut into equal slots, each with one nonzero.
int column_of(int nonzero) {
  constexpr int slot = 8;
  constexpr int band = slot * nonzeros_per_row;
  const int band_start = std::clamp(nonzero / nonzeros_per_row - band / 2, 0, sparse_rows - band);
  return band_start + nonzero % nonzeros_per_row * slot + random_bits(4, nonzero) % slot;
}

bool is_near(float actual, double expected) { return std::abs(actual - expected) <= 2e-5 * expected; }

}  // namespace

const inputs<host_array>& host_inputs() {
  static const inputs<host_array> made{
      random_floats(1, elements),
      random_floats(2, elements),
      generate(elements, [](int i) { return random_bits(3, i) % bins; }),
      generate(sparse_rows + 1, [](int row) { return row * nonzeros_per_row; }),
      generate(elements, [](int nonzero) { return column_of(nonzero); }),
      random_floats(5, sparse_rows),
      random_floats(6, matrix_side * matrix_side),
      random_floats(7, matrix_side * matrix_side),
  };
  return made;
}

bool is_triad(const float* result) {
  const auto& in = host_inputs();
  return for_all(elements, [&](int i) { return is_near(result[i], in.first[i] + 3.0 * in.second[i]); });
}

bool is_stencil(const float* result) {
  const auto& in = host_inputs().first;
  constexpr int n = stencil_side;
  return for_all(n * n, [&](int i) {
    const int x = i % n;
    const int y = i / n;
    const bool on_border = x == 0 || y == 0 || x == n - 1 || y == n - 1;
    return on_border || is_near(result[i], 0.2 * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]));
  });
}

bool is_reduction(const float* result, int threads_per_block) {
  const auto& in = host_inputs().first;
  return for_all(reduce_blocks, [&](int block) {
    double sum = 0;
    for (int start = block * threads_per_block; start < elements;
         start += reduce_blocks * threads_per_block) {
      for (int t = 0; t < threads_per_block; ++t) sum += in[start + t];
    }
    return is_near(result[block], sum);
  });
}

bool is_sparse_product(const float* result) {
  const auto& in = host_inputs();
  return for_all(sparse_rows, [&](int row) {
    double sum = 0;
    for (int k = in.row_starts[row]; k < in.row_starts[row + 1]; ++k) {
      sum += in.first[k] * in.dense_vector[in.columns[k]];
    }
    return is_near(result[row], sum);
  });
}

bool is_histogram(const int* result) {
  static const std::vector<int> expected = [] {
    const auto& keys = host_inputs().keys;
    std::vector<int> counts(bins);
    for (int i = 0; i < elements; ++i) ++counts[keys[i]];
    return counts;
  }();
  return std::equal(expected.begin(), expected.end(), result);
}

bool is_matrix_product(const float* result) {
  const auto& in = host_inputs();
  constexpr int n = matrix_side;
  return for_all(n, [&](int y) {
    const int x = (y * 1237 + 611) % n;  // An odd factor permutes the columns.
    double sum = 0;
    for (int k = 0; k < n; ++k) sum += in.left_matrix[y * n + k] * in.right_matrix[k * n + x];
    return is_near(result[y * n + x], sum);
  });
}

}  // namespace kernels
