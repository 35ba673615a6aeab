"""Builds the extension, unless it is up to date, and loads it."""

from pathlib import Path

import torch
from torch.utils import cpp_extension

HERE = Path(__file__).resolve().parent


def load(library: Path, directory: Path, checked: bool):
    """Returns the extension's operators. `library` is libcuguard.a, and `directory` takes what is built."""
    directory.mkdir(parents=True, exist_ok=True)
    # The .cpp and the .cu file pass views to each other, so they must be in the same mode.
    flags = [f"-DCUGUARD_CHECKS={int(checked)}", "-O2"]
    cpp_extension.load(
        name="cuguard_example",
        sources=[str(HERE / "binding.cpp"), str(HERE / "lookup.cu")],
        extra_include_paths=[str(HERE.parents[1] / "include")],
        extra_cflags=flags,
        extra_cuda_cflags=flags,
        extra_ldflags=[str(library)],
        build_directory=str(directory),
        is_python_module=False,
    )
    return torch.ops.cuguard_example
