cuguard_add_suite(library
  arrays_test.cu
  faults_test.cu
  graphs_test.cu
  launch_test.cu
  memory_usage_test.cpp
  owners_test.cpp
  pointers_test.cu
  streams_test.cpp
  text_test.cpp
  transfers_test.cpp
  views_test.cu)
cuguard_also_trust_launch(library)

# Each file has its own link to the mailbox; with relocatable device code, kernels also call across files.
cuguard_add_suite(several_files several_files_test.cu several_files_other.cu VARIANTS checked emulated)
if(has_nvcc)
  cuguard_add_suite(relocatable several_files_test.cu several_files_other.cu VARIANTS checked)
  set_target_properties(relocatable_checked PROPERTIES CUDA_SEPARABLE_COMPILATION ON)
endif()
