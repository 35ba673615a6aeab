// Times every workload in every variant of a program, on the same device memory.
//
// A `Memory` policy owns that memory. A variant says which views the kernel takes and how it is launched.
#pragma once

#include "workloads.cuh"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace kernels {

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

template <class Views>
struct variant {
  using views = Views;
  /// Whether each repetition writes to a new allocation.
  static constexpr bool fresh_output = false;
};

template <class Views>
struct with_pointers : variant<Views> {
  template <class Kernel, class... Buffers>
  static void launch(Kernel kernel, dim3 grid, dim3 block, int n, Buffers&... buffers) {
    kernel<<<grid, block>>>(buffers.data()..., n);
    check(cudaGetLastError());
  }
};

/// A copy that lasts until the next call. Reusing its pages saves most of the time of a verification.
template <class T>
const T* download(const T* device, std::size_t n) {
  static host_array<T> copy(elements);
  check(cudaMemcpy(copy.data(), device, n * sizeof(T), cudaMemcpyDeviceToHost));
  return copy.data();
}

class event {
 public:
  event() { check(cudaEventCreate(&handle_)); }
  event(const event&) = delete;
  event& operator=(const event&) = delete;
  ~event() { cudaEventDestroy(handle_); }

  void record() { check(cudaEventRecord(handle_)); }

  /// Both must have completed.
  double seconds_since(const event& start) const {
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start.handle_, handle_));
    return milliseconds / 1e3;
  }

 private:
  cudaEvent_t handle_ = nullptr;
};

template <class Memory>
class suite {
 public:
  explicit suite(int repetitions) : repetitions_(repetitions) {}

  /// Adds a kernel that only these variants have.
  template <class Workload, class... Variants, class... Names>
  suite& with(Names... names) {
    add<Workload, Variants...>(names...);
    return *this;
  }

  /// Runs `<kernel>/<name>` for each kernel and variant, with a kernel's variants next to each other.
  template <class... Variants, class... Names>
  int run(int argc, char** argv, Names... names) {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
    for_each_workload([&](auto workload) { this->add<decltype(workload), Variants...>(names...); });
    benchmark::RunSpecifiedBenchmarks();
    benchmark::ClearRegisteredBenchmarks();  // They own device memory, which must not outlive `main`.
    benchmark::Shutdown();
    return 0;
  }

 private:
  template <class T>
  using buffer = typename Memory::template buffer<T>;
  using device_inputs = inputs<Memory::template buffer>;

  template <class T>
  struct outputs {
    std::optional<buffer<T>> warm_up, timed;
  };

  /// One benchmark. Its first repetition is verified, and an error fails all that follow.
  template <class Workload, class Variant>
  class measurement {
    using element = typename Workload::element;

   public:
    measurement(suite& owner, std::shared_ptr<outputs<element>> shared)
        : suite_(owner), outputs_(std::move(shared)) {}

    void operator()(benchmark::State& state) {
      try {
        if (error_.empty()) repeat(state);
      } catch (const std::exception& error) {
        error_ = error.what();
      }
      if (!error_.empty()) state.SkipWithError(error_.c_str());
    }

   private:
    void repeat(benchmark::State& state) {
      std::optional<buffer<element>> fresh;
      buffer<element>& warm_up = prepare(outputs_->warm_up, true);
      buffer<element>& timed =
          Variant::fresh_output ? prepare(fresh, Workload::accumulates) : prepare(outputs_->timed, true);
      const device_inputs& in = suite_.uploaded();
      event start, stop;
      for ([[maybe_unused]] auto _ : state) {
        // The warm-up also keeps the device busy while the host queues the rest, so the events time no gap.
        launch(warm_up, in);
        start.record();
        launch(timed, in);
        stop.record();
        Memory::synchronize();
        state.SetIterationTime(stop.seconds_since(start));
      }
      count_resources(state, in);
      if (!std::exchange(verified_, true)) verify(timed);
    }

    static buffer<element>& prepare(std::optional<buffer<element>>& output, bool zeroed) {
      if (!output) output.emplace(Workload::output_size);
      if (zeroed) Memory::zero(*output);
      return *output;
    }

    static void launch(buffer<element>& output, const device_inputs& in) {
      Workload::template describe<typename Variant::views>(
          in, [&](auto kernel, dim3 grid, dim3 block, int n, const auto&... arrays) {
            Variant::launch(kernel, grid, block, n, output, arrays...);
          });
    }

    static void count_resources(benchmark::State& state, const device_inputs& in) {
      cudaFuncAttributes attributes{};
      Workload::template describe<typename Variant::views>(
          in, [&](auto kernel, const auto&...) { check(cudaFuncGetAttributes(&attributes, kernel)); });
      state.counters["registers"] = attributes.numRegs;
      state.counters["max_threads"] = attributes.maxThreadsPerBlock;
    }

    static void verify(const buffer<element>& output) {
      if (!Workload::verify(download(output.data(), output.size())))
        throw std::runtime_error("the result differs from the CPU's");
    }

    suite& suite_;
    std::shared_ptr<outputs<element>> outputs_;
    bool verified_ = false;
    std::string error_;
  };

  template <class Workload, class... Variants, class... Names>
  void add(Names... names) {
    const auto shared = std::make_shared<outputs<typename Workload::element>>();
    (schedule(std::string(Workload::name) + "/" + names, measurement<Workload, Variants>(*this, shared)),
     ...);
  }

  void schedule(const std::string& name, const std::function<void(benchmark::State&)>& repetition) const {
    using times = std::vector<double>;
    benchmark::RegisterBenchmark(name.c_str(), repetition)
        ->UseManualTime()
        ->Unit(benchmark::kMicrosecond)
        ->Iterations(1)
        ->Repetitions(repetitions_)
        ->ComputeStatistics("min", [](const times& t) { return *std::min_element(t.begin(), t.end()); })
        ->ComputeStatistics("max", [](const times& t) { return *std::max_element(t.begin(), t.end()); });
  }

  const device_inputs& uploaded() {
    if (!inputs_) {
      const auto& host = host_inputs();
      inputs_ = device_inputs{Memory::upload(host.first),       Memory::upload(host.second),
                              Memory::upload(host.keys),        Memory::upload(host.row_starts),
                              Memory::upload(host.columns),     Memory::upload(host.dense_vector),
                              Memory::upload(host.left_matrix), Memory::upload(host.right_matrix)};
    }
    return *inputs_;
  }

  int repetitions_;
  std::optional<device_inputs> inputs_;
};

}  // namespace kernels
