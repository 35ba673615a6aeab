// Of the toolkit's header the emulator has the primitives, and not `nvcuda::experimental::pipeline`.
#pragma once

#include <cuda_pipeline_primitives.h>
