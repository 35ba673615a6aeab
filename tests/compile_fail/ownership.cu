// Copied owners and views of temporaries (catalogue row 36), 0 as a stream, and a value in a constructor.
#include <cuguard/cuguard.hpp>

cuguard::device_buffer<float> make_buffer();
void use_span(cuguard::device_span<const float>);
__global__ void takes_span(cuguard::device_span<const float>) {}

void copy_an_owner(cuguard::device_buffer<float>& d, cuguard::device_buffer<float>& other) {
#ifdef OWNER_COPIED  // error: use_clone_to_copy_or_std_move
  cuguard::device_buffer<float> copy = d;
#else
  cuguard::device_buffer<float> copy = d.clone();
#endif
#ifdef OWNER_ASSIGNED  // error: use_clone_to_copy_or_std_move
  other = copy;
#else
  other = std::move(copy);
#endif
}

void view_a_temporary() {
  const auto stored = make_buffer();
#ifdef TEMPORARY_CONVERTED  // error: store_the_buffer_in_a_variable
  use_span(make_buffer());
#else
  use_span(stored);
#endif
#ifdef SPAN_OF_TEMPORARY  // error: store_the_buffer_in_a_variable
  use_span(make_buffer().span());
#else
  use_span(stored.span());
#endif
#ifdef TEMPORARY_LAUNCHED  // error: temporary buffer.*Store it in a variable
  cuguard::launch(takes_span, {1, 1}, make_buffer());
#else
  cuguard::launch(takes_span, {1, 1}, stored);
#endif
}

void name_the_default_stream(cuguard::device_buffer<float>& d) {
#ifdef ZERO_AS_STREAM  // error: write_empty_braces_for_the_default_stream
  cuguard::fill_async(d, 1.0f, 0);
#else
  cuguard::fill_async(d, 1.0f, {});
#endif
}

void start_from_a_value() {
#ifdef VALUE_IN_CONSTRUCTOR  // error: use_fill_for_a_value
  cuguard::device_buffer<float> x(4, 1.0f);
#else
  cuguard::device_buffer<float> x(4);
#endif
#ifdef VALUE_AFTER_A_NAME  // error: use_fill_for_a_value
  cuguard::device_buffer<int> y("y", 4, 0);
#else
  cuguard::device_buffer<int> y("y", 4);
#endif
  cuguard::fill(x, 1.0f);
  cuguard::fill(y, 0);
}
