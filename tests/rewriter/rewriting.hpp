#pragma once

#include <string>
#include <utility>

#include "generator.hpp"
#include "rewriter/passes.hpp"

/// What the preprocessor makes of CUDA's qualifiers, in a file named `user.cu`.
inline std::string preprocessed(std::string cuda) {
  constexpr std::pair<std::string_view, std::string_view> macros[] = {
      {"__global__", "__cuguard_global__"},
      {"__host__", "__cuguard_host__"},
      {"__shared__", "__cuguard_shared__"},
      {"__launch_bounds__", "__cuguard_launch_bounds__"},
      {"__device__", "__attribute__((__cuguard_device__))"},
      {"__constant__", "__attribute__((__cuguard_device__))"},
      {"__managed__", "__attribute__((__cuguard_managed__))"},
      {"__align__(", "alignas("},
      {"__maxnreg__(32)", ""},
      {"__grid_constant__", ""}};
  for (const auto& [macro, expansion] : macros) cuda = fill(cuda, macro, expansion);
  return "# 1 \"user.cu\"\n" + cuda;
}

struct rewritten {
  std::string text;
  std::string errors;
  std::string warnings;
};

inline rewritten rewrite_text(std::string_view text, bool is_watched) {
  cuguard::detail::emulator::source code(text);
  rewrite(code, is_watched);
  return {code.edited(), code.errors(), code.warnings()};
}
