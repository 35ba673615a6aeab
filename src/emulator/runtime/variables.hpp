// `__device__`, `__constant__` and `__managed__` variables. The caller holds the machine's lock.
//
// Each is an ordinary static, and that is device 0's copy. Kernels can only name the static, so another
// device's copy moves into it while a kernel of that device runs.
#pragma once

#include <memory>
#include <vector>

#include "device/spin_watch.hpp"
#include "runtime/memory.hpp"

namespace cuguard::detail::emulator {

struct variable;

/// A device's copy of the variable at `symbol`, which counts as device memory from now on.
/// Fails the call if there is no such variable.
const allocation& find_variable(memory_table& memory, const void* symbol, int device);

/// Whether the variable was declared `const`, so that kernels may have its value compiled in.
bool is_constant_variable(const void* symbol);

/// Lists the managed variables that are new since the last call, since the host uses those without asking.
void list_managed_variables(memory_table& memory);

/// All copies of all variables.
std::vector<memory_range> list_variables();

/// Gives a device's copies their initial values.
void reset_variables(int device);

/// While this lives, the statics hold one device's values.
class variables_in_place {
 public:
  explicit variables_in_place(int device);
  variables_in_place(const variables_in_place&) = delete;
  variables_in_place& operator=(const variables_in_place&) = delete;
  ~variables_in_place();

 private:
  struct loan {
    std::shared_ptr<variable> borrowed;
    std::byte* copy;
    std::vector<std::byte> copy_before;
    std::vector<std::byte> static_before;
  };

  std::vector<loan> loans_;
};

}  // namespace cuguard::detail::emulator
