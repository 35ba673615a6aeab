// Random kernels against the race check. RACE_MODEL_PROGRAMS sets how many of each kind run, and
// RACE_MODEL_FIRST_SEED where they start. A failure names its seed and lists its program.
#include <gtest/gtest.h>

#include <cstdlib>
#include <optional>

#include "generator.hpp"
#include "interpreter.cuh"
#include "oracle.hpp"

namespace {

using namespace race_model;

unsigned setting(const char* name, unsigned otherwise) {
  const char* const value = std::getenv(name);
  return value != nullptr ? static_cast<unsigned>(std::stoul(value)) : otherwise;
}

/// Takes away the ordering at that step, or a part of it.
program weakened(program p, unsigned at, generator& dice) {
  step& s = p.steps[at];
  const bool is_warp_function = s.what == action::warp_sync || s.what == action::shuffle;
  if (s.what == action::released_flag && dice.below(2) == 0) {
    s.what = action::relaxed_flag;
  } else if (is_warp_function && dice.below(2) == 0) {
    s.threads.erase(s.threads.begin() + dice.below(s.threads.size()));
  } else {
    p.steps.erase(p.steps.begin() + at);
  }
  return p;
}

/// Nothing, if the tries meet only orderings that others make up for.
std::optional<program> without_a_necessary_ordering(const program& p, generator& dice) {
  for (int tries = 0; tries < 20; ++tries) {
    const unsigned at = dice.below(p.steps.size());
    if (is_access(p.steps[at].what)) continue;
    program candidate = weakened(p, at, dice);
    const verdict found = oracle::judge(candidate);
    if (found.has_race && !found.has_crowd) return candidate;
  }
  return std::nullopt;
}

struct twins {
  program correct;
  program racy;
};

twins twins_of(unsigned seed) {
  for (generator dice(seed, 2);;) {
    const program correct = dice.make();
    if (const auto racy = without_a_necessary_ordering(correct, dice)) return {correct, *racy};
  }
}

class RaceModel : public testing::Test {
 protected:
  void SetUp() override {
#if !CUGUARD_WATCHED
    GTEST_SKIP() << "this build does not check accesses";
#endif
    setenv("CUGUARD_WARNINGS", "error", 1);
  }

  void TearDown() override { unsetenv("CUGUARD_WARNINGS"); }

  template <class Check>
  static void for_each_seed(Check check) {
    const unsigned first = setting("RACE_MODEL_FIRST_SEED", 0);
    const unsigned count = setting("RACE_MODEL_PROGRAMS", 300);
    for (unsigned seed = first; seed < first + count; ++seed) {
      SCOPED_TRACE("seed " + std::to_string(seed));
      check(seed);
    }
  }
};

void expect_silence(const program& p) {
  ASSERT_FALSE(oracle::judge(p).has_race) << listing(p);
  const outcome result = run(p);
  EXPECT_TRUE(result.has_right_values) << listing(p);
  EXPECT_TRUE(result.reports.empty()) << result.reports[0].what() << '\n' << listing(p);
}

TEST_F(RaceModel, OrderedKernelsGiveTheRightDataInSilence) {
  for_each_seed([](unsigned seed) { expect_silence(twins_of(seed).correct); });
}

TEST_F(RaceModel, MoreReadersThanAreRememberedGiveNoFalseAlarm) {
  for_each_seed([](unsigned seed) { expect_silence(generator(seed, 3).make()); });
}

TEST_F(RaceModel, TakingAwayANecessaryOrderingGivesARace) {
  for_each_seed([](unsigned seed) {
    const twins made = twins_of(seed);
    const outcome result = run(made.racy);
    EXPECT_FALSE(result.reports.empty()) << listing(made.racy) << "was made from " << listing(made.correct);
    for (const cuguard::error& e : result.reports) EXPECT_EQ(e.kind(), cuguard::errc::data_race) << e.what();
  });
}

}  // namespace
