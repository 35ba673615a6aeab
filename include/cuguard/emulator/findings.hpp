// All that the emulator and the library say to each other.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace cuguard::detail::emulator {

enum class mistake {
  out_of_bounds,
  use_after_free,
  null_pointer,
  host_pointer,
  misaligned,
  wide_shift,
  data_race,
  divergent_barrier,
  uninitialized,
  unordered
};

/// What the emulator's checks found.
struct finding {
  struct line {
    const char* label;
    std::string text;
  };

  mistake kind;
  bool is_fault;
  /// Such as "out of bounds: write of 4 bytes at ...".
  std::string headline;
  std::vector<line> lines = {};
  std::string hint = {};
  /// The user's line that it is about.
  std::string file = {};
  int line_number = 0;
  /// For an access outside its memory: where, and how much there was.
  std::ptrdiff_t index = 0;
  std::size_t extent = 0;
};

/// On whose behalf a thread calls the runtime. Calls nest, and the later in this list wins.
enum class author {
  program,
  /// The library, which checks its transfers itself.
  library,
  /// The library, for its own ends.
  bookkeeping,
  /// The library, to fill fresh memory, which stays unwritten.
  poison
};

struct caller {
  author by = author::program;
  /// The user's line, if it is known without a look at the stack.
  const char* file = nullptr;
  int line = 0;
};

}  // namespace cuguard::detail::emulator

// Weak, since the library also runs without the emulator. None of these is a call of the runtime.
extern "C" {
[[gnu::weak]] bool cuguard_emulator_has_started();
/// Labels an allocation for reports.
[[gnu::weak]] void cuguard_emulator_name_allocation(const void* address, const char* description);
/// That of the calling thread.
[[gnu::weak]] cuguard::detail::emulator::caller* cuguard_emulator_caller();
/// From now on findings are kept for `cuguard_emulator_take_findings`, and not printed.
[[gnu::weak]] void cuguard_emulator_keep_findings();
[[gnu::weak]] bool cuguard_emulator_has_findings();
[[gnu::weak]] void cuguard_emulator_take_findings(std::vector<cuguard::detail::emulator::finding>& taken);
}
