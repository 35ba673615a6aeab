// Stands in for the toolkit's header, which <cub/cub.cuh> includes, and which needs textures.
#pragma once
#pragma GCC system_header

#include <cstddef>
#include <cub/config.cuh>

CUB_NAMESPACE_BEGIN

template <class T, class Offset = std::ptrdiff_t>
class TexObjInputIterator {
  static_assert(sizeof(T) == 0, "cuguard emulator: textures and surfaces are not supported");
};

CUB_NAMESPACE_END
