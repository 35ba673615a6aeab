#include <cuguard/stream.hpp>

const char* cpp_mode() { return CUGUARD_CHECKS ? "checked" : "release"; }
