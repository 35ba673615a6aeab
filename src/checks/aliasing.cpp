// Warns when two `restrict_ptr` parameters share elements. The kernel may keep to different parts of the two,
// so that is only likely a mistake.
#include "checks/instance.hpp"
#include "report/messages.hpp"
#include "report/warnings.hpp"

namespace cuguard::detail {

class aliasing_check final : public check {
  void before_use(work& w) override {
    for (auto b = w.uses.begin(); b != w.uses.end(); ++b) {
      for (auto a = w.uses.begin(); b->restricted_argument != 0 && a != b; ++a) {
        if (a->restricted_argument == 0 || !(a->writes || b->writes) ||
            !overlap(a->range, a->element_bytes, b->range, b->element_bytes))
          continue;
        warn(report_aliased_restrict(a->restricted_argument, b->restricted_argument, *w.launch,
                                     find_buffer(a->range.id)),
             w.call.at);
      }
    }
  }
};

template check* instance_of<aliasing_check>();

}  // namespace cuguard::detail
