// What cuguard's calls cost on the host, each beside its raw twin.
#include "suites.hpp"

#include <benchmark/benchmark.h>

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  add_allocations();
  add_copies();
  add_fills();
  add_first_launches();
  add_growth();
  add_iterators();
  add_launches();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::ClearRegisteredBenchmarks();  // They own device memory, which must go before `main` ends.
  benchmark::Shutdown();
}
