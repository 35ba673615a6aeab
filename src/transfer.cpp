#include "copy.hpp"
#include "faults.hpp"
#include "fill.hpp"
#include "mailbox.hpp"
#include "memory_space.hpp"
#include "pinned.hpp"
#include "records.hpp"
#include "source_files.hpp"
#include "staging.hpp"
#include "stream_order.hpp"
#include "unwritten_copies.hpp"
#include "written.hpp"

#include <cuguard/transfer.hpp>

#include <cstring>

namespace cuguard::detail {
namespace {

transfer_side side_of(const region& r) { return {r.rows, r.cols, r.pitch != 0, r.data, find_buffer(r.id)}; }

bool is_null_view(const region& r) { return r.on_device && r.data == nullptr && r.id == 0; }

/// The devices that the two sides are on, where they are on one.
struct homes {
  std::optional<int> to;
  std::optional<int> from;
};

homes validate_copy(const region& to, const region& from, element type, cudaStream_t stream,
                    const call_site& call) {
  const role destination{"the destination", call.name};
  const role source{"the source", call.name};
  expect_allocated(to, destination, call.at);
  expect_allocated(from, source, call.at);

  const bool both_have_rows = to.pitch != 0 && from.pitch != 0;
  if (to.size() != from.size() || (both_have_rows && to.rows != from.rows)) {
    if (is_null_view(to) || is_null_view(from)) {
      raise(report_null_view(is_null_view(to) ? destination : source), call.at);
    }
    raise(report_size_mismatch(call.name, side_of(to), side_of(from), type), call.at);
  }
  const homes found{expect_right_space(to, destination, stream, call),
                    expect_right_space(from, source, stream, call)};
  if (overlap(to, type.bytes, from, type.bytes)) {
    raise(report_overlap(call.name, side_of(to), side_of(from), type), call.at);
  }
  return found;
}

bool is_default(cudaStream_t stream) { return stream == cudaStreamLegacy || stream == cudaStreamPerThread; }

/// Each device has a default stream, and only that of the memory's own orders a transfer after its kernels.
std::optional<int> device_to_run_on(const stream_ref& on, std::optional<int> home) {
  return is_default(on.get()) ? home : shared_stream::device_of(on);
}

/// Gives an object to the graph that `stream` is capturing, and returns it.
template <class T>
T& give_to_graph(std::unique_ptr<T> owned, cudaStream_t stream, const call_site& call) {
  auto capture = cudaStreamCaptureStatusNone;
  cudaGraph_t graph = nullptr;
  check(cudaStreamGetCaptureInfo(stream, &capture, nullptr, &graph), call);

  cudaUserObject_t object = nullptr;
  const cudaHostFn_t destroy = [](void* p) { delete static_cast<T*>(p); };
  check(cudaUserObjectCreate(&object, owned.get(), destroy, 1, cudaUserObjectNoDestructorSync), call);
  T& given = *owned.release();
  const cudaError_t status = cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove);
  if (status != cudaSuccess) cudaUserObjectRelease(object, 1);
  check(status, call);
  return given;
}

/// A graph reads host memory at each replay, and pageable memory is free to die before then. So the graph
/// gets a copy of its own.
region owned_by_graph(region from, element type, cudaStream_t stream, const call_site& call) {
  auto copy =
      std::make_unique<std::vector<std::byte>>(from.data, from.data + from.extent_in_bytes(type.bytes));
  from.data = give_to_graph(std::move(copy), stream, call).data();
  return from;
}

struct host_fill {
  std::byte* first;
  std::size_t n;
  std::vector<std::byte> value;

  void run() const {
    for (std::size_t i = 0; i < n; ++i) std::memcpy(first + i * value.size(), value.data(), value.size());
  }
};

void enqueue_host_fill(std::unique_ptr<host_fill> fill, cudaStream_t stream, const call_site& call) {
  if (is_capturing(stream)) {
    const cudaHostFn_t run = [](void* p) { static_cast<host_fill*>(p)->run(); };
    return check(cudaLaunchHostFunc(stream, run, &give_to_graph(std::move(fill), stream, call)), call);
  }
  const cudaHostFn_t run_once = [](void* p) {
    std::unique_ptr<host_fill>(static_cast<host_fill*>(p))->run();
  };
  check(cudaLaunchHostFunc(stream, run_once, fill.get()), call);
  static_cast<void>(fill.release());  // NOLINT(bugprone-unused-return-value): the function owns it now.
}

bool is_pageable(const region& r, const call_site& call) {
  return !r.on_device && r.owner == nullptr && locate(r.data, call).type == cudaMemoryTypeUnregistered;
}

bool is_dense(const region& r, element type) {
  return r.extent_in_bytes(type.bytes) == r.size() * type.bytes;
}

bool try_staging(const region& to, const region& from, element type, cudaStream_t stream,
                 const call_site& call) {
  const std::size_t bytes = to.size() * type.bytes;
  return bytes >= least_staged && to.on_device != from.on_device && is_dense(to, type) &&
         is_dense(from, type) && is_pageable(to.on_device ? from : to, call) &&
         copy_staged({to.data, from.data, bytes, to.on_device}, stream, call);
}

cudaError_t enqueue_copy(const region& to, const region& from, const homes& home, element type,
                         cudaStream_t stream) {
  const region& shape = is_dense(to, type) ? from : to;
  const std::size_t rows = is_dense(shape, type) ? 1 : shape.rows;
  const std::size_t width = shape.size() / rows * type.bytes;
  const auto side = [&](const region& r, std::optional<int> device) {
    return copy_side{r.data, is_dense(r, type) ? width : r.pitch, device};
  };
  return enqueue_copy(side(to, home.to), side(from, home.from), width, rows, stream);
}

/// Whether the runtime may return while it still needs the pageable memory of an asynchronous copy.
bool may_outlast_call(const region& to, const region& from, cudaStream_t stream, const call_site& call) {
  return (is_pageable(to, call) || (device_can_use_pageable_memory() && is_pageable(from, call))) &&
         !is_capturing(stream);
}

/// Keeps a `host_buffer` from dying under a transfer that was just queued. `end` may already follow that.
void hold_if_pinned(const region& r, cudaStream_t stream, marker_ptr& end, const call_site& call) {
  if (r.on_device || !is_in_host_buffer(r.data) || is_capturing(stream)) return;
  if (end == nullptr) end = marker::place(current_context(call), stream);
  if (end == nullptr) return wait_for_stream(stream, call);
  hold_pinned(r.data, stream_identity(stream), end);
}

}  // namespace

