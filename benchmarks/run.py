#!/usr/bin/env python3
"""Runs cuguard's benchmarks on a GPU, saves the results, prints the ratio tables and draws the chart.

Exits with 1 if a program failed.
"""

import argparse
import json
import shutil
import sys
from pathlib import Path

sys.dont_write_bytecode = True

from runner import chart, measure, tables
from runner.results import Results

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs" / "performance.md"
CHART = "checked_cost.svg"
BEGIN, END = "<!-- begin results -->", "<!-- end results -->"


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--build", type=Path, default=ROOT / "build-benchmark", help="the CMake build directory")
    add("--out", type=Path, help=f"the directory for results.json, tables.md and {CHART}; by default --build")
    add("--only", nargs="+", choices=measure.SECTIONS, default=measure.SECTIONS, metavar="SECTION",
        help="some of: " + ", ".join(measure.SECTIONS))
    add("--load", nargs="+", type=Path, metavar="JSON",
        help="run nothing, and report saved results; a later file's programs replace an earlier one's")
    add("--update-docs", nargs="?", type=Path, const=PAGE, metavar="PAGE",
        help="replace the marked part of docs/performance.md, or of PAGE, and put the chart beside it")
    add("--toolkit-bin", type=Path, default="/usr/local/cuda/bin", metavar="DIRECTORY",
        help="where to find nvcc and compute-sanitizer if they are not on the PATH")
    add("--nvcc", help="the nvcc to time")
    add("--sanitizer", help="the compute-sanitizer to compare with")
    add("--arch", default="native", help="nvcc's -arch for the compile times")
    add("--timeout", type=float, default=120, help="seconds that one program may take")
    options = parser.parse_args()
    options.out = options.out or options.build

    def find(tool):
        return shutil.which(tool) or str(options.toolkit_bin / tool)

    options.nvcc = options.nvcc or find("nvcc")
    options.sanitizer = options.sanitizer or find("compute-sanitizer")
    return options


def update_page(page, text, picture):
    before, begin, rest = page.read_text(encoding="utf-8").partition(BEGIN)
    _, end, after = rest.partition(END)
    if not (begin and end):
        sys.exit(f"{page} needs the lines {BEGIN} and {END}")
    if picture:
        page.with_name(CHART).write_text(picture, encoding="utf-8")
        text = f"![The cost of checking each program and kernel, with cuguard and with other tools]({CHART})\n\n{text}"
    page.write_text(f"{before}{BEGIN}\n\n{text}\n{END}{after}", encoding="utf-8")


def main():
    options = parse_arguments()
    options.out.mkdir(parents=True, exist_ok=True)
    if options.load:
        results = Results([json.loads(path.read_text()) for path in options.load])
    else:
        results = Results([measure.Session(options).run()])

    text, picture = tables.render(results, options.only), chart.render(results)
    print(text)
    (options.out / "tables.md").write_text(text, encoding="utf-8")
    if picture:
        (options.out / CHART).write_text(picture, encoding="utf-8")
    if options.update_docs:
        update_page(options.update_docs, text, picture)
    return 1 if results.failures else 0


if __name__ == "__main__":
    sys.exit(main())
