// Exits with 3 if the library is warned of a race.
#include <cuguard/stream.hpp>

void race();

int main() {
  static bool warned = false;
  cuguard::set_warning_handler(
      [](const cuguard::error& w) { warned |= w.kind() == cuguard::errc::data_race; });
  cuguard::synchronize();
  race();
  cuguard::synchronize();
  return warned ? 3 : 0;
}
