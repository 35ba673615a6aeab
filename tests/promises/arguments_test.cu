// A kernel gets the bytes that the host passed, and what builds in one mode builds in the other.
#include "support/expect.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>

namespace {

using namespace cuguard;
using bytes = std::vector<unsigned char>;

template <class Argument>
__global__ void echo(device_span<unsigned char> out, Argument given) {
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = reinterpret_cast<const unsigned char*>(&given)[i];
}

template <class Argument>
void expect_unchanged(const Argument& given, std::size_t length = sizeof(Argument)) {
  device_buffer<unsigned char> out(length);
  launch(echo<Argument>, {1, 1}, out, given);
  const auto* const first = reinterpret_cast<const unsigned char*>(&given);
  EXPECT_EQ(to_vector(out), bytes(first, first + length));
}

struct plain_words {
  unsigned long long words[12];
};

TEST(Arguments, TheBytesOfAViewInAPlainMemberStayAsTheyAre) {
  auto data = to_device(std::vector{1, 2, 3});
  const device_span<int> view = data;
  plain_words given{};
  std::memcpy(&given.words[1], &view, sizeof view);
  expect_unchanged(given);
}

struct operand {
  bool is_array = false;
  union {
    device_span<const int> array{};
    int immediates[16];
  };
};

__global__ void last_immediates(device_span<int> out, operand given) {
  out[threadIdx.x] = given.immediates[2 + threadIdx.x];
}

TEST(Arguments, AUnionThatOnceHeldAViewKeepsItsOtherMember) {
  operand given;
  for (int i = 2; i < 16; ++i) given.immediates[i] = 100;
  device_buffer<int> out(14);
  launch(last_immediates, {1, 14}, out, given);
  EXPECT_EQ(to_vector(out), std::vector<int>(14, 100));
}

#if CUGUARD_CHECKS
struct mixed {
  dim3 shape;
  float weights[5];
  struct {
    device_ptr<int> pointers[2];
  } inner;
  device_mdspan<const float, 2> matrix;
};

struct with_named_union {
  union either {
    device_span<int> view{};
    int number;
  } member;
};

struct with_optional {
  std::optional<device_span<int>> maybe;
  device_span<int> surely;
};

class with_constructor {
 public:
  explicit with_constructor(device_span<int> view) : view_(view) {}
  device_span<int> view_;
};

template <class S>
std::vector<std::size_t> proven_offsets() {
  std::vector<std::size_t> offsets;
  const auto* const pattern = static_cast<const char*>(detail::view_pattern<S>());
  const std::uint64_t magic = detail::view_header::expected_magic;
  for (std::size_t at = 0; pattern != nullptr && at + sizeof magic <= sizeof(S); at += sizeof magic) {
    if (std::memcmp(pattern + at, &magic, sizeof magic) == 0) offsets.push_back(at);
  }
  return offsets;
}

TEST(Arguments, OnlyMembersThatAreViewsByTheirTypeAreTakenForViews) {
  using offsets = std::vector<std::size_t>;
  const std::size_t inner = offsetof(mixed, inner);
  EXPECT_EQ(proven_offsets<mixed>(),
            (offsets{inner, inner + sizeof(device_ptr<int>), offsetof(mixed, matrix)}));
  EXPECT_EQ((proven_offsets<std::array<device_span<int>, 2>>()), (offsets{0, sizeof(device_span<int>)}));
  EXPECT_EQ(proven_offsets<operand>(), offsets{});
  EXPECT_EQ(proven_offsets<with_named_union>(), offsets{});
  EXPECT_EQ(proven_offsets<with_constructor>(), offsets{});
  const offsets found = proven_offsets<with_optional>();
  EXPECT_EQ(std::count(found.begin(), found.end(), 0), 0);
}

__global__ void through_class(with_constructor given) { given.view_[3] = 1; }

TEST(Arguments, AViewInAClassIsCheckedAndItsLaunchIsAGuess) {
  device_buffer<int> data("data", 3);
  launch(through_class, {1, 1}, with_constructor(data));
  const std::string launched = "probably " + support::place(__LINE__ - 1);
  EXPECT_REPORT(support::caught_by_waiting(), out_of_bounds, "index 3 of \"data\"", launched);
}
#endif

TEST(Arguments, AConfigWhoseStreamHasDiedIsRefused) {
  device_buffer<unsigned char> out(1);
  const launch_config config = cover(1).on(stream{});
  const stream at_the_same_address;
  EXPECT_REFUSED(launch(echo<int>, config, out, 0), unallocated, "the stream has been destroyed");
  EXPECT_REFUSED(fill(out, 0, config.stream), unallocated, "the stream");
  EXPECT_REFUSED((void)to_vector(out, config.stream), unallocated, "the stream");
  EXPECT_REFUSED(device_buffer<int>(1, config.stream), unallocated, "the stream");
  EXPECT_REFUSED(config.stream.synchronize(), unallocated, "the stream");
  EXPECT_REFUSED(event().record(config.stream), unallocated, "the stream");
}

template <class Pointer, class = void>
constexpr bool temporary_increments = false;
template <class Pointer>
constexpr bool temporary_increments<Pointer, std::void_t<decltype(++(std::declval<Pointer>() + 1))>> = true;

static_assert(temporary_increments<device_ptr<int>>);
#if CUGUARD_CHECKS
static_assert(!temporary_increments<restrict_ptr<int>>, "as for the raw pointer that it is in release");
#endif

TEST(BuildModes, AHostBuffersIteratorIsAClassInBoth) {
  host_buffer<int> host(5);
  copy(host, std::vector{9, 3, 2, 1, 0});
  std::sort(++host.begin(), --host.end());
  const host_buffer<int>::iterator::value_type second = host.begin()[1];
  const host_buffer<int>::const_iterator last = host.end() - 1;
  EXPECT_EQ(second, 1);
  EXPECT_EQ(last - host.cspan().begin(), 4);
  EXPECT_EQ(std::vector<int>(host.begin(), host.end()), (std::vector{9, 1, 2, 3, 0}));
}

}  // namespace
