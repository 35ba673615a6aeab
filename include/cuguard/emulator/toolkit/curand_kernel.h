// cuRAND's device functions, from its own headers. Those have a branch for the host beside each one that
// needs a card, with the same generators.
#pragma once
#pragma GCC system_header

#if !__has_include_next(<curand_kernel.h>)
#pragma message "cuguard emulator: cuRAND is not installed, so curand_kernel.h declares nothing"
#elif !defined(CUGUARD_KERNEL_LANGUAGE)
#include_next <curand_kernel.h>
#else
#include <curand_mrg32k3a.h>
#include <curand_mtgp32_kernel.h>
#include <curand_precalc.h>

// Without this, the host's normal distributions of the quasirandom generators are always 0.
#define HOST_HAVE_ERFCINVF

// The host's branches have their own copies of the tables for skipping ahead, which a kernel may not read.
#define mrg32k3aM1Host mrg32k3aM1
#define mrg32k3aM1SeqHost mrg32k3aM1Seq
#define mrg32k3aM1SubSeqHost mrg32k3aM1SubSeq
#define mrg32k3aM2Host mrg32k3aM2
#define mrg32k3aM2SeqHost mrg32k3aM2Seq
#define mrg32k3aM2SubSeqHost mrg32k3aM2SubSeq
#define precalc_xorwow_matrix_host precalc_xorwow_matrix
#define precalc_xorwow_offset_matrix_host precalc_xorwow_offset_matrix

// clang-format off
#include <cuguard/emulator/hide_nvcc.hpp>
#include_next <curand_kernel.h>
#include <cuguard/emulator/restore_nvcc.hpp>
// clang-format on
#endif
