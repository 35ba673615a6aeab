// A random correct program, which runs as it is made up.
#pragma once

#include "oracle.hpp"
#include "support/arena.hpp"
#include "support/expect.hpp"
#include "support/graph.hpp"

#include <cstring>
#include <list>
#include <map>
#include <random>

namespace model {

using namespace cuguard;

struct operands {
  device_span<unsigned> to;
  device_span<const unsigned> from;
};

/// Views beside random bytes, among which lie those of other views.
struct cluttered {
  unsigned char before[80];
  operands views;
  union {
    device_span<unsigned> unused{};
    unsigned char after[96];
  };

  __host__ __device__ unsigned checksum() const {
    unsigned sum = 0;
    for (const unsigned char byte : before) sum = sum * 31 + byte;
    for (const unsigned char byte : after) sum = sum * 31 + byte;
    return sum;
  }
};

// Each adds `k` to `n` elements. An `n` beyond the views is a mistake.
static __global__ void add(device_span<unsigned> to, device_span<const unsigned> from, unsigned k,
                           unsigned n) {
  for (unsigned i = threadIdx.x; i < n; i += blockDim.x) to[i] = from[i] + k;
}
static __global__ void add_nested(operands o, unsigned k, unsigned n) {
  for (unsigned i = threadIdx.x; i < n; i += blockDim.x) o.to[i] = o.from[i] + k;
}
static __global__ void add_cluttered(cluttered c, unsigned k_less_checksum, unsigned n) {
  for (unsigned i = threadIdx.x; i < n; i += blockDim.x)
    c.views.to[i] = c.views.from[i] + k_less_checksum + c.checksum();
}
static __global__ void add_unported(unsigned* to, const unsigned* from, unsigned k, unsigned n) {
  for (unsigned i = threadIdx.x; i < n; i += blockDim.x) to[i] = from[i] + k;
}

using stream_set = std::array<stream, stream_count>;

class program {
 public:
  struct buffer {
    device_buffer<unsigned> memory;
    std::optional<std::size_t> pool_stream;
    bool keeps_capacity = false;
    contents expected;

    device_span<unsigned> view(const range& r) { return memory.subspan(r.offset, r.size); }
    range whole() const { return {0, memory.size()}; }
  };

  program(unsigned seed, const stream_set& streams) : random_(seed), streams_(streams) {
    for (buffer& b : buffers_) allocate(b);
  }
  program(const program&) = delete;
  program& operator=(const program&) = delete;
  ~program() {
    cudaDeviceSynchronize();
    for (const stream_check& check : checks_) EXPECT_TRUE(check.passed);
  }

  std::size_t below(std::size_t n) { return random_() % n; }
  buffer& any_buffer() { return buffers_[below(buffers_.size())]; }
  buffer& other_than(const buffer& b) {
    const auto index = static_cast<std::size_t>(&b - buffers_.data());
    return buffers_[(index + 1 + below(buffers_.size() - 1)) % buffers_.size()];
  }
  range any_range(const buffer& b, std::size_t size) { return {below(b.memory.size() - size + 1), size}; }
  const stream& stream_at(std::size_t s) const { return streams_[s]; }

  void step() {
    buffer& b = any_buffer();
    const range r = any_range(b, below(3) == 0 ? b.memory.size() : 1 + below(b.memory.size()));
    const std::size_t s = below(stream_count);
    const std::size_t choice = below(15);
    if (choice == 0) return allocate(b);
    if (choice == 1) return resize(b);
    if (choice >= 12) return grow(b);
    if (choice < 6 || !b.expected.is_written(r)) return write(b, r, s);
    if (choice < 10) return derive(b, r, s);
    verify(b, r, s);
  }

  /// Downloads every run of written elements.
  void verify_all() {
    for (buffer& b : buffers_) {
      const auto& values = b.expected.values;
      for (std::size_t begin = 0, end = 0; begin < values.size(); begin = end + 1) {
        for (end = begin; end < values.size() && values[end];) ++end;
        if (end > begin) verify(b, {begin, end - begin}, below(stream_count));
      }
    }
  }

  void allocate(buffer& b) {
    prepare_to_free(b);
    const std::size_t n = 1 + below(40);
    b.pool_stream = below(2) == 0 ? std::optional(below(stream_count)) : std::nullopt;
    if (!b.pool_stream) {
      b.memory = device_buffer<unsigned>(n);
    } else if (below(2) == 0) {
      b.memory = device_buffer<unsigned>(n, streams_[*b.pool_stream]);
    } else {
      b.memory = device_buffer<unsigned>(n, streams_[*b.pool_stream], resource_);
    }
    b.keeps_capacity = false;
    b.expected = {};
    b.expected.values.resize(n);
    if (b.pool_stream) did(b, b.whole(), *b.pool_stream, true);
  }

