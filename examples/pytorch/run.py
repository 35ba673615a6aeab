"""Builds the extension checked and release, and tests both with each of PyTorch's allocators."""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
MODES = ("checked", "release")
# PyTorch chooses its allocator as it starts, so each needs a process of its own.
ALLOCATORS = ("backend:native", "backend:cudaMallocAsync", "expandable_segments:True")
SECONDS_FOR_EACH = 300
SKIPPED = 77  # As CTest is told.


def what_is_missing():
    try:
        import torch
    except ImportError:
        return "PyTorch is not installed"
    return None if torch.cuda.is_available() else "PyTorch sees no GPU"


def passes(library: Path, build: Path, mode: str, allocator: str) -> bool:
    environment = {
        **os.environ,
        "EXAMPLE_LIBRARY": str(library),
        "EXAMPLE_BUILD": str(build / mode),
        "EXAMPLE_MODE": mode,
        "PYTORCH_CUDA_ALLOC_CONF": allocator,
        "CUGUARD_WARNINGS": "error",  # So that a false alarm fails a test.
    }
    environment.pop("PYTORCH_ALLOC_CONF", None)
    command = [sys.executable, "-B", "-X", "faulthandler", str(HERE / "test_lookup.py")]
    try:
        run = subprocess.run(command, env=environment, timeout=SECONDS_FOR_EACH, stdout=subprocess.PIPE,
                             stderr=subprocess.STDOUT)
        outcome, output = f"exit status {run.returncode}" if run.returncode else "passed", run.stdout
    except subprocess.TimeoutExpired as stopped:
        outcome, output = "timed out", stopped.stdout or b""
    print(f"{output.decode(errors='replace')}== {mode}, {allocator}: {outcome}\n", flush=True)
    return outcome == "passed"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", type=Path, help="the path of libcuguard.a")
    library = parser.parse_args().library.resolve()
    if missing := what_is_missing():
        print(f"Skipped: {missing}")
        return SKIPPED
    if not library.is_file():
        parser.error(f"{library} does not exist: build the target cuguard_core")

    with tempfile.TemporaryDirectory() as build, ThreadPoolExecutor() as threads:
        # A mode's first run builds the extension for the others.
        results = threads.map(lambda mode: [passes(library, Path(build), mode, a) for a in ALLOCATORS], MODES)
        return 0 if all(all(of_mode) for of_mode in results) else 1


if __name__ == "__main__":
    sys.exit(main())
