#include "runtime/kernel_run.hpp"

#include "checks/launch_watch.hpp"
#include "checks/transfers.hpp"
#include "runtime/faults.hpp"
#include "runtime/variables.hpp"

namespace cuguard::detail::emulator {
namespace {

class kernel_run {
 public:
  kernel_run(const memory_table& memory, const kernel_call& call, int device, const work_origin* origin)
      : grid_(call), device_(device) {
    if (!origin) return;
    if (!call.is_watched()) {
      region_table::instance().count_all_as_written();
      return;
    }
    const auto is_reserved = [&memory](const void* address) {
      return memory.is_in_sparse_arena(address) || memory.device_memory().contains(address);
    };
    watch_ = std::make_unique<launch_watch>(call, device, origin->queued,
                                            machine_memory{list_variables, is_reserved});
  }

  cudaError_t take_turn() {
    const variables_in_place variables(device_);
    if (!watch_) return run_with_device_memory(grid_);
    watch_->begin_turn();
    const cudaError_t status = run_with_device_memory(grid_);
    watch_->end_turn();
    return status == cudaErrorNotReady ? status : std::exchange(watch_, nullptr)->finish(status);
  }

 private:
  grid grid_;
  int device_;
  std::unique_ptr<launch_watch> watch_;
};

}  // namespace

operation kernel_operation(memory_table& memory, std::shared_ptr<const kernel_call> call, int device) {
  operation result;
  result.origin = origin_of_work("a kernel");
  result.work = [&memory, call = std::move(call), device, origin = result.origin,
                 run = std::shared_ptr<kernel_run>()]() mutable {
    if (!run) run = std::make_shared<kernel_run>(memory, *call, device, origin.get());
    return run->take_turn();
  };
  return result;
}

}  // namespace cuguard::detail::emulator
