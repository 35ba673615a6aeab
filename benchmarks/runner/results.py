"""Looks figures up in raw results. What was not measured is None, and so is all that derives from it."""

import re
import statistics
from collections import defaultdict
from typing import NamedTuple

MEMORY_BOUND = ("triad", "triad4", "stencil", "reduce", "spmv", "histogram")
KERNELS = (*MEMORY_BOUND, "naive_gemm", "tiled_gemm")
APPLICATIONS = ("heat", "transformer", "pipeline", "wavefront", "factorisation", "passes", "histogram", "softmax",
                "lookups")
SANITIZED_KERNELS = {"instrumented": "kernels_instrumented", "memcheck": "kernels_raw"}

SECONDS_IN = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1}
SETTINGS = re.compile(r"/(real_time|manual_time|(iterations|repeats|min_time|min_warmup_time):[^/]*)")


class Timing(NamedTuple):
    """In seconds."""

    median: float
    least: float
    most: float
    counters: dict


def ratio(a, b):
    return a.median / b.median if a and b else None


def geometric_mean(values):
    values = list(values)
    return None if None in values else statistics.geometric_mean(values)


def summarize(rows):
    """From the repetitions of one benchmark, or else from its aggregates."""
    def seconds(row):
        return row["real_time"] * SECONDS_IN[row["time_unit"]]

    times = [seconds(row) for row in rows if "aggregate_name" not in row]
    if times:
        return Timing(statistics.median(times), min(times), max(times), rows[0])
    named = {row["aggregate_name"]: row for row in rows}
    if "median" not in named:
        return None
    median = named["median"]
    return Timing(*(seconds(named.get(name, median)) for name in ("median", "min", "max")), median)


class Results:
    def __init__(self, sessions):
        self.machines = list({str(s["machine"]): s["machine"] for s in sessions}.values())
        self.failures = []
        self._timings = {}
        self._compiles = {}
        jobs = {(j["program"], j["filter"], j["sanitized"]): j for s in sessions for j in s["jobs"]}
        for job in jobs.values():
            self._add_job(job)
        for run in next((s["compiles"] for s in reversed(sessions) if s["compiles"]), []):
            if run["problem"]:
                self.failures.append(f"nvcc {run['source']}.cu: {run['problem']}")
            else:
                self._compiles.setdefault(run["source"], []).append(run["seconds"])
        self._compare_checksums()

    def timing(self, program, name, sanitized=False):
        return self._timings.get((program, name, sanitized))

    def compile_seconds(self, source):
        return min(self._compiles.get(source, []), default=None)

    def checked_cost(self, kernel, variant):
        """Over the raw kernel. The variant may also be a key of SANITIZED_KERNELS."""
        if variant in SANITIZED_KERNELS:
            timing = self.timing(SANITIZED_KERNELS[variant], f"{kernel}/raw", sanitized=True)
        else:
            timing = self.timing("kernels_checked", f"{kernel}/{variant}")
        return ratio(timing, self.timing("kernels_checked", f"{kernel}/raw"))

    def mean_checked_cost(self, variant):
        return geometric_mean(self.checked_cost(kernel, variant) for kernel in KERNELS)

    def _add_job(self, job):
        if job["problem"]:
            self.failures.append(f"{job['program']} ({job['section']}): {job['problem']}")
        by_name = defaultdict(list)
        for row in job["rows"]:
            by_name[SETTINGS.sub("", row["run_name"])].append(row)
        for name, rows in by_name.items():
            errors = [row.get("error_message", "failed") for row in rows if row.get("error_occurred")]
            if errors:
                self.failures.append(f"{job['program']} {name}: {' '.join(errors[0].split())}")
            else:
                self._timings[job["program"], name, job["sanitized"]] = summarize(rows)

    def _compare_checksums(self):
        for application in APPLICATIONS:
            sums = {timing.counters.get("checksum") for (program, name, _), timing in self._timings.items()
                    if timing and program.startswith("applications") and name.startswith(f"{application}/")}
            if len(sums) > 1:
                self.failures.append(f"{application}: the builds give different results")
