// What needs no kernel.
#include <cuguard/memory_resource.hpp>
#include <cuguard/print.hpp>
#include <cuguard/source_line.hpp>
#include <cuguard/torch.hpp>
#include <cuguard/version.hpp>

#include <unistd.h>

#include <algorithm>
#include <iomanip>
#include <memory>
#include <sstream>

#include "parts.hpp"

#if CUGUARD_VERSION < 10100
#error "CUGUARD_VERSION is at least 10100"
#endif

namespace torch_mock {

struct ScalarType {
  const char* name;
};

const char* toString(ScalarType type) { return type.name; }

/// The part of `at::Tensor` that `borrow` may use.
struct Tensor {
  bool defined() const { return type.name != nullptr; }
  bool is_cuda() const { return device >= 0; }
  bool is_conj() const { return false; }
  bool is_neg() const { return negated; }
  int get_device() const { return device; }
  ScalarType scalar_type() const { return type; }
  std::int64_t dim() const { return static_cast<std::int64_t>(sizes.size()); }
  std::int64_t size(std::int64_t axis) const { return sizes.at(static_cast<std::size_t>(axis)); }
  std::int64_t stride(std::int64_t axis) const { return strides.at(static_cast<std::size_t>(axis)); }
  void* data_ptr() const { return first; }

  void* first;
  std::vector<std::int64_t> sizes, strides;
  ScalarType type{"Int"};
  int device = 0;
  bool negated = false;
};

}  // namespace torch_mock

// Both, since no name that 1.1 adds may be ambiguous between them.
using namespace cuguard;
using namespace std;

