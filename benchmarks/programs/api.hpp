// Short names for the types that an `Api` chooses. See raw_cuda.cuh and with_cuguard.cuh.
#pragma once

namespace programs {

/// An array that a kernel only indexes.
template <class Api, class T>
using span = typename Api::template span<T>;

/// An array from which a kernel derives other pointers.
template <class Api, class T>
using pointer = typename Api::template pointer<T>;

template <class Api, class T>
using buffer = typename Api::template buffer<T>;

}  // namespace programs