  /// Makes its old views stale.
  void resize(buffer& b) {
    prepare_to_free(b);
    const std::size_t n = 1 + below(40);
    if (b.keeps_capacity && n >= b.memory.size()) b.memory.reserve(b.memory.capacity() + 1);
    b.memory.resize(n);
    b.expected.values.resize(n);
    b.expected.uses.clear();
    if (b.pool_stream) did(b, b.whole(), *b.pool_stream, true);
  }

  /// Changes the size or the capacity, in ways that may keep the memory.
  void grow(buffer& b) {
    prepare_to_free(b);
    if (!b.pool_stream) throw_on_error(cudaDeviceSynchronize());
    auto& values = b.expected.values;
    const std::size_t n = 1 + below(40);
    const auto value = static_cast<unsigned>(random_());
    const std::size_t way = below(6);
    if (way == 0) {
      b.memory.reserve(n);
    } else if (way == 1) {
      b.memory.shrink_to_fit();
    } else if (way == 2) {
      b.memory.resize(n);
      values.resize(n);
    } else if (way == 3) {
      b.memory.resize(n, value);
      values.resize(n, value);
    } else if (way == 4 || values.size() == 40) {
      b.memory.clear();
      b.memory.append(std::vector<unsigned>(n, value));
      values.assign(n, value);
    } else {
      append_from(b, any_buffer());
    }
    b.keeps_capacity |= way == 0 || way >= 4;
    ASSERT_EQ(b.memory.size(), values.size());
    b.expected.uses.clear();
    if (b.pool_stream) did(b, b.whole(), *b.pool_stream, true);
  }

  void write(buffer& b, const range& r, std::size_t s) {
    order(b, r, s, true);
    const unsigned value =
        !uses_raw_pointers_ && below(4) == 0 ? detail::poison : static_cast<unsigned>(random_());
    const std::vector<unsigned> host(r.size, value);
    const stream& on = streams_[s];
    switch (below(uses_raw_pointers_ ? 5 : 4)) {
      case 0: fill(b.view(r), value, on); break;
      case 1: fill_async(b.view(r), value, on); break;
      case 2: upload(b.view(r), host, on); break;
      case 3: upload_async(b.view(r), host, on); break;
      default:
        throw_on_error(cudaMemcpyAsync(expose(b, r), host.data(), r.size * 4, cudaMemcpyDefault, on.get()));
    }
    std::fill_n(&b.expected.values[r.offset], r.size, value);
    did(b, r, s, true);
  }

  /// Makes stream `s` come after every use that conflicts with this one, each in a way of its own.
  void order(const buffer& b, const range& r, std::size_t s, bool writes) {
    for (const use& earlier : b.expected.uses) {
      if (order_.holds(earlier, s) || !(writes || earlier.writes) || !r.overlaps(earlier.where)) continue;
      const stream& other = streams_[earlier.stream];
      const event& finished = events_.at({earlier.stream, earlier.step});
      switch (below(8)) {
        case 0: other.synchronize(); break;
        case 1: throw_on_error(cudaStreamSynchronize(other.get())); break;
        case 2: throw_on_error(cudaDeviceSynchronize()); break;
        case 3: finished.synchronize(); break;
        case 4:
        case 5: streams_[s].wait(finished); break;
        default: throw_on_error(cudaStreamWaitEvent(streams_[s].get(), finished.get()));
      }
      order_.stream_waited_for(s, earlier);
    }
  }

  /// Runs a kernel on views, in one of the ways that there are.
  void run_add(device_span<unsigned> to, device_span<const unsigned> from, unsigned k, std::size_t size,
               std::size_t s) {
    const auto n = static_cast<unsigned>(size);
    switch (below(5)) {
      case 3: {
        const cluttered c = clutter({to, from});
        return launch(add_cluttered, {1, 8, 0, streams_[s]}, c, k - c.checksum(), n);
      }
      case 4: {
        const auto capture = [&] { launch(add, {1, 8, 0, streams_[s]}, to, from, k, n); };
        return graphs_.emplace_back(streams_[s], capture).replay(streams_[s]);
      }
      case 0: return launch(add, {1, 8, 0, streams_[s]}, to, from, k, n);
      case 1: return launch(add_nested, {1, 8, 0, streams_[s]}, {to, from}, k, n);
      default: add<<<1, 8, 0, streams_[s].get()>>>(to, from, k, n);
    }
  }

 private:
  cluttered clutter(const operands& views) {
    cluttered c{{}, views, {}};
    for (unsigned char& byte : c.after) byte = static_cast<unsigned char>(random_());
    for (unsigned char* bytes : {c.before, c.after}) {
      const device_span<unsigned> other = any_buffer().memory;
      std::memcpy(bytes + 8 * below(2), &other, 1 + below(sizeof other));
    }
    return c;
  }

