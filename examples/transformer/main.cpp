#include "../common/compare.hpp"
#include "transformer.hpp"

#include <utility>

namespace {

using row = std::vector<double>;

double dot(const row& a, const row& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

void add(row& sum, const row& term, double factor = 1) {
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += factor * term[i];
}

row layer_norm(row x, const row& gain, const row& shift) {
  const auto n = static_cast<double>(x.size());
  const double mean = std::accumulate(x.begin(), x.end(), 0.0) / n;
  for (double& v : x) v -= mean;
  const double deviation = std::sqrt(dot(x, x) / n + 1e-5);
  for (std::size_t i = 0; i < x.size(); ++i) x[i] = x[i] / deviation * gain[i] + shift[i];
  return x;
}

row times(const row& matrix, const row& x) {
  row y(matrix.size() / x.size());
  for (std::size_t i = 0; i < matrix.size(); ++i) y[i / x.size()] += matrix[i] * x[i % x.size()];
  return y;
}

row attend(const row& query, const std::vector<row>& keys, const std::vector<row>& values) {
  row mix(query.size());
  double total = 0;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const double weight = std::exp(dot(query, keys[i]) / std::sqrt(query.size()));
    add(mix, values[i], weight);
    total += weight;
  }
  for (double& v : mix) v /= total;
  return mix;
}

// One token at a time, as a decoder does it, so that the causal mask is not written the same way twice.
row reference(const transformer::problem& p) {
  const auto width = static_cast<std::size_t>(p.width), hidden = static_cast<std::size_t>(p.hidden);
  const float* unread = p.weights.data();
  const transformer::parameters<row> w(width, hidden, [&unread](std::size_t n) {
    const float* first = std::exchange(unread, unread + n);
    return row(first, unread);
  });

  row output;
  std::vector<row> keys, values;
  for (auto token = p.input.begin(); token != p.input.end(); token += p.width) {
    row x(token, token + p.width);
    const row normed = layer_norm(x, w.gain1, w.shift1);
    keys.push_back(times(w.key, normed));
    values.push_back(times(w.value, normed));
    add(x, times(w.projection, attend(times(w.query, normed), keys, values)));

    row expanded = times(w.up, layer_norm(x, w.gain2, w.shift2));
    add(expanded, w.up_bias);
    for (double& v : expanded) v *= (1 + std::erf(v / std::sqrt(2.0))) / 2;
    add(x, times(w.down, expanded));
    add(x, w.down_bias);
    output.insert(output.end(), x.begin(), x.end());
  }
  return output;
}

}  // namespace

int main() {
  // Neither size is a multiple of a warp or a block.
  const transformer::problem p(52, 72);
  std::printf("transformer: %d tokens of width %d\n", p.tokens, p.width);
  return compare(p, transformer::run_raw, transformer::run_cuguard, reference(p), 1e-4);
}
