#pragma once

#include <cuguard/cuguard.hpp>

#include <cstdint>

/// Queues `out[i][j] = table[rows[i]][j] * scale[i][j]`. The caller's row numbers are trusted, as they often
/// are: a checked build is what finds a bad one.
template <class T>
void lookup(cuguard::strided_span<T, 2> out, cuguard::strided_span<const T, 2> table,
            cuguard::strided_span<const std::int64_t> rows, cuguard::strided_span<const T, 2> scale,
            cuguard::stream_ref on);