void copy_region(const region& to, const region& from, element type, const transfer_call& how) {
  const call_site call{how.name, how.at};
  cudaStream_t stream = how.on.get();
  shared_stream::expect_alive(how.on, call.at);
  const homes home = validate_copy(to, from, type, stream, call);
  if (home.to && home.from && home.to != home.from && is_default(stream)) {
    const device_scope source(home.from);
    wait_for_stream(stream, call);
  }
  const device_scope scope(device_to_run_on(how.on, home.to ? home.to : home.from));

  operation copy(use_kind::transfer, call, how.on);
  copy.uses(to, type.bytes, true);
  copy.uses(from, type.bytes, false);
  copy.begin();

  // Waiting first means that a kernel's fault, or a race, leaves the destination as it was.
  if (how.waits && (any_file_is_checked() || to.size() == 0)) wait_for_stream(stream, call);
  if (to.size() == 0) return;
  if (!how.waits || !try_staging(to, from, type, stream, call)) {
    const bool needs_copy = !how.waits && is_capturing(stream) && is_pageable(from, call);
    check(enqueue_copy(to, needs_copy ? owned_by_graph(from, type, stream, call) : from, home, type, stream),
          call);
    if (!how.waits && may_outlast_call(to, from, stream, call)) {
      const relaxed_capture relaxed;
      check(cudaStreamSynchronize(stream), call);
    }
  }
  if (any_file_is_checked()) note_copied(to, from, type.bytes, stream, call);

  const bool downloads = any_file_is_checked() && from.on_device && !to.on_device;
  if (how.waits) {
    wait_for_stream(stream, call);
    if (downloads) review_download(from, &to, type, call);
    return;
  }
  marker_ptr end = copy.end();
  if (downloads) review_download_later(from, type, call, end);
  hold_if_pinned(to, stream, end, call);
  hold_if_pinned(from, stream, end, call);
}

void fill_region(const region& to, const std::byte* value, element type, const transfer_call& how) {
  const call_site call{how.name, how.at};
  cudaStream_t stream = how.on.get();
  const role destination{"the destination", call.name};
  shared_stream::expect_alive(how.on, call.at);
  expect_allocated(to, destination, call.at);
  const device_scope scope(device_to_run_on(how.on, expect_right_space(to, destination, stream, call)));

  operation fill(use_kind::transfer, call, how.on);
  fill.uses(to, type.bytes, true);
  fill.begin();

  if (how.waits && (!to.on_device || any_file_is_checked())) wait_for_stream(stream, call);
  if (!to.on_device) {
    auto work = std::make_unique<host_fill>(host_fill{to.data, to.size(), {value, value + type.bytes}});
    // Pageable memory may die on return, so it cannot wait for its turn.
    if (how.waits || to.size() == 0 || (is_pageable(to, call) && !is_capturing(stream))) return work->run();
    enqueue_host_fill(std::move(work), stream, call);
    marker_ptr end = fill.end();
    return hold_if_pinned(to, stream, end, call);
  }
  check(enqueue_fill({to.data, to.cols, to.rows, to.pitch}, value, type.bytes, stream), call);
  if (any_file_is_checked()) note_written(to, type.bytes, stream, call);
  if (how.waits) return wait_for_stream(stream, call);
  fill.end();
}

region element_of_region(const region& run, std::ptrdiff_t i, element type, site at) {
  expect_allocated(run, "the buffer", at);
  const auto index = static_cast<std::size_t>(i);
  if (index >= run.cols) throw_fault(fault::index, index, run.cols, address_of(run.data), run.id, type, at);
  region one = run;
  one.data += index * type.bytes;
  one.cols = 1;
  return one;
}

}  // namespace cuguard::detail
