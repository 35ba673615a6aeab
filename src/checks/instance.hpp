// A check's file instantiates this, so that all.cpp needs nothing but the name of its class.
#pragma once

#include "checks/check.hpp"
#include "cuda/forever.hpp"

namespace cuguard::detail {

template <class Check>
check* instance_of() {
  return &forever<Check>();
}

}  // namespace cuguard::detail
