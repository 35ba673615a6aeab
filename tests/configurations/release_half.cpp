#include "halves.hpp"

std::size_t size_of(cuguard::device_span<int> view) { return view.size(); }
int tag_of(const holder& h) { return h.tag; }
