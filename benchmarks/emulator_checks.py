#!/usr/bin/env python3
"""Prints what the emulator's access checks cost, from a program built with them and one built without."""

import argparse
import json
import statistics
import subprocess


def milliseconds(program):
    command = [program, "--benchmark_format=json", "--benchmark_repetitions=5", "--benchmark_min_time=0.1"]
    rows = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)["benchmarks"]
    return {row["run_name"].split("/")[1]: row["cpu_time"] / 1e6 for row in rows if row.get("aggregate_name") == "median"}


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("with_checks")
parser.add_argument("without_checks")
programs = parser.parse_args()

checked, plain = milliseconds(programs.with_checks), milliseconds(programs.without_checks)
print("| Kernel | Without, ms | With, ms | Ratio |\n|---|---|---|---|")
for name, time in checked.items():
    print(f"| {name} | {plain[name]:.2f} | {time:.2f} | {time / plain[name]:.1f} |")
print(f"| Geometric mean | | | {statistics.geometric_mean(checked[name] / plain[name] for name in checked):.1f} |")
