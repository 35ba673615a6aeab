// The emulator finds nvcc's kernels as a program starts. These find them earlier, and can name the file.
#pragma once

#include <filesystem>

#include "nvcc/request.hpp"

namespace cuguard::detail::emulator::nvcc {

/// Throws if the file is an object with kernels from nvcc.
void refuse_nvcc_object(const std::filesystem::path& file);

/// Throws if a static library has nvcc's relocatable device code. Call it once a link has failed, which that
/// code makes it do: a link that succeeds took no such member.
void blame_nvcc_archives(const request& wanted);

}  // namespace cuguard::detail::emulator::nvcc
