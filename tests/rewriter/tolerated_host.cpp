// The host's part of tolerated.cu.

int pun_on_host(int* whole, float* real) {
  *whole = 1;
  *real = 0;
  return *whole;
}

#ifdef BY_CUGUARD_NVCC
int store_on_host(int* target) { *target = 1; }
#endif
