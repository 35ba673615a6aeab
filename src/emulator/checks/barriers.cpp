#include "checks/barriers.hpp"

namespace cuguard::detail::emulator {

void barrier_check::report(const launch_facts& launch) const {
  for (const auto& [sites, waiting] : pairs_) {
    const auto& [first, other] = waiting;
    const user_lines lines = launch.lines_of(first);
    if (lines.text() == launch.lines_of(other).text()) continue;  // The compiler has made two copies of one.
    deliver({mistake::divergent_barrier,
             false,
             "divergent barrier: the threads of a block wait at different barriers",
             {{"one", launch.where(first)}, {"another", launch.where(other)}, {"launched", launch.summary()}},
             "every thread of the block must reach the same __syncthreads()"},
            lines.innermost());
  }
}

}  // namespace cuguard::detail::emulator
