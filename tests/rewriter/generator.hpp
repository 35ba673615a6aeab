#pragma once

#include <string>

/// A CUDA program with that many kernels, each declared and launched in its own odd but legal way. It exits
/// with 0 if all compute what they should, and otherwise names those that do not.
std::string generate_program(unsigned seed, unsigned kernels);

/// The text with each `placeholder` replaced.
std::string fill(std::string_view text, std::string_view placeholder, std::string_view replacement);
