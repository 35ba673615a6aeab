// All of cuguard but cccl.hpp, gtest.hpp, print.hpp, thrust.hpp and torch.hpp.
#pragma once

#include <cuguard/borrow.hpp>
#include <cuguard/casts.hpp>
#include <cuguard/checked_array.hpp>
#include <cuguard/device_buffer.hpp>
#include <cuguard/device_mdspan.hpp>
#include <cuguard/device_ptr.hpp>
#include <cuguard/device_span.hpp>
#include <cuguard/element.hpp>
#include <cuguard/error.hpp>
#include <cuguard/host_buffer.hpp>
#include <cuguard/host_span.hpp>
#include <cuguard/in_kernel.hpp>
#include <cuguard/intrinsics.hpp>
#include <cuguard/launch.hpp>
#include <cuguard/launch_config.hpp>
#include <cuguard/managed_buffer.hpp>
#include <cuguard/memory_resource.hpp>
#include <cuguard/memory_usage.hpp>
#include <cuguard/pitched_buffer.hpp>
#include <cuguard/restrict_ptr.hpp>
#include <cuguard/source_line.hpp>
#include <cuguard/stream.hpp>
#include <cuguard/strided_span.hpp>
#include <cuguard/transfer.hpp>
#include <cuguard/version.hpp>
