#include "api/call.hpp"
#include "api/wait.hpp"
#include "checks/all.hpp"
#include "checks/memory_space.hpp"
#include "memory/copy.hpp"
#include "memory/fill.hpp"
#include "memory/host_fill.hpp"
#include "memory/pinned.hpp"
#include "memory/staging.hpp"
#include "memory/strided_copy.hpp"
#include "report/fault_queue.hpp"
#include "report/messages.hpp"

#include <cuguard/transfer.hpp>

#include <algorithm>

namespace cuguard::detail {
namespace {

bool has_rows(const region& r) { return r.pitch != 0 || r.axes.rank > 1; }

transfer_side side_of(const region& r) { return {r.rows, r.cols, has_rows(r), r.data, find_buffer(r.id)}; }

/// Two sides with several axes must have as many rows. Two strided ones must also agree on the other axes.
bool shapes_agree(const region& to, const region& from) {
  if (to.size() != from.size()) return false;
  if (!has_rows(to) || !has_rows(from)) return true;
  if (to.axes.rank <= 2 || from.axes.rank <= 2) return to.rows == from.rows;
  return std::equal(to.axes.extents, to.axes.extents + to.axes.rank, from.axes.extents,
                    from.axes.extents + from.axes.rank);
}

/// The first axis along which all elements are the same one.
std::optional<std::size_t> repeating_axis(const region& r) {
  for (std::size_t axis = 0; axis < r.axes.rank && r.size() != 0; ++axis) {
    if (r.axes.extents[axis] > 1 && r.axes.strides[axis] == 0) return axis;
  }
  return std::nullopt;
}

bool is_null_view(const region& r) { return r.on_device && r.data == nullptr && r.id == 0; }

/// The devices that the two sides are on, where they are on one.
struct homes {
  std::optional<int> to;
  std::optional<int> from;
};

homes validate_copy(const region& to, const region& from, element type, const work_stream& stream,
                    const call_site& call) {
  const role destination{"the destination", call.name};
  const role source{"the source", call.name};
  expect_allocated(to, destination, call.at);
  expect_allocated(from, source, call.at);

  if (!shapes_agree(to, from)) {
    if (is_null_view(to) || is_null_view(from)) {
      raise(report_null_view(is_null_view(to) ? destination : source), call.at);
    }
    raise(report_size_mismatch(call.name, side_of(to), side_of(from), type), call.at);
  }
  const homes found{expect_right_space(to, destination, stream, call.at),
                    expect_right_space(from, source, stream, call.at)};
  if (overlap(to, type.bytes, from, type.bytes)) {
    raise(report_overlap(call.name, side_of(to), side_of(from), type), call.at);
  }
  if (const auto axis = repeating_axis(to))
    raise(report_repeating_destination(call.name, *axis, find_buffer(to.id)), call.at);
  return found;
}

bool is_default(cudaStream_t stream) { return stream == cudaStreamLegacy || stream == cudaStreamPerThread; }

/// Each device has a default stream, and only that of the memory's own orders a transfer after its kernels.
std::optional<int> device_to_run_on(const stream_ref& on, std::optional<int> home) {
  return is_default(on.get()) ? home : shared_stream::device_of(on);
}

bool is_pageable(const region& r) {
  return !r.on_device && r.owner == nullptr && locate(r.data).type == cudaMemoryTypeUnregistered;
}

bool is_dense(const region& r, element type) {
  return !r.is_strided() && r.extent_in_bytes(type.bytes) == r.size() * type.bytes;
}

bool try_staging(const region& to, const region& from, element type, const work_stream& stream) {
  const std::size_t bytes = to.size() * type.bytes;
  return bytes >= least_staged && to.on_device != from.on_device && is_dense(to, type) &&
         is_dense(from, type) && is_pageable(to.on_device ? from : to) &&
         copy_staged({to.data, from.data, bytes, to.on_device}, stream);
}

/// For a copy that waits. Declines unless it is between a strided view and the host.
bool try_rearranging(const region& to, const region& from, const homes& home, element type,
                     const work_stream& stream, site at) {
  if (to.on_device == from.on_device || !(to.is_strided() || from.is_strided())) return false;
  wait_for_stream(stream.handle(), at);  // Earlier transfers may still be using the host's side.
  check_cuda(to.on_device ? upload_rearranged({layout_of(to, type.bytes), home.to}, from.data, stream)
                          : download_rearranged(to.data, {layout_of(from, type.bytes), home.from}, stream));
  return true;
}

cudaError_t enqueue_copy(const region& to, const region& from, const homes& home, element type,
                         const work_stream& stream) {
  if (to.is_strided() || from.is_strided()) {
    return enqueue_strided_copy({layout_of(to, type.bytes), home.to},
                                {layout_of(from, type.bytes), home.from}, stream);
  }
  const region& shape = is_dense(to, type) ? from : to;
  const std::size_t rows = is_dense(shape, type) ? 1 : shape.rows;
  const std::size_t width = shape.size() / rows * type.bytes;
  const auto side = [&](const region& r, std::optional<int> device) {
    return copy_side{r.data, is_dense(r, type) ? width : r.pitch, device, !r.on_device};
  };
  return enqueue_copy(side(to, home.to), side(from, home.from), width, rows, stream);
}

/// Whether the runtime may return while it still needs the pageable memory of an asynchronous copy.
bool may_outlast_call(const region& to, const region& from, const work_stream& stream) {
  return (is_pageable(to) || (is_pageable(from) && device_can_use_pageable_memory())) && !stream.captured();
}

work begin_transfer(std::initializer_list<use> uses, element type, const transfer_call& how,
                    const work_stream& stream) {
  work transfer{use_kind::transfer, {how.name, how.at}, how.on, stream, {}, type, how.waits};
  if (checks_are_on()) transfer.uses = uses;
  for (const use& u : uses) {
    if (!how.waits && !u.range.on_device && !u.range.surely_on_host) hold_if_pinned(u.range.data, how.on);
  }
  tell_checks(&check::before_use, transfer);
  return transfer;
}

void copy(const region& to, const region& from, element type, const transfer_call& how) {
  shared_stream::expect_alive(how.on, how.at);
  const homes home = validate_copy(to, from, type, work_stream(how.on.get()), {how.name, how.at});
  if (home.to && home.from && home.to != home.from && is_default(how.on.get())) {
    const device_scope source(home.from);
    wait_for_stream(how.on.get(), how.at);
  }
  const device_scope scope(device_to_run_on(how.on, home.to ? home.to : home.from));
  const work_stream stream(how.on.get());
  work transfer = begin_transfer({{to, type.bytes, true}, {from, type.bytes, false}}, type, how, stream);

  // Waiting first means that a kernel's fault, or a conflict, leaves the destination as it was.
  if (how.waits && (checks_are_on() || to.size() == 0)) wait_for_stream(stream.handle(), how.at);
  if (to.size() == 0) return;
  if (!how.waits ||
      !(try_staging(to, from, type, stream) || try_rearranging(to, from, home, type, stream, how.at))) {
    region source = from;
    if (!how.waits && stream.captured() && is_pageable(from))
      source.data = copy_for_graph(from.data, from.extent_in_bytes(type.bytes), stream);
    check_cuda(enqueue_copy(to, source, home, type, stream));
    if (!how.waits && may_outlast_call(to, from, stream)) check_cuda(cudaStreamSynchronize(stream.handle()));
  }
  tell_checks(&check::after_use, transfer);

  if (how.waits) {
    wait_for_stream(stream.handle(), how.at);
    tell_checks(&check::finished, transfer);
    give_warnings();
  }
}

cudaError_t enqueue_fill(const region& to, const std::byte* value, element type, const work_stream& stream) {
  if (!to.is_strided()) {
    // The padding of a whole buffer is its own, and one run is filled faster than rows are.
    const bool as_one_run = to.owner != nullptr && to.pitch % type.bytes == 0;
    return enqueue_fill(as_one_run ? fill_target{to.data, to.extent_in_bytes(type.bytes) / type.bytes}
                                   : fill_target{to.data, to.cols, to.rows, to.pitch},
                        value, type.bytes, stream);
  }
  for (const region& slice : slices_of(to, type.bytes)) {
    if (const cudaError_t status =
            enqueue_fill({slice.data, slice.cols, slice.rows, slice.pitch}, value, type.bytes, stream))
      return status;
  }
  return cudaSuccess;
}

void fill(const region& to, const std::byte* value, element type, const transfer_call& how) {
  const role destination{"the destination", how.name};
  shared_stream::expect_alive(how.on, how.at);
  expect_allocated(to, destination, how.at);
  const device_scope scope(
      device_to_run_on(how.on, expect_right_space(to, destination, work_stream(how.on.get()), how.at)));
  const work_stream stream(how.on.get());
  work transfer = begin_transfer({{to, type.bytes, true}}, type, how, stream);

  if (how.waits && (!to.on_device || checks_are_on())) wait_for_stream(stream.handle(), how.at);
  if (to.on_device) {
    check_cuda(enqueue_fill(to, value, type, stream));
  } else {
    host_fill on_host{to.data, to.size(), {value, value + type.bytes}};
    // Pageable memory may die on return, so it cannot wait for its turn.
    if (how.waits || to.size() == 0 || (is_pageable(to) && !stream.captured())) return on_host.run();
    enqueue_host_fill(std::move(on_host), stream);
  }
  tell_checks(&check::after_use, transfer);
  if (how.waits) wait_for_stream(stream.handle(), how.at);
}

}  // namespace

void copy_region(const region& to, const region& from, element type, const transfer_call& how) {
  public_call({how.name, how.at}, [&] { copy(to, from, type, how); });
}

void fill_region(const region& to, const std::byte* value, element type, const transfer_call& how) {
  public_call({how.name, how.at}, [&] { fill(to, value, type, how); });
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
