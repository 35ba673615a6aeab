// Owners, views on the host, transfers, streams and errors, in a file that the C++ compiler builds.
#include <array>
#include <iterator>
#include <numeric>

#include "check.hpp"

using namespace cuguard;

struct with_destructor {
  int value;
  ~with_destructor() {}
};
template <>
struct cuguard::enable_bitwise_copy<with_destructor> : std::true_type {};

namespace {

template <class Owner>
void any_owner(Owner owner, std::size_t n) {
  static_assert(same<typename Owner::value_type, int> && same<typename Owner::size_type, std::size_t>);
  static_assert(!std::is_copy_constructible_v<Owner> && std::is_nothrow_move_constructible_v<Owner>);
  static_assert(std::is_nothrow_move_assignable_v<Owner>);
  const Owner& constant = owner;
  CHECK(owner && !owner.empty() && owner.size() == n && owner.size_bytes() == n * sizeof(int));
  CHECK(owner.device() == 0);
  fill(owner, 7);
  static_assert(same<decltype(owner.data()), int*> && same<decltype(constant.data()), const int*>);
  CHECK(owner.data() == constant.data() && raw(owner) == owner.data() && raw(constant) == owner.data());
  CHECK(raw(owner.span()) == owner.data() && constant.span().size() == n && owner.cspan().size() == n);
  Owner* const address = &owner;
  const Owner* const constant_address = &constant;
  CHECK(address == std::addressof(owner) && constant_address == address && (&owner)->size() == n);
  static_assert(!std::is_convertible_v<decltype(&owner), void*>);

  Owner twin = owner.clone();
  ints values(n);
  copy(values, twin);
  CHECK(values == ints(n, 7) && twin.data() != owner.data());
  Owner none;
  CHECK(!none && none.empty() && none.device() == -1 && none.data() == nullptr);
  THROWS(unallocated, none.span());
  none = std::move(twin);
  CHECK(none && !twin);  // NOLINT(bugprone-use-after-move): that state is documented.
  none.reset();
  CHECK(!none);
}

template <class Owner>
void flat_owner(Owner owner) {
  const Owner& constant = owner;
  static_assert(same<decltype(owner.begin()), typename Owner::iterator>);
  static_assert(same<decltype(constant.end()), typename Owner::const_iterator>);
  copy(owner, ints{1, 2, 3, 4});
  CHECK(owner.end() - owner.begin() == 4 && constant.end() - constant.begin() == 4);
  CHECK(owner + 4 == owner.end() && constant + 4 == constant.end());
  CHECK(owner.subspan(1).size() == 3 && owner.subspan(1, 2).data() == owner.data() + 1);
  CHECK(constant.subspan(1).size() == 3 && constant.subspan(1, 2).size() == 2);
  THROWS(out_of_bounds, owner.subspan(3, 2));
  CHECK(as<short>(owner).size() == 8 && as<char>(constant).size() == 16);
  static_assert(same<typename decltype(as<char>(constant))::element_type, const char>);
  owner.resize(6);
  ints kept(4);
  copy(kept, owner.subspan(0, 4));
  CHECK(owner.size() == 6 && kept == ints{1, 2, 3, 4});
  any_owner(std::move(owner), 6);
}

template <class Owner>
void indexed_owner() {
  flat_owner(Owner(4));
  flat_owner(Owner("named", 4));
  Owner owner(2);
  owner[1] = 5;
  const host_span<const int> view = owner;
  CHECK(std::as_const(owner)[1] == 5 && view[1] == 5);
  if (CUGUARD_CHECKS) THROWS(out_of_bounds, owner[2]);
}

void owners() {
  const stream s;
  flat_owner(device_buffer<int>(4));
  flat_owner(device_buffer<int>(std::string("named"), 4ULL));
  flat_owner(device_buffer<int>(short{4}, s));
  flat_owner(device_buffer<int>("named", 4U, s));
  flat_owner(device_buffer<int>(4, stream_ref{}));
  indexed_owner<host_buffer<int>>();
  indexed_owner<managed_buffer<int>>();
  any_owner(pitched_buffer<int>(2, 3), 6);
  CHECK(device_buffer<int>(0) && device_buffer<int>(0).empty());
  CHECK(device_buffer<with_destructor>(1).size() == 1);
  THROWS(size_overflow, device_buffer<int>(-1));

  pitched_buffer<int> matrix("matrix", 2, 3);
  upload(matrix, ints{1, 2, 3, 4, 5, 6});
  CHECK(matrix.extent(0) == 2 && matrix.extent(1) == 3 && matrix.pitch_bytes() >= 3 * sizeof(int));
  const device_mdspan<const int, 2> view = matrix;
  CHECK(view.pitch_bytes() == matrix.pitch_bytes() && to_vector(view.row(1)) == ints{4, 5, 6});
  matrix.resize(2, 2);
  CHECK(to_vector(matrix) == ints{1, 2, 4, 5});

  auto given = to_device(ints{1, 2});
  auto adopted = device_buffer<int>::adopt(given.release(), 2);
  auto named = device_buffer<int>::adopt("adopted", adopted.release(), 2);
  CHECK(!given && !adopted && to_vector(named) == ints{1, 2});
  CHECK(cudaFree(named.release()) == cudaSuccess);
}

void usage() {
  const device_buffer<int> large("large", 100);
  const int line = __LINE__ - 1;
  const host_buffer<int> small("small", 10);
  const memory_usage now = live_allocations();
  CHECK(now.device_bytes == 400 && now.peak_device_bytes >= 400 && now.allocations.size() == 2);
  const allocation_info& first = now.allocations.at(0);
  CHECK(first.name == "large" && first.size == 100 && first.size_bytes == 400 && first.device == 0);
  CHECK(!first.on_host && now.allocations.at(1).on_host && first.line == line);
  CHECK(std::string(first.file).find("host.cpp") != std::string::npos);
  CHECK(to_string(now).find("large") != std::string::npos);
}

template <class View>
void any_view(const View& view) {
  static_assert(std::is_trivially_copyable_v<View>);
  static_assert(same<typename View::element_type, const int> && same<typename View::value_type, int>);
  CHECK(view && !View() && !View(nullptr) && raw(view) == view.data());
}

template <class View>
void device_view(const View& view) {
  any_view(view);
  CHECK(view != nullptr && nullptr != view && View() == nullptr && nullptr == View());
}

template <class Span>
void any_span(const Span& span) {
  static_assert(same<typename Span::size_type, std::size_t>);
  static_assert(same<typename Span::iterator, decltype(span.begin())>);
  CHECK(span.size() == 4 && span.size_bytes() == 16 && !span.empty() && span.end() - span.begin() == 4);
  CHECK(span.subspan(1).size() == 3 && span.subspan(1, 2).data() == span.data() + 1);
  CHECK(span.first(3).size() == 3 && span.last(1).data() == span.data() + 3);
  THROWS(out_of_bounds, span.first(5));
  CHECK(as<char>(span).size() == 16 && as<int>(as<char>(span).first(7)).size() == 1);
  THROWS(misaligned, as<int>(as<char>(span).subspan(1)));
}

void views() {
  auto owner = to_device("owner", ints{1, 2, 3, 4});
  const device_span span = owner;
  const device_span<const int> constant = span;
  const device_ptr<int> pointer = owner;
  device_view(constant);
  any_span(constant);
  any_span(device_span<int>(owner.data(), 4));
  any_span(borrow("borrowed", owner.data(), 4));
  device_view(device_ptr<const int>(pointer));
  device_view(device_ptr<const int>(span));
  device_view(device_mdspan<const int, 2>(reshape(owner, 2, 2)));
  device_view(reshape(std::as_const(owner), 4));
  CHECK(raw(span + 1) == owner.data() + 1 && raw(as<char>(pointer + 1)) == raw(as<char>(span)) + 4);
  CHECK(cuguard::raw(restricted(owner)) == owner.data());
  THROWS(wrong_memory_space, span[0]);
  THROWS(size_mismatch, reshape(span, 3, 2));

  using traits = std::iterator_traits<device_ptr<int>>;
  static_assert(same<traits::iterator_category, std::random_access_iterator_tag>);
  static_assert(same<traits::difference_type, std::ptrdiff_t> && same<traits::pointer, int*>);
  static_assert(same<traits::reference, int&> && same<device_span<int>::iterator, device_ptr<int>>);
#if !CUGUARD_CHECKS
  static_assert(sizeof(device_span<int>) == 2 * sizeof(int*) && sizeof(host_span<int>) == 2 * sizeof(int*));
  static_assert(sizeof(device_ptr<int>) == sizeof(int*) && same<restrict_ptr<int>, int* __restrict__>);
#endif

  ints vector{1, 2, 3, 4};
  int array[4] = {};
  host_buffer<int> pinned(4);
  const host_span deduced = vector;
  any_view(host_span<const int>(deduced));
  any_span(deduced);
  any_span(host_span<int>(array));
  any_span(host_span<int>{array, 4});
  any_span(host_span(pinned));
  deduced[0] = 11;
  CHECK(std::accumulate(deduced.begin(), deduced.end(), 0) == 20);
  if (CUGUARD_CHECKS) THROWS(out_of_bounds, deduced[4]);
}

void transfers() {
  const stream s;
  const ints counted{1, 2, 3, 4};
  device_buffer<int> a(4), b(4);
  ints host(4);
  upload(a, counted);
  copy(b, a);
  download(host, b);
  CHECK(host == counted);
  fill(a, 5, s);
  upload(a.subspan(1, 2), {counted.data(), 2}, s);
  copy(b, a, s);
  download({host.data(), 4}, b, s);
  CHECK(host == ints{5, 1, 2, 5});
  store(a, 0, 6);
  store(a.span(), 1, 7, s);
  store(a + 1, 1, 8);
  CHECK(load(a) == 6 && load(a.span(), 1) == 7 && load(a + 1, 1, s) == 8);
  CHECK(to_vector(to_device(std::array{1, 2}, s), s) == ints{1, 2});
  CHECK(to_vector(to_device("named", counted, s)) == counted);

  host_buffer<int> pinned(4);
  fill_async(a, 9, s);
  upload_async(a.subspan(0, 1), ints{3}, s);
  upload_async(a.subspan(1, 1), {counted.data(), 1}, s);
  copy_async(b, a, s);
  download_async(pinned, b, s);
  download_async({host.data(), 4}, b, s);
  s.synchronize();
  CHECK(host == ints{3, 1, 9, 9} && ints(pinned.begin(), pinned.end()) == host);

  device_buffer<int> none;
  THROWS(size_mismatch, upload(a, ints(3)));
  THROWS(overlap, copy(a.subspan(0, 3), a.subspan(1, 3)));
  THROWS(unallocated, copy(none, a));
  THROWS(out_of_bounds, load(a, 4));
  THROWS(wrong_memory_space, copy(a, host_span<int>(b.data(), 4)));
  CHECK(to_vector(a) == host);
  const device_span<int> stale = b;
  b.reset();
  if (CUGUARD_CHECKS) THROWS(stale_view, fill(stale, 0));
#ifdef CUGUARD_EMULATOR  // A GPU might have finished already.
  download_async(pinned, a, s);
  THROWS(unordered, pinned[0]);
  s.synchronize();
#endif
}

void streams() {
  stream blocking, other(non_blocking);
  unsigned flags = 0;
  CHECK(cudaStreamGetFlags(other.get(), &flags) == cudaSuccess && flags == cudaStreamNonBlocking);
  CHECK(cudaStreamGetFlags(blocking.get(), &flags) == cudaSuccess && flags == cudaStreamDefault);
  const stream_ref reference = other, handle = other.get();
  CHECK(reference.get() == handle.get() && stream_ref().get() == cudaStreamLegacy);
  static_assert(!std::is_constructible_v<stream_ref, int>);
  static_assert(!std::is_copy_constructible_v<stream> && !std::is_copy_constructible_v<event>);

  event start, stop;
  CHECK(start.ready() && start.get() != nullptr);
  device_buffer<int> data(2);
  start.record();
  fill_async(data, 4, blocking);
  stop.record(blocking);
  other.wait(stop);
  reference.wait(start);
  CHECK(to_vector(data, other) == ints{4, 4});
  stop.synchronize();
  reference.synchronize();
  CHECK(stop.ready() && elapsed_ms(start, stop) >= 0);

  stream moved_stream = std::move(blocking);
  event moved_event = std::move(start);
  THROWS(unallocated, blocking.get());  // NOLINT(bugprone-use-after-move): that state is documented.
  THROWS(unallocated, start.get());     // NOLINT(bugprone-use-after-move)
  other = std::move(moved_stream);
  stop = std::move(moved_event);
  synchronize();
}

void errors() {
  static_assert(std::is_base_of_v<std::runtime_error, error>);
  static_assert(std::is_base_of_v<std::bad_alloc, out_of_memory> && !std::is_base_of_v<error, out_of_memory>);
  throw_on_error(cudaSuccess);
  throw_if_faulted();
  const auto e = error_of([] { throw_on_error(cudaSetDevice(1000)); });
  CHECK(e && e->kind() == errc::cuda && e->status() == cudaErrorInvalidDevice && !e->context_lost());
  CHECK(e && e->index() == 0 && e->extent() == 0 && *e->what() != '\0' && cudaGetLastError() == cudaSuccess);
  try {
    CHECK(!device_buffer<char>(1ULL << 50));
  } catch (const out_of_memory& failure) {
    CHECK(*failure.what() != '\0');
  }
  const std::function<void(const error&)> previous = set_warning_handler({});
  CHECK(previous && !set_warning_handler(previous));
}

}  // namespace

void check_host() {
  usage();
  owners();
  views();
  transfers();
  streams();
  errors();
}
