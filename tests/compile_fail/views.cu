// Views where another kind is needed.
#include <cuguard/cuguard.hpp>

#include <vector>

__global__ void leave_the_checks(cuguard::device_span<float> span, cuguard::restrict_ptr<float> only) {
#ifdef VIEW_ASSIGNED_TO_POINTER  // error: use_auto_or_raw
  float* row = cuguard::strided(span, 0, 4, 2);
#else
  auto row = cuguard::strided(span, 0, 4, 2);
#endif
#ifdef VIEW_CAST_TO_POINTER  // error: use_as_for_another_type_or_raw
  auto wide = (float2*)span;
#else
  auto wide = cuguard::as<float2>(span);
#endif
  cuguard::device_ptr<float> plain = cuguard::unrestricted(only);
  plain[0] = row[0] + wide[0].x;
}

void capture(const std::vector<float>& h) {
  auto d = cuguard::to_device(h);
#ifdef BUFFER_CAPTURED  // error: capture_its_span_in_a_lambda
  [d] { return d.size(); }();
#else
  [view = d.span()] { return view.size(); }();
#endif
}

struct particle {
  float x, v;
};

void copy_structs(const particle* first) {
#ifdef STRUCTS_IN_BRACES  // error: name the element type
  (void)cuguard::to_device("particles", {first, 4});
#else
  (void)cuguard::to_device<particle>("particles", {first, 4});
#endif
}

// Advice must not make these overloads ambiguous, since they compile with 1.0.
char pick(float*);
char pick(cuguard::host_span<float>);
long pick(cuguard::device_ptr<float>);
static_assert(sizeof(pick(cuguard::device_span<float>())) == sizeof(long));
static_assert(sizeof(pick(std::declval<std::vector<float>&>())) == sizeof(char));

char pick_pointer(cuguard::restrict_ptr<float>);
long pick_pointer(cuguard::device_ptr<float>);
static_assert(sizeof(pick_pointer(cuguard::device_span<float>())) == sizeof(long));
