// The kernels' sizes and random inputs, and what a CPU makes of them.
#pragma once

#include <cstddef>
#include <memory>

namespace kernels {

constexpr int elements = 1 << 26;
constexpr int stencil_side = 1 << 13;
constexpr int reduce_blocks = 4096;
constexpr int nonzeros_per_row = 8;
constexpr int sparse_rows = elements / nonzeros_per_row;
constexpr int bins = 1 << 16;
constexpr int matrix_side = 2048;

/// Unlike a vector it starts uninitialised, so that several threads can share the page faults.
template <class T>
class host_array {
 public:
  explicit host_array(std::size_t n) : data_(new T[n]), size_(n) {}

  T* data() { return data_.get(); }
  const T* data() const { return data_.get(); }
  std::size_t size() const { return size_; }
  T& operator[](std::size_t i) { return data_[i]; }
  const T& operator[](std::size_t i) const { return data_[i]; }

 private:
  std::unique_ptr<T[]> data_;
  std::size_t size_;
};

template <template <class> class Array>
struct inputs {
  Array<float> first, second;  // Of `elements` each.
  Array<int> keys;
  Array<int> row_starts, columns;  // Of a sparse matrix whose values are `first`.
  Array<float> dense_vector;
  Array<float> left_matrix, right_matrix;
};

/// Made at the first call, and the same in every run.
const inputs<host_array>& host_inputs();

bool is_triad(const float* result);
bool is_stencil(const float* result);
bool is_reduction(const float* result, int threads_per_block);
bool is_sparse_product(const float* result);
bool is_histogram(const int* result);
/// Looks at a sample that includes every row and column.
bool is_matrix_product(const float* result);

}  // namespace kernels
