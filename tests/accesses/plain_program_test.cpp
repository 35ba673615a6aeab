// What a program that does not include cuguard prints, and how it exits, for each way of building it.
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <vector>

#include "accesses/marks.hpp"

namespace accesses {
namespace {

struct outcome {
  int status;
  std::string output;
};

enum class ends { well, badly };

testing::AssertionResult prints(const outcome& ran, ends expected, const std::vector<std::string>& phrases) {
  if ((ran.status == 0) != (expected == ends::well))
    return testing::AssertionFailure() << "status " << ran.status << " after:\n" << ran.output;
  for (const std::string& phrase : phrases) {
    if (ran.output.find(phrase) == std::string::npos)
      return testing::AssertionFailure() << "no \"" << phrase << "\" in:\n" << ran.output;
  }
  return testing::AssertionSuccess();
}

std::string place(const char* mark) { return marked_in(PLAIN_SOURCE, mark); }

// CMakeLists.txt lists in PLAIN_BUILDS those that can be made here.
struct build {
  std::string name;
};

// CTest ends a test's name with this.
void PrintTo(const build& each, std::ostream* out) { *out << each.name; }

class PlainProgram : public testing::TestWithParam<build> {
 protected:
  void SetUp() override {
    if ((" " PLAIN_BUILDS " " + std::string()).find(' ' + GetParam().name + ' ') == std::string::npos)
      GTEST_SKIP() << "no such compiler, or this build does not check the accesses of kernels";
  }

  // `setting` is like `NAME=value`.
  static outcome run(const std::string& mistake, std::string setting = "") {
    const std::string program = PLAIN_DIRECTORY "/accesses_plain_" + GetParam().name;
    int ends[2] = {};
    if (pipe(ends) != 0) throw std::runtime_error("cannot run " + program);
    const pid_t child = fork();
    if (child == 0) {
      const rlimit no_core_file{};
      setrlimit(RLIMIT_CORE, &no_core_file);
      dup2(ends[1], STDOUT_FILENO);
      dup2(ends[1], STDERR_FILENO);
      unsetenv("CUGUARD_WARNINGS");
      unsetenv("CUGUARD_EMULATOR_CHECKS");
      if (!setting.empty()) putenv(setting.data());
      execl(program.c_str(), program.c_str(), mistake.c_str(), nullptr);
      _exit(EXIT_FAILURE);
    }
    close(ends[1]);
    outcome ran{};
    for (char c = 0; read(ends[0], &c, 1) == 1;) ran.output += c;
    close(ends[0]);
    waitpid(child, &ran.status, 0);
    return ran;
  }

  static void expect_only_the_result(const outcome& ran) {
    EXPECT_EQ(ran.status, 0);
    EXPECT_EQ(ran.output, "result 3\n");
  }
};

TEST_P(PlainProgram, ARightOnePrintsNothingMore) {
  expect_only_the_result(run("none"));
  expect_only_the_result(run("none", "CUGUARD_WARNINGS=error"));
}

TEST_P(PlainProgram, AFaultIsPrintedAndFailsTheRun) {
  EXPECT_TRUE(prints(run("overrun"), ends::badly,
                     {"cuguard: out of bounds: write of 4 bytes at offset 256 of an allocation of 256 bytes",
                      label("at") + place("put") + ", called from " + place("call") +
                          ", block (0,0,0), thread (64,0,0); 2 threads failed, at offsets 256 to 260",
                      label("launched") + place("launch") + ", kernel fill, 1 block of 66 threads, device 0",
                      label("allocated") + place("malloc") + "\n", "result 3"}));
}

TEST_P(PlainProgram, AFaultFailsARunThatNeverWaits) {
  EXPECT_TRUE(
      prints(run("never_waits"), ends::badly, {"cuguard: out of bounds", label("at") + place("put")}));
}

TEST_P(PlainProgram, ArraysAreNamed) {
  EXPECT_TRUE(prints(run("shared"), ends::badly,
                     {"offset 256 of the shared array \"tile\"", label("at") + place("tile")}));
  EXPECT_TRUE(
      prints(run("local"), ends::badly, {"element 3 of the array \"digits\"", label("at") + place("local")}));
}

TEST_P(PlainProgram, NullAndFreedPointersAreFaults) {
  EXPECT_TRUE(prints(run("null"), ends::badly, {"cuguard: null pointer", label("at") + place("put")}));
  EXPECT_TRUE(
      prints(run("freed"), ends::badly,
             {"cuguard: use after free", label("at") + place("put"), label("freed") + place("free")}));
}

TEST_P(PlainProgram, HostCodeThatTouchesDeviceMemoryIsStoppedAtItsLine) {
  EXPECT_TRUE(prints(run("host"), ends::badly,
                     {"host code touched device memory", label("at") + place("host"),
                      label("allocated") + place("malloc")}));
}

TEST_P(PlainProgram, WarningsArePrintedAndDoNotFailTheRun) {
  EXPECT_TRUE(prints(run("race"), ends::well,
                     {"cuguard: warning: data race", "byte 0 of the shared array \"tile\"",
                      label("write") + place("tile"), label("read") + place("neighbour")}));
  EXPECT_TRUE(prints(run("barrier"), ends::well,
                     {"cuguard: warning: divergent barrier", place("low"), place("high")}));
  EXPECT_TRUE(
      prints(run("unwritten"), ends::well, {"cuguard: warning: uninitialized", label("at") + place("add")}));
  EXPECT_TRUE(prints(run("shift"), ends::well,
                     {"cuguard: warning: wide shift", "shifted by 32", label("at") + place("shift")}));
}

TEST_P(PlainProgram, WarningsCanBeErrors) {
  EXPECT_TRUE(prints(run("race", "CUGUARD_WARNINGS=error"), ends::badly, {"cuguard: data race"}));
}

TEST_P(PlainProgram, WarningsCanBeOffWhileFaultsStay) {
  expect_only_the_result(run("race", "CUGUARD_WARNINGS=off"));
  EXPECT_TRUE(prints(run("overrun", "CUGUARD_WARNINGS=off"), ends::badly, {"cuguard: out of bounds"}));
}

TEST_P(PlainProgram, TheChecksCanBeOffForARun) {
  for (const char* mistake : {"race", "barrier", "unwritten", "shift", "local"}) {
    SCOPED_TRACE(mistake);
    expect_only_the_result(run(mistake, "CUGUARD_EMULATOR_CHECKS=off"));
  }
}

INSTANTIATE_TEST_SUITE_P(Built, PlainProgram,
                         testing::Values(build{"O0"}, build{"O3"}, build{"clang_O0"}, build{"clang_O3"}));

}  // namespace
}  // namespace accesses