  /// Has a host function compare what a download brings, and does not wait.
  void verify_in_stream(buffer& b, const range& r, std::size_t s) {
    stream_check& check = checks_.emplace_back();
    check.arrived = landings_[s].subspan(0, r.size);
    check.expected.assign(&b.expected.values[r.offset], &b.expected.values[r.offset] + r.size);
    download_async(check.arrived, b.view(r), streams_[s]);
    const cudaHostFn_t compare = [](void* p) {
      auto& own = *static_cast<stream_check*>(p);
      own.passed = std::equal(own.expected.begin(), own.expected.end(), own.arrived.begin());
    };
    throw_on_error(cudaLaunchHostFunc(streams_[s].get(), compare, &check));
    did(b, r, s, false);
  }

  /// The two may be one buffer.
  void append_from(buffer& b, buffer& source) {
    range r = any_range(source, 1 + below(std::min(source.memory.size(), 40 - b.memory.size())));
    if (!source.expected.is_written(r)) r.size = 0;
    if (b.pool_stream) order(source, r, *b.pool_stream, false);
    b.memory.append(source.view(r));
    if (b.pool_stream) did(source, r, *b.pool_stream, false);
    for (std::size_t i = 0; i < r.size; ++i)
      b.expected.values.push_back(source.expected.values[r.offset + i]);
  }

  void prepare_to_free(const buffer& b) {
    if (b.pool_stream) order(b, b.whole(), *b.pool_stream, true);
  }

  unsigned* expose(buffer& b, const range& r) {
    b.expected.exposed = true;
    return b.view(r).data();
  }

  void did(buffer& b, const range& r, std::size_t s, bool writes) {
    const int step = order_.next_step(s);
    b.expected.uses.push_back({s, step, r, writes});
    events_[{s, step}].record(streams_[s]);
  }

  /// Copies or computes a part of another buffer from a written range.
  void derive(buffer& source, range from, std::size_t s) {
    buffer& b = other_than(source);
    from.size = std::min(from.size, b.memory.size());
    const range to = any_range(b, from.size);
    order(source, from, s, false);
    order(b, to, s, true);
    const device_span<const unsigned> in = source.view(from);
    const stream& on = streams_[s];
    std::size_t way = below(7);
    if (!uses_raw_pointers_ && (way == 2 || way == 3)) way = 4;
    const auto k = static_cast<unsigned>(way < 3 ? 0 : below(2));
    switch (way) {
      case 0: copy(b.view(to), in, on); break;
      case 1: copy_async(b.view(to), in, on); break;
      case 2:
        throw_on_error(cudaMemcpyAsync(expose(b, to), in.data(), to.size * 4, cudaMemcpyDefault, on.get()));
        break;
      case 3:
        launch(add_unported, {1, 8, 0, on}, expose(b, to), in, k, static_cast<unsigned>(to.size));
        break;
      default: run_add(b.view(to), in, k, to.size, s);
    }
    for (std::size_t i = 0; i < to.size; ++i) {
      b.expected.values[to.offset + i] = source.expected.values[from.offset + i].value_or(0) + k;
    }
    did(source, from, s, false);
    did(b, to, s, true);
  }

  void verify(buffer& b, const range& r, std::size_t s) {
    order(b, r, s, false);
    if (below(8) == 0) return verify_in_stream(b, r, s);
    const host_span<unsigned> host = pinned_.subspan(0, r.size);
    if (below(2) == 0) {
      download(host, b.view(r), streams_[s]);
    } else {
      download_async(host, b.view(r), streams_[s]);
      throw_on_error(cudaStreamSynchronize(streams_[s].get()));
    }
    order_.host_waited_for(s);
    for (std::size_t i = 0; i < r.size; ++i) ASSERT_EQ(host[i], b.expected.values[r.offset + i]);
  }

  struct stream_check {
    host_span<unsigned> arrived;
    std::vector<std::optional<unsigned>> expected;
    bool passed = false;
  };

  std::mt19937 random_;
  // The poison is legal data, but through a raw pointer the library cannot tell it from none.
  const bool uses_raw_pointers_ = below(2) == 0;
  const stream_set& streams_;
  support::arena resource_{64 << 10};
  std::array<buffer, 4> buffers_;
  host_buffer<unsigned> pinned_{40};
  std::array<host_buffer<unsigned>, stream_count> landings_{
      host_buffer<unsigned>(40), host_buffer<unsigned>(40), host_buffer<unsigned>(40)};
  std::list<stream_check> checks_;
  std::list<support::graph> graphs_;
  happens_before order_;
  std::map<std::pair<std::size_t, int>, event> events_;
};

}  // namespace model
