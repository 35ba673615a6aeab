// The build defines PROJECT_VERSION from the version in CMakeLists.txt.
#include <cuguard/cuguard.hpp>

#if defined(PROJECT_VERSION) && CUGUARD_VERSION != PROJECT_VERSION
#error "include/cuguard/version.hpp and CMakeLists.txt give different versions"
#endif
