#include "checks/all.hpp"

namespace cuguard::detail {

template <class Check>
check* instance_of();  // See instance.hpp.

// A check may rely on what those before it have done.
constexpr check* (*listed_checks[])() = {
    instance_of<class liveness_check>,            // Views of freed memory.
    instance_of<class unwritten_check>,           // Reads of what nothing wrote.
    instance_of<class stream_order_check>,        // Uses on two streams that nothing orders.
    instance_of<class unwritten_download_check>,  // Downloads of what nothing wrote.
    instance_of<class aliasing_check>,            // One range in two `restrict_ptr` parameters.
};

const std::vector<check*>& all_checks() {
  static const auto& checks = *[] {
    auto* const made = new std::vector<check*>;
    for (const auto instance : listed_checks) made->push_back(instance());
    return made;
  }();
  return checks;
}

}  // namespace cuguard::detail
