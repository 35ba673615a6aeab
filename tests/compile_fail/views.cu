// Views where another kind is needed.
#include <cuguard/cuguard.hpp>

#include <vector>

__global__ void takes_restrict(cuguard::restrict_ptr<float>) {}
__global__ void takes_ptr(cuguard::device_ptr<float>) {}

__global__ void leave_the_checks(cuguard::device_span<float> span, cuguard::restrict_ptr<float> only) {
#ifdef VIEW_ASSIGNED_TO_POINTER  // error: use_auto_or_raw
  float* row = span + 4;
#else
  auto row = span + 4;
#endif
#ifdef VIEW_CAST_TO_POINTER  // error: use_as_for_another_type_or_raw
  auto wide = (float2*)span;
#else
  auto wide = cuguard::as<float2>(span);
#endif
#ifdef RESTRICT_TO_PLAIN_POINTER  // error: use_unrestricted
  cuguard::device_ptr<float> plain = only;
#else
  cuguard::device_ptr<float> plain = cuguard::unrestricted(only);
#endif
  plain[0] = row[0] + wide[0].x;
}

void pass(cuguard::device_span<float> span, std::vector<float>& h) {
#ifdef SPAN_TO_RESTRICT  // error: restricted
  takes_restrict<<<1, 1>>>(span);
#else
  takes_restrict<<<1, 1>>>(cuguard::restricted(span));
#endif
  auto d = cuguard::to_device(h);
#ifdef VECTOR_TO_POINTER_IN_CHEVRONS  // error: use_to_device
  takes_ptr<<<1, 1>>>(h);
#else
  takes_ptr<<<1, 1>>>(d);
#endif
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
