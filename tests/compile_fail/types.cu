// Types that cannot go to the device, or do not match: catalogue rows 7, 8 and 15.
#include <cuguard/cuguard.hpp>

#include <vector>

struct plain {
  float x;
};

struct with_destructor {
  __host__ __device__ ~with_destructor() {}
};

struct with_virtual_function {
  virtual float area() const { return 0; }
};

struct with_vector {
  std::vector<float> values;
};

struct with_view {
  cuguard::device_span<float> values;
};

template <class Parameter>
__global__ void takes(Parameter) {}

void pass_to_a_kernel(cuguard::device_buffer<float>& d, float x) {
#ifdef REFERENCE_PARAMETER  // error: reference parameter.*Take it by value
  cuguard::launch(takes<float&>, {1, 1}, x);
#else
  cuguard::launch(takes<float>, {1, 1}, x);
#endif
#ifdef OWNER_PARAMETER  // error: cannot own a buffer. Take a device_span
  cuguard::launch(takes<cuguard::device_buffer<float>>, {1, 1}, d);
#else
  cuguard::launch(takes<cuguard::device_span<float>>, {1, 1}, d);
#endif
#ifdef PARAMETER_WITH_DESTRUCTOR  // error: no destructor and no virtual functions. Use a plain struct
  cuguard::launch(takes<with_destructor>, {1, 1}, with_destructor{});
#else
  cuguard::launch(takes<plain>, {1, 1}, plain{x});
#endif
}

void allocate() {
#ifdef VIRTUAL_ELEMENT  // error: no destructor and no virtual functions. Use a plain struct
  cuguard::device_buffer<with_virtual_function> shapes(10);
#else
  cuguard::device_buffer<plain> shapes(10);
#endif
#ifdef ELEMENT_HOLDS_VECTOR  // error: no destructor and no virtual functions. Use a plain struct
  cuguard::device_buffer<with_vector> rows(10);
#else
  cuguard::device_buffer<with_view> rows(10);
#endif
}

void transfer(cuguard::device_buffer<double>& doubles, const cuguard::device_buffer<float>& floats) {
#ifdef FLOATS_COPIED_INTO_DOUBLES  // error: element types differ.*Use one type
  cuguard::copy(doubles, floats);
#else
  cuguard::copy(doubles, std::vector<double>(floats.size()));
#endif
#ifdef FLOATS_UPLOADED_INTO_DOUBLES  // error: element types differ.*Use one type
  cuguard::upload(doubles, std::vector<float>(10));
#else
  cuguard::upload(doubles, std::vector<double>(10));
#endif
}
