// Runs the library's one kernel without a GPU, by interpreting the few kinds of instruction in its PTX.
#include "../../src/memory/repeat_kernel_ptx.hpp"

#include <gtest/gtest.h>

#include <cstdint>
#include <map>
#include <numeric>
#include <regex>

namespace {

using namespace cuguard::detail;
using words = std::vector<std::uint32_t>;
using registers = std::map<std::string, std::uint64_t>;

/// Such as {"@done", "ret"} or {"add.u64", "at", "at", "step"}.
using instruction = std::vector<std::string>;

std::vector<instruction> parse(const std::string& ptx) {
  std::vector<instruction> program;
  std::istringstream lines(ptx.substr(ptx.find('{') + 1));
  const std::regex token(R"([@%\w.]+)");
  for (std::string line; std::getline(lines, line);) {
    const instruction parsed(std::sregex_token_iterator(line.begin(), line.end(), token), {});
    if (!parsed.empty() && parsed[0] != ".reg") program.push_back(parsed);
  }
  return program;
}

/// Addresses are byte offsets into `memory`. One outside it throws.
void run_thread(const std::vector<instruction>& program, registers r, words& memory) {
  for (auto next = program.begin(); next != program.end();) {
    const instruction& i = *next++;
    const std::string& name = i[0];
    const auto is = [&](const char* start) { return name.rfind(start, 0) == 0; };
    const auto operand = [&](std::size_t n) {
      return std::isdigit(i[n][0]) != 0 ? std::stoull(i[n]) : r.at(i[n]);
    };
    const auto set = [&](std::uint64_t value) {
      const bool is_narrow = name.find("u32") != std::string::npos && name.find("wide") == std::string::npos;
      r[i[1]] = is_narrow ? static_cast<std::uint32_t>(value) : value;
    };
    if (i.size() == 1) continue;  // A label.
    if (i == instruction{"@done", "ret"}) {
      if (r.at("done") != 0) return;
    } else if (is("bra")) {
      next = std::find(program.begin(), program.end(), instruction{i[1]});
    } else if (is("ld.param") || is("mov") || is("cvta")) {
      set(operand(2));
    } else if (is("mad")) {
      set(operand(2) * operand(3) + operand(4));
    } else if (is("mul")) {
      set(operand(2) * operand(3));
    } else if (is("add")) {
      set(operand(2) + operand(3));
    } else if (is("rem")) {
      set(operand(2) % operand(3));
    } else if (is("setp.ge")) {
      set(operand(2) >= operand(3) ? 1 : 0);
    } else if (is("ld.global.nc.v4.u32")) {
      for (std::size_t k = 0; k < 4; ++k) r[i[1 + k]] = memory.at(operand(5) / 4 + k);
    } else {
      ASSERT_EQ(name, "st.global.v4.u32");
      for (std::size_t k = 0; k < 4; ++k)
        memory.at(operand(1) / 4 + k) = static_cast<std::uint32_t>(operand(2 + k));
    }
  }
}

TEST(RepeatKernel, RepeatsItsPeriodToTheEndAndNoFurther) {
  const std::vector<instruction> program = parse(repeat_kernel_ptx);
  for (const auto& [period, units] : {std::pair<std::size_t, std::size_t>{8, 128}, {24, 2501}, {40, 4099}}) {
    words memory(4 + 4 * units);
    std::iota(memory.data() + 4, memory.data() + 4 + 4 * period, 1);
    const std::size_t threads = repeat_threads(period, units);
    for (std::size_t t = 0; t < (threads + repeat_block - 1) / repeat_block * repeat_block; ++t) {
      run_thread(program,
                 {{"data", 16},
                  {"units", units},
                  {"period", period},
                  {"stride", threads},
                  {"%tid.x", t % repeat_block},
                  {"%ctaid.x", t / repeat_block},
                  {"%ntid.x", repeat_block}},
                 memory);
    }
    words expected(memory.size());
    for (std::size_t w = 4; w < expected.size(); ++w)
      expected[w] = static_cast<std::uint32_t>((w - 4) % (4 * period) + 1);
    EXPECT_EQ(memory, expected) << period << ", " << units;
  }
}

}  // namespace
