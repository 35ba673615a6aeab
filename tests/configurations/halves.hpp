#pragma once

#include <cuguard/cuguard.hpp>

struct holder {
  int tag = 7;
  cuguard::device_span<int> view;
};

std::size_t size_of(cuguard::device_span<int> view);
int tag_of(const holder& h);
