// Feeds the rewriter damaged programs and random bytes, under AddressSanitizer and
// UndefinedBehaviorSanitizer. REWRITER_FUZZ_INPUTS sets how many of each.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <random>
#include <sstream>
#include <vector>

#include "rewriting.hpp"

namespace {

using cuguard::detail::emulator::source;
using cuguard::detail::emulator::token;
using cuguard::detail::emulator::tokenize;

unsigned number_of_inputs() {
  const char* const wanted = std::getenv("REWRITER_FUZZ_INPUTS");
  return wanted ? static_cast<unsigned>(std::stoul(wanted)) : 150;
}

// The words and punctuation that some pass looks for, with brackets in pairs so that the passes get to run.
std::vector<std::string> fragments() {
  std::istringstream list(preprocessed(
      "__global__ __host__ __shared__ __device__ __managed__ __launch_bounds__ __cuguard_device__ <<< >>> "
      ">>>() "
      "< > <> () [] {} [[]] (*) (&) (;;) , ; : :: = . -> ... * & template template<> operator struct union "
      "enum "
      "extern \"C\" static typedef typename decltype alignas __attribute__ requires namespace const volatile "
      "int void a a[0] a[0]=a[1]; volatile*a; int(a)[1]; while while(a) for for(;;) do if else return asm "
      "asm(\";\") try tex2D 1 switch(a){} case default: int*a=1; __inline__ __attribute__((always_inline))"));
  return {std::istream_iterator<std::string>(list), {}};
}

// What must hold whatever the text is.
void check_rewrite(const std::string& input) {
  SCOPED_TRACE(input);
  // Without a terminator, so that a read beyond the end is caught.
  const std::vector<char> bytes(input.begin(), input.end());
  const std::string_view text(bytes.data(), bytes.size());

  const source code(text);
  ASSERT_EQ(code.edited(), input);
  bool has_token_over_lines = false;
  for (std::size_t i = 0; i < code.size(); ++i) {
    const std::string_view written = code[i].written;
    ASSERT_TRUE(!written.empty() && written.end() <= text.end());
    ASSERT_TRUE(i == 0 || code[i - 1].written.end() <= written.begin());
    ASSERT_TRUE(code.closer(i) == i || code.opener(code.closer(i)) == i);
    has_token_over_lines = has_token_over_lines || written.find('\n') != std::string_view::npos;
  }

  for (const bool is_watched : {false, true}) {
    const rewritten result = rewrite_text(text, is_watched);
    if (!result.errors.empty()) {
      ASSERT_NE(result.errors.find(": error: cuguard emulator: "), std::string::npos);
    } else if (!has_token_over_lines) {
      ASSERT_EQ(std::count(result.text.begin(), result.text.end(), '\n'),
                std::count(text.begin(), text.end(), '\n'));
    }
  }
}

TEST(Fuzz, DamagedProgramsKeepTheirLinesOrAreRejected) {
  const std::vector<std::string> extras = fragments();
  for (unsigned seed = 0; seed < number_of_inputs() && !HasFailure(); ++seed) {
    std::mt19937 random(seed);
    const std::string program = preprocessed(generate_program(seed, 1));
    const std::size_t rarity = 8 + random() % 200;
    const bool spares_brackets = seed % 8 != 0;
    std::string damaged;
    for (const token& t : tokenize(program)) {
      if (random() % rarity == 0) damaged += extras[random() % extras.size()] + " ";
      const bool is_spared = spares_brackets && (t.opens() || t.closes());
      if (is_spared || random() % rarity != 0) damaged.append(t.written).append(t.is(";") ? "\n" : " ");
    }
    check_rewrite(damaged);
  }
}

TEST(Fuzz, RandomTokensKeepTheirLinesOrAreRejected) {
  const std::vector<std::string> words = fragments();
  for (unsigned seed = 0; seed < number_of_inputs() * 20 && !HasFailure(); ++seed) {
    std::mt19937 random(seed);
    std::string text;
    for (std::size_t n = random() % 24; n > 0; --n) {
      // Put at any place between words, so that they also land inside brackets.
      const std::size_t place = text.find_first_of(" \n)]}", random() % (text.size() + 1));
      text.insert(std::min(place, text.size()),
                  " " + words[random() % words.size()] + (n % 4 == 0 ? "\n" : " "));
    }
    check_rewrite(text);
  }
}

TEST(Fuzz, RandomBytesAreTokenizedWithinBounds) {
  using namespace std::string_view_literals;
  constexpr std::string_view alphabet = "\"\"''\\\\R(Ru8)/*/#  \n\n\r<<>>:%.0139e+_[]{}\0\x80\xff"sv;
  for (unsigned seed = 0; seed < number_of_inputs() * 20 && !HasFailure(); ++seed) {
    std::mt19937 random(seed);
    std::string text(random() % 32, ' ');
    for (char& c : text) c = alphabet[random() % alphabet.size()];
    check_rewrite(text);
  }
}

// A recursive or backtracking reader would run out of stack here, or never end.
TEST(Fuzz, DeepNestingIsRead) {
  constexpr std::size_t depth = 20'000;
  std::string comparisons = "template <int> int a; bool b = a";
  for (std::size_t i = 0; i < depth; ++i) comparisons += " < a";
  EXPECT_EQ(rewrite_text(comparisons + ";", true).errors, "");
  const std::string nested = std::string(depth, '(') + "1" + std::string(depth, ')');
  EXPECT_EQ(rewrite_text(preprocessed("__global__ void k(int a = " + nested + ") {}"), true).errors, "");
}

}  // namespace
