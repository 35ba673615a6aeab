// A kernel body with 500 accesses in a straight line: 250 reads of `in` and 250 writes to `out`, all
// distinct.
#pragma once

#define ACCESSES_2(k) out[i + (k)*stride] = 2.0f * in[i + (k)*stride];
#define ACCESSES_10(k) \
  ACCESSES_2(k) ACCESSES_2((k) + 1) ACCESSES_2((k) + 2) ACCESSES_2((k) + 3) ACCESSES_2((k) + 4)
#define ACCESSES_50(k) \
  ACCESSES_10(k) ACCESSES_10((k) + 5) ACCESSES_10((k) + 10) ACCESSES_10((k) + 15) ACCESSES_10((k) + 20)
#define ACCESSES_250(k) \
  ACCESSES_50(k) ACCESSES_50((k) + 25) ACCESSES_50((k) + 50) ACCESSES_50((k) + 75) ACCESSES_50((k) + 100)
#define ACCESSES_500 ACCESSES_250(0) ACCESSES_250(125)
