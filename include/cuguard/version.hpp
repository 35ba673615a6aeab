#pragma once

/// `major * 10000 + minor * 100 + patch`, for `#if CUGUARD_VERSION >= 10100`. Version 1.0 does not define it.
#define CUGUARD_VERSION 10100
