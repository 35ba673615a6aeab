// All of cuguard but the interop headers, <cuguard/thrust.hpp> and <cuguard/cccl.hpp>.
#pragma once

#include <cuguard/device_buffer.hpp>
#include <cuguard/device_ptr.hpp>
#include <cuguard/device_span.hpp>
#include <cuguard/element.hpp>
#include <cuguard/error.hpp>
#include <cuguard/host_buffer.hpp>
#include <cuguard/host_span.hpp>
#include <cuguard/launch.hpp>
#include <cuguard/launch_config.hpp>
#include <cuguard/stream.hpp>
#include <cuguard/transfer.hpp>
