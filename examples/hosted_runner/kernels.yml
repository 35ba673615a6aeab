# Tests a project's kernels on the emulator, on a runner with no GPU and no CUDA Toolkit. Copy it to
# .github/workflows/. It expects cuguard as a submodule in third_party/cuguard, and tests that come from
# cuguard_add_emulated_executable.
name: Kernels
on: [push, pull_request]
permissions:
  contents: read

jobs:
  emulated:
    runs-on: ubuntu-24.04
    defaults:
      run:
        shell: bash -el {0}  # A login shell has the environment active.
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: mamba-org/setup-micromamba@v2
        with:
          environment-file: third_party/cuguard/environment.yml
          cache-environment: true
      - run: cmake -B build
      - run: cmake --build build --parallel 4
      - run: ctest --test-dir build --output-on-failure --no-tests=error
        env:
          CUGUARD_WARNINGS: error
