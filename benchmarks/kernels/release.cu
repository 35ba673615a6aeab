// The kernels with cuguard's checks off, beside their raw twins.
#include "cuguard_suite.cuh"
#include "row_column_gemm.cuh"

int main(int argc, char** argv) {
  using namespace kernels;
  return suite<cuguard_memory>(repetitions)
      .with<row_column_gemm_workload, with_launch<span_views>>("span")
      .run<with_pointers<raw_views>, with_pointers<restrict_views>, with_launch<span_views>,
           with_launch<ptr_views>, with_launch<restrict_ptr_views>>(argc, argv, "raw", "restrict", "span",
                                                                    "ptr", "restrict_ptr");
}
