// From a request to the commands that carry it out.
#pragma once

#include "nvcc/files.hpp"
#include "nvcc/installation.hpp"
#include "nvcc/request.hpp"

namespace cuguard::detail::emulator::nvcc {

struct plan {
  std::vector<command_line> commands;
  /// The program, library or object that the last command makes from all inputs, if any.
  std::string product;
};

/// Runs nothing. The commands need `temporaries` to stay alive.
plan make_plan(const request& wanted, const installation& parts, temporary_files& temporaries);

}  // namespace cuguard::detail::emulator::nvcc
