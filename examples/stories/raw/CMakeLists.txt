# The stories in plain CUDA, with their mistakes. Each test requires the report that the emulator prints.
# Without its checks, which step aside for these sanitizers, the programs would only crash.
if(NOT CUGUARD_EMULATOR_CHECKS OR CMAKE_CXX_FLAGS MATCHES "-fsanitize=[a-z,]*(address|thread|memory)")
  return()
endif()

# The arguments after the name are patterns for parts of the report, in their order.
function(add_raw_story number name)
  cuguard_add_tested_variants(raw_story_${name} SOURCES ${number}_${name}.cu VARIANTS emulated)
  list(JOIN ARGN ".*" report)
  set_tests_properties(raw_story_${name}.emulated PROPERTIES PASS_REGULAR_EXPRESSION "${report}")
endfunction()

add_raw_story(1 stray_ampersand
  "wrong memory space: the destination of a transfer should be device memory"
  "at +1_stray_ampersand.cu:10[^0-9]")
add_raw_story(2 host_array
  "cuguard: wrong memory space: read of 4 bytes at 0x[0-9a-f]+, which is not device memory"
  "at +2_host_array.cu:4," " 3 threads failed"
  "launched +2_host_array.cu:11, kernel twice")
add_raw_story(3 never_allocated
  "cuguard: null pointer: atomic access of 4 bytes at offset 0 from null"
  "at +3_never_allocated.cu:7," " 3 threads failed"
  "launched +3_never_allocated.cu:15, kernel tally")
add_raw_story(4 bucket_sort
  "cuguard: out of bounds: write of 4 bytes at offset 32 of an allocation of 32 bytes"
  "at +4_bucket_sort.cu:19, block .0,0,0., thread .3,0,0."
  "launched +4_bucket_sort.cu:29, kernel scatter"
  "allocated +4_bucket_sort.cu:27")
add_raw_story(5 innocent_copy
  "cuguard: null pointer: read of 4 bytes at offset 0 from null"
  "at +5_innocent_copy.cu:6," " 32 threads failed"
  "launched +5_innocent_copy.cu:14, kernel scale")
