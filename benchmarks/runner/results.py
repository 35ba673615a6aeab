"""Looks figures up in raw results. What was not measured is None, and so is all that derives from it."""

import re
import statistics
from collections import defaultdict
from typing import NamedTuple

from .measure import TRACKING_OFF

KERNELS = ("triad", "triad4", "stencil", "reduce", "spmv", "histogram", "naive_gemm", "tiled_gemm")
# Kernels rewritten for cuguard, each with the one whose raw version it is compared with. No mean includes them.
REWRITTEN_KERNELS = {"row_column_gemm": "naive_gemm"}
APPLICATIONS = ("heat", "transformer", "pipeline", "wavefront", "factorisation", "passes", "histogram", "softmax",
                "lookups")
# The programs that run under compute-sanitizer: raw code as it is, and built with `nvcc --sanitize`.
SANITIZED_KERNELS = {"memcheck": "kernels_raw", "instrumented": "kernels_instrumented"}
SANITIZED_APPLICATIONS = {"memcheck": "applications_release", "instrumented": "applications_instrumented"}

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


def process_of(job):
    return job["program"], job["sanitized"], tuple(job.get("environment", ()))


class Results:
    """A cost is a time over that of the raw twin, from the same process unless that ran under the sanitizer."""

    def __init__(self, sessions):
        self.machines = list({str(s["machine"]): s["machine"] for s in sessions}.values())
        self.failures = []
        self._timings = {}
        self._compiles = {}
        jobs = {(*process_of(j), j["filter"]): j for s in sessions for j in s["jobs"]}
        for job in jobs.values():
            self._add_job(job)
        for run in next((s["compiles"] for s in reversed(sessions) if s["compiles"]), []):
            if run["problem"]:
                self.failures.append(f"nvcc {run['source']}.cu: {run['problem']}")
            else:
                self._compiles.setdefault(run["source"], []).append(run["seconds"])
        self._compare_checksums()

    def timing(self, program, name, sanitized=False, tracking=True):
        return self._timings.get((program, sanitized, () if tracking else TRACKING_OFF, name))

    def cost(self, program, name, twin, tracking=True):
        return ratio(self.timing(program, name, tracking=tracking), self.timing(program, twin, tracking=tracking))

    def compile_seconds(self, source):
        return min(self._compiles.get(source, []), default=None)

    def application_cost(self, name, build, tracking=True):
        """The build is a mode, or a key of SANITIZED_APPLICATIONS."""
        if build in SANITIZED_APPLICATIONS:
            return ratio(self.timing(SANITIZED_APPLICATIONS[build], f"{name}/raw", sanitized=True),
                         self.timing("applications_release", f"{name}/raw"))
        return self.cost(f"applications_{build}", f"{name}/cuguard", f"{name}/raw", tracking)

    def kernel_cost(self, kernel, variant, mode="checked", tracking=True):
        """The variant may also be a key of SANITIZED_KERNELS."""
        twin = f"{REWRITTEN_KERNELS.get(kernel, kernel)}/raw"
        if variant in SANITIZED_KERNELS:
            return ratio(self.timing(SANITIZED_KERNELS[variant], f"{kernel}/raw", sanitized=True),
                         self.timing("kernels_checked", twin))
        return self.cost(f"kernels_{mode}", f"{kernel}/{variant}", twin, tracking)

    def _add_job(self, job):
        if job["problem"]:
            self.failures.append(f"{job['program']} ({job['section']}): {job['problem']}")
        by_name = defaultdict(list)
        for row in job["rows"]:
            by_name[SETTINGS.sub("", row["run_name"])].append(row)
        for name, rows in by_name.items():
            errors = [row.get("error_message", "failed") for row in rows if row.get("error_occurred")]
            if errors:
                self.failures.append(f"{job['program']} {name} ({job['section']}): {' '.join(errors[0].split())}")
            else:
                self._timings[(*process_of(job), name)] = summarize(rows)

    def _compare_checksums(self):
        for application in APPLICATIONS:
            sums = {timing.counters.get("checksum") for (program, _, _, name), timing in self._timings.items()
                    if timing and program.startswith("applications") and name.startswith(f"{application}/")}
            if len(sums) > 1:
                self.failures.append(f"{application}: the builds give different results")
