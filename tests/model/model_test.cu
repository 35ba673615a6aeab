// Random programs against an oracle. MODEL_PROGRAMS sets how many of each kind run; a failure names its seed.
#include "program.cuh"
#include "support/gate.cuh"

#include <cstdlib>

namespace {

using namespace model;

unsigned program_count() {
  const char* const setting = std::getenv("MODEL_PROGRAMS");
  return setting != nullptr ? static_cast<unsigned>(std::stoul(setting)) : 300;
}

class Model : public testing::Test {
 protected:
  // One blocking stream, which the others do not wait for either.
  const stream_set streams{stream(non_blocking), stream(non_blocking), stream()};
};

TEST_F(Model, CorrectProgramsGiveTheRightDataInSilence) {
  for (unsigned seed = 0; seed < program_count() && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    program p(seed, streams);
    for (int i = 0; i < 30; ++i) p.step();
    p.verify_all();
    synchronize();
  }
}

#if CUGUARD_CHECKS
constexpr errc mistakes[] = {errc::out_of_bounds, errc::stale_view,    errc::uninitialized, errc::unordered,
                             errc::unallocated,   errc::size_mismatch, errc::overlap};

/// Makes one mistake of that kind with the program's buffers, and waits.
void plant(errc kind, program& p) {
  program::buffer& a = p.any_buffer();
  program::buffer& b = p.other_than(a);
  const std::size_t s = p.below(stream_count);
  const stream& on = p.stream_at(s);
  const std::size_t n = 1 + p.below(std::min(a.memory.size(), b.memory.size()));
  const range in = p.any_range(a, n);
  const range out = p.any_range(b, n);
  p.write(a, in, s);
  p.order(b, out, s, true);
  const device_span<unsigned> from = a.view(in);
  const device_span<unsigned> to = b.view(out);

  switch (kind) {
    case errc::out_of_bounds: p.run_add(to, from, 1, n + 1, s); break;
    case errc::stale_view: {
      program::buffer& victim = p.below(2) == 0 ? a : b;
      const std::optional<std::size_t> freed_on = victim.pool_stream;
      p.below(2) == 0 ? p.allocate(victim) : p.resize(victim);
      if (freed_on) p.stream_at(*freed_on).synchronize();
      p.below(4) == 0 ? copy_async(to, from, on) : p.run_add(to, from, 1, n, s);
      break;
    }
    case errc::uninitialized: {
      const auto& values = a.expected.values;
      const auto unwritten = [&] { return std::find(values.begin(), values.end(), std::nullopt); };
      if (a.expected.exposed || unwritten() == values.end()) p.allocate(a);
      const range hole{static_cast<std::size_t>(unwritten() - values.begin()), 1};
      p.order(a, hole, s, false);
      p.run_add(to, a.view(hole), 1, 1, s);
      break;
    }
    case errc::unordered: {
      const std::size_t other = (s + 1 + p.below(stream_count - 1)) % stream_count;
      p.order(b, out, other, true);
      host_buffer<unsigned> host(n);
      support::gate held;
      held.close(on);
      if (p.below(2) == 0) {
        download_async(host, from, on);
        host[p.below(n)] = 0;
      }
      copy_async(to, from, on);
      fill_async(to.last(1), 0, p.stream_at(other));
      p.stream_at(other).synchronize();
      break;
    }
    case errc::unallocated: p.run_add(to, nullptr, 1, n, s); break;
    case errc::size_mismatch: copy_async(to.first(n - 1), from, on); break;
    default: copy_async(from, from, on);
  }
  if (p.below(2) == 0) return on.synchronize();
  throw_on_error(cudaStreamSynchronize(on.get()));
  throw_if_faulted();
}

TEST_F(Model, APlantedMistakeGivesItsKind) {
  for (unsigned seed = 0; seed < program_count() && !HasFailure(); ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    program p(~seed, streams);
    for (std::size_t steps = p.below(30); steps > 0; --steps) p.step();
    const errc kind = mistakes[seed % std::size(mistakes)];
    const error e = support::caught([&] { plant(kind, p); });
    EXPECT_EQ(e.kind(), kind) << e.what();
    synchronize();
  }
}
#endif

}  // namespace
