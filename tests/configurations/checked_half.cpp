#include "halves.hpp"

int main() {
  cuguard::device_buffer<int> data(1);
#ifdef PASS_A_VIEW
  return static_cast<int>(size_of(data));
#else
  return tag_of({0, data});
#endif
}