namespace {

device_buffer<int> zero_to_five() { return to_device("digits", ints{0, 1, 2, 3, 4, 5}); }

void pool() {
  constexpr size_t large = size_t{256} << 20;
  const stream s;
  device_buffer<int>(large / sizeof(int), s).reset();
  synchronize();
  CHECK(pool_bytes() >= large);
  trim_pool(large);
  CHECK(pool_bytes() >= large);
  trim_pool();
  CHECK(pool_bytes() < large);
  THROWS(size_overflow, trim_pool(-1));
}

void resources() {
  const stream s;
  const recording_resource::request three_ints{3 * sizeof(int), s.get()};
  recording_resource memory;
  {
    device_buffer<int> a(3, s, memory);
    CHECK(memory.live == 1 && memory.allocated == three_ints);
    fill(a, 4, s);
    const device_buffer<int> named("named", 3, s, memory), twin = a.clone();
    CHECK(memory.live == 3 && named.name() == "named" && to_vector(twin, s) == ints{4, 4, 4});
    const auto released = device_buffer<int>::adopt(a.release(), 3);
    CHECK(memory.live == 2 && to_vector(released) == ints{4, 4, 4});
  }
  CHECK(memory.live == 0 && memory.freed == three_ints);
  static_assert(!is_constructible_v<device_buffer<int>, int, stream_ref, recording_resource>);
  static_assert(has_virtual_destructor_v<memory_resource>);

  CHECK(set_default_resource(&memory) == nullptr);
  device_buffer<int> by_default(3, s);
  CHECK(set_default_resource(nullptr) == &memory);
  CHECK(memory.live == 1);
  by_default.reset();

  memory.skew = 1;
  THROWS(misaligned, device_buffer<int>(3, s, memory));
  memory.exhausted = true;
  bool ran_out = false;
  try {
    const device_buffer<int> none(3, s, memory);
  } catch (const out_of_memory&) {
    ran_out = true;
  }
  CHECK(ran_out && memory.live == 0);
}

void deleters() {
  auto backing = zero_to_five();
  int* const first = backing.data();
  vector<int*> deleted;
  auto part = device_buffer<int>::adopt(
      "part", first + 1, 2, [&deleted, move_only = make_unique<int>()](int* p) { deleted.push_back(p); });
  CHECK(to_vector(part) == ints{1, 2} && deleted.empty());
  part.reset();
  device_buffer<int>::adopt(first + 3, 1, [&](int* p) { deleted.push_back(p); }).reset();
  CHECK(deleted == vector<int*>{first + 1, first + 3});
}

void growth() {
  device_buffer<int> a;
  a.reserve(8);
  const int* const address = as_const(a).data();
  CHECK(a.empty() && a.capacity() >= 8);
  a.append({1, 2});
  const device_span<int> early = a;
  const ints more{3, 4};
  a.append(more);
  a.append({more.data(), 1});
  a.resize(6, 9);
  CHECK(as_const(a).data() == address && to_vector(early) == ints{1, 2});
  CHECK(to_vector(a) == ints{1, 2, 3, 4, 3, 9});
  THROWS(out_of_bounds, load(a, 6));

  a.resize(2);
  CHECK(as_const(a).data() == address);
  if (CUGUARD_CHECKS) THROWS(stale_view, to_vector(early));
  a.shrink_to_fit();
  CHECK(a.capacity() == 2);
  a.append(a.subspan(1));
  CHECK(a.capacity() >= 4);
  a.append(a);
  CHECK(to_vector(a) == ints{1, 2, 2, 1, 2, 2});
  a.clear();
  CHECK(a.empty() && a.capacity() >= 6);

  const stream s;
  CHECK(to_vector(filled(2, 7)) == ints{7, 7} && filled("sevens", 2, 7).name() == "sevens");
  CHECK(to_vector(filled(1, 8, s), s) == ints{8} && to_vector(filled("nines", 1, 9, s), s) == ints{9});
}

struct particle {
  int id;
};

void owners() {
  static_assert(same<decltype(device_buffer<int>().name()), string>);
  CHECK(host_buffer<int>("h", 1).name() == "h" && pitched_buffer<int>("p", 1, 1).name() == "p");
  CHECK(device_buffer<int>(1).name().empty() && managed_buffer<int>().name().empty());

  const int values[] = {1, 2};
  const particle particles[] = {{3}};
  CHECK(to_vector(to_device({values, 2})) == ints{1, 2} && to_device("v", {values, 1}, {}).size() == 1);
  CHECK(to_device<particle>({particles, 1}).size() == 1);
  CHECK(load(to_device<particle>("particles", {particles, 1})).id == 3);

  const stream s;
  managed_buffer<int> managed(2);
  for (int& x : managed.host()) x = 5;
  managed.prefetch();
  managed.prefetch_to_host();
  managed.prefetch(s);
  managed.prefetch_to_host(s);
  synchronize();
  CHECK(as_const(managed).host()[1] == 5);
  managed.reset();
  THROWS(unallocated, managed.prefetch());
  THROWS(unallocated, managed.host());
}

template <class Span>
void expect_the_types_of_std_span() {
  static_assert(same<typename Span::pointer, int*> && same<typename Span::const_pointer, const int*>);
  static_assert(same<typename Span::reference, int&> && same<typename Span::const_reference, const int&>);
  static_assert(same<typename Span::const_iterator, decltype(Span().cbegin())>);
  static_assert(same<typename Span::difference_type, ptrdiff_t>);
}

void spans() {
  expect_the_types_of_std_span<device_span<int>>();
  expect_the_types_of_std_span<host_span<int>>();
  auto a = zero_to_five();
  const device_span<int> d = a;
  CHECK(to_vector(d.first<1>()) == ints{0} && to_vector(d.last<1>()) == ints{5} &&
        d.cend() - d.cbegin() == 6);
  CHECK(to_vector(d.subspan<4>()) == ints{4, 5} && to_vector(d.subspan<1, 2>()) == ints{1, 2});
  THROWS(out_of_bounds, d.first<7>());

  ints values{1, 2, 3};
  const host_span<int> h(values.data(), values.data() + 3);
  CHECK(h.front() == 1 && h.back() == 3 && h.first<2>().back() == 2 && h.last<2>().front() == 2);
  CHECK(h.subspan<1>().size() == 2 && h.subspan<1, 1>().size() == 1 && h.cend() - h.cbegin() == 3);
  const host_span<int>::reverse_iterator last = h.rbegin();
  CHECK(ints(last, h.rend()) == ints{3, 2, 1});
  std::fill(h.begin(), h.end(), 4);
  std::fill_n(h.begin(), 1, 5);
  std::copy_n(h.begin(), 1, h.begin() + 2);
  ints copied(3);
  std::copy(h.cbegin(), h.cend(), copied.begin());
  CHECK(copied == ints{5, 4, 5});
}

void strided_spans() {
  using view = strided_span<const int>;
  static_assert(same<view, strided_span<const int, 1>> && is_trivially_copyable_v<view> && view::rank() == 1);
  static_assert(same<view::element_type, const int> && same<view::value_type, int>);
  CHECK(!view() && view(nullptr) == nullptr && view().empty());

  auto a = zero_to_five();
  const strided_span<int> odd = strided(a, 1, 3, 2);
  CHECK(odd && odd.size() == 3 && odd.extent(0) == 3 && odd.stride(0) == 2 && odd.stride_bytes(0) == 8);
  CHECK(odd.data() == a.data() + 1 && raw(odd) == odd.data() && to_vector(view(odd)) == ints{1, 3, 5});
  CHECK(to_vector(strided(odd, 2, 3, -1)) == ints{5, 3, 1});
  CHECK(to_vector(strided(a.span(), 4, 2, 0)) == ints{4, 4});
  CHECK(to_vector(strided(a + 2, -2, 2, 3)) == ints{0, 3});
  CHECK(view(a).size() == 6 && strided_span(a.span()).stride(0) == 1);
  THROWS(out_of_bounds, strided(a, 1, 4, 2));
  THROWS(overlap, upload(strided(a, 0, 2, 0), ints{1, 2}));

  const strided_span<int, 2> transposed = borrow("transposed", a.data(), {3, 2U}, {1L, 3});
  CHECK(to_vector(transposed) == ints{0, 3, 1, 4, 2, 5} && load(transposed[2], 1) == 5);
  CHECK(to_vector(transposed.row(1)) == ints{1, 4} && to_vector(transposed.column(1)) == ints{3, 4, 5});
  const size_t extents[] = {2};
  const int strides[] = {-5};
  CHECK(to_vector(borrow("ends", a.data() + 5, extents, strides)) == ints{5, 0});
  THROWS(size_overflow, borrow("negative", a.data(), {-1, 2}, {2, 1}));

  fill(odd, 7);
  store(odd, 2, 8);
  cuguard::copy(strided(a, 0, 3, 2), odd);
  CHECK(to_vector(a) == ints{7, 7, 7, 7, 8, 8});
}

void matrices() {
  auto a = zero_to_five();
  const device_mdspan<int, 2> m = reshape(a, 2, 3);
  CHECK(m.rank() == 2 && m.stride(0) == 3 && m.stride(1) == 1 && strided_span<int, 2>(m).stride(0) == 3);
  CHECK(to_vector(m.column(1)) == ints{1, 4} && to_vector(reshape(a, 1, 2, 3)[0][1]) == ints{3, 4, 5});
  CHECK(to_vector(reshape(a + 2, 2, 2).row(1)) == ints{4, 5});
  CHECK(to_vector(as<unsigned>(m).row(1)) == vector<unsigned>{3, 4, 5} && as<char>(m).extent(1) == 12);
  THROWS(misaligned, as<int2>(m));
  THROWS(out_of_bounds, m.window({1, 1}, {1, 3}));
  if (CUGUARD_CHECKS) THROWS(out_of_bounds, reshape(a + 3, 2, 2));

  pitched_buffer<int> padded(2, 3);
  fill(padded, 9);
  cuguard::copy(padded.span().window({0, 0}, {2, 2}), m.window({0, 1}, {2, 2}));
  CHECK(to_vector(padded) == ints{1, 2, 9, 4, 5, 9});
  CHECK(strided_span<int, 2>(padded).stride_bytes(0) == static_cast<ptrdiff_t>(padded.pitch_bytes()));
}

void arrays() {
  using matrix = checked_array<int, 2, 3>;
  static_assert(sizeof(matrix) == sizeof(int[2][3]) && alignof(matrix) == alignof(int));
  static_assert(is_aggregate_v<matrix> && is_trivially_default_constructible_v<matrix>);
  static_assert(matrix::rank() == 2 && matrix::size() == 6 && !is_convertible_v<matrix&, int*>);
  static_assert(same<checked_array<const int, 1>::element_type, const int> && same<matrix::value_type, int>);
  matrix m = {{{1, 2, 3}, {4, 5, 6}}};
  static_assert(same<decltype(m[0]), checked_array<int, 3>&>);
  CHECK(m[1][2] == 6 && *m[1] == 4 && m.extent(1) == 3 && m.end() - m.begin() == 2);
  CHECK(*m.data() == 1 && raw(m) == m.data());
  if (CUGUARD_CHECKS) THROWS(out_of_bounds, m[0][m.extent(1)]);
}

struct foreign_event {
  operator cudaEvent_t() const { return handle; }
  cudaEvent_t handle;
};

void streams() {
  int lowest = 0, highest = 0;
  throw_on_error(cudaDeviceGetStreamPriorityRange(&lowest, &highest));
  stream urgent(stream_priority::highest);
  const stream idle(non_blocking, stream_priority::lowest);
  CHECK(urgent.priority() == highest && stream_ref(idle.get()).priority() == lowest);
  CHECK(stream(stream_priority::normal).priority() == 0);
  CHECK(stream(stream_priority{-1}).priority() == max(highest, -1));

  event done(no_timing);
  done.record(urgent);
  idle.wait(done.get());
  stream_ref(idle).wait(foreign_event{done.get()});
  idle.synchronize();
  CHECK(done.ready());
  THROWS(cuda, elapsed_ms(done, done));
  THROWS(unallocated, idle.wait(foreign_event{nullptr}));

  const stream_ref dangling = urgent;
  urgent = stream();
  THROWS(unallocated, dangling.synchronize());
}

device_buffer<int> wrapper(source_line at = source_line::current()) { return {"wrapped", 1, at}; }

void lines() {
  constexpr source_line here = source_line::current();
  CHECK(here.line() == __LINE__ - 1 && string(here.file_name()) == __FILE__);
  static_assert(!is_default_constructible_v<source_line> && !is_aggregate_v<source_line>);
  const auto wrapped = wrapper();
  CHECK(live_allocations().allocations.at(0).line == __LINE__ - 1);
  CHECK(to_string(cuguard::errc::out_of_bounds) == "out_of_bounds" &&
        to_string(cuguard::errc::data_race) == "data_race");
}

bool has(const string& text, const char* part) { return text.find(part) != string::npos; }

void printing() {
  const auto a = zero_to_five();
  CHECK(has(to_string(a), "digits") && has(to_string(a), "0, 1, 2, 3, 4, 5"));
  CHECK(has(to_string(strided(a, 5, 2, -2)), "5, 3") && has(to_string(reshape(a, 2, 3)), "3, 4, 5"));
  CHECK(has(to_string(a + 4), "4, 5") && has(to_string(filled(2000, 1)), "1, ..., 1"));

  ostringstream shifted, printed, formatted, kind;
  shifted << a;
  PrintTo(a, &printed);
  CHECK(shifted.str() == to_string(a) && printed.str() == to_string(a));
  const double third[] = {1.0 / 3};
  formatted << setprecision(2) << host_span<const double>(third);
  CHECK(has(formatted.str(), "0.33") && !has(formatted.str(), "0.333"));
  kind << cuguard::errc::overlap;
  CHECK(kind.str() == "overlap");
}

void tensors() {
  auto a = zero_to_five();
  CHECK(to_vector(borrow<int>("even", torch_mock::Tensor{a.data(), {3}, {2}})) == ints{0, 2, 4});
  torch_mock::Tensor t{a.data(), {3, 2}, {1, 3}};
  const strided_span<const int, 2> transposed = borrow<const int, 2>("t", t);
  CHECK(to_vector(transposed) == ints{0, 3, 1, 4, 2, 5});
  THROWS(size_mismatch, borrow<float, 2>("t", t));
  THROWS(size_mismatch, borrow<int>("t", t));
  t.negated = true;
  THROWS(size_mismatch, borrow<int, 2>("t", t));
  t.negated = false;
  t.device = 1;
  THROWS(wrong_device, borrow<int, 2>("t", t));
  t.device = -1;
  THROWS(wrong_memory_space, borrow<int, 2>("t", t));
  t.type = {nullptr};
  THROWS(unallocated, borrow<int, 2>("t", t));
}

}  // namespace

void check_host() {
  alarm(300);  // Bounds every wait of this process.
  pool();
  resources();
  deleters();
  growth();
  owners();
  spans();
  strided_spans();
  matrices();
  arrays();
  streams();
  lines();
}

void check_interop() {
  printing();
  tensors();
#ifdef CUGUARD_EMULATOR
  check_cccl();
#endif
}
