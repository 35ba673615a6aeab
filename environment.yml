# CUDA's headers, which is all of it that the emulator needs:
#
#   micromamba create -f environment.yml && micromamba activate cuguard
#
# On Arm, write linux-aarch64 for linux-64.
name: cuguard
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-version=13.0
  - cuda-cudart-dev_linux-64
  - cuda-crt-dev_linux-64
