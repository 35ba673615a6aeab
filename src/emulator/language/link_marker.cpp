// Every emulated .cu file refers to this, through the prelude.
extern "C" const char link_with_cuguard_nvcc_in_place_of_cudart = 0;
