#include "checks/all.hpp"

namespace cuguard::detail {

template <class Check>
check* instance_of();  // See instance.hpp.

struct listed_check {
  check* (*instance)();
  bool needs_tracking;
};

// A check may rely on what those before it have done.
constexpr listed_check listed_checks[] = {
    {instance_of<class liveness_check>, true},      // Views of freed memory.
    {instance_of<class unwritten_check>, true},     // Reads of what nothing wrote.
    {instance_of<class all_written_check>, true},   // Ends that one, for a buffer that kernels have filled.
    {instance_of<class stream_order_check>, true},  // Uses on two streams that nothing orders.
    {instance_of<class unwritten_download_check>, true},  // Downloads of what nothing wrote.
    {instance_of<class aliasing_check>, false},           // One range in two `restrict_ptr` parameters.
};

const std::vector<check*>& all_checks() {
  static const auto& checks = *[] {
    auto* const made = new std::vector<check*>;
    for (const listed_check& listed : listed_checks) {
      if (tracking_is_on() || !listed.needs_tracking) made->push_back(listed.instance());
    }
    return made;
  }();
  return checks;
}

}  // namespace cuguard::detail
