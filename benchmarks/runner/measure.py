"""Runs the benchmark programs and the compiler, and keeps what they report."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
SECTIONS = ("applications", "first_use", "kernels", "sanitizers", "calls", "copies", "iterators", "fill", "growth",
            "bookkeeping", "tracking_off", "compile")
MODES = ("release", "checked")
COMPILED = ("small_cuguard", "small_thrust", "accesses_cuguard", "accesses_raw")
TRACKING_OFF = ("CUGUARD_TRACKING=off",)
# Each in its own process: large allocations disturb short calls, and a non-blocking stream slows checked launches.
CALLS = ("^(launch/default|allocate|pooled)/", "^first_launches/", "^launch/non_blocking/")


class Job(NamedTuple):
    """Jobs that agree in `program`, `sanitized` and `environment` must report different benchmarks."""

    section: str
    program: str
    filter: str = "."
    repetitions: int = 0  # Unless the program sets its own.
    sanitized: bool = False
    environment: tuple[str, ...] = ()  # Each is NAME=value.
    processes: int = 1  # They run in turn, and their results count as repetitions.


QUIET_JOBS = [
    *(Job("applications", f"applications_{mode}", repetitions=7) for mode in MODES),
    Job("tracking_off", "applications_checked", repetitions=5, environment=TRACKING_OFF),
    Job("first_use", "first_use_release", "/raw", processes=3),
    *(Job("first_use", f"first_use_{mode}", "/cuguard", processes=3) for mode in MODES),
    *(Job("kernels", f"kernels_{mode}") for mode in MODES),
    Job("tracking_off", "kernels_checked", "/(raw|span|chevrons)/", environment=TRACKING_OFF),
    *(Job(section, f"host_{mode}", pattern) for mode in MODES for section, pattern in (
        *(("calls", pattern) for pattern in CALLS),
        ("copies", "^[a-z_]*(upload|download)/"),
        ("iterators", "^(copy_in|copy_out|range_for)/"),
        ("fill", "^fill/"),
        ("growth", "^(regrow|append)/"))),
    *(Job("tracking_off", "host_checked", pattern, environment=TRACKING_OFF) for pattern in CALLS),
    *(Job("bookkeeping", f"bookkeeping_{mode}", repetitions=3) for mode in MODES),
    Job("sanitizers", "applications_instrumented", sanitized=True),
    Job("sanitizers", "applications_release", "/raw", sanitized=True),
]
# Timed by the device, so the compiler may run beside them.
DEVICE_TIMED_JOBS = [
    Job("sanitizers", "kernels_raw", sanitized=True),
    Job("sanitizers", "kernels_instrumented", sanitized=True),
]


def execute(command, timeout, environment=()):
    """Returns the seconds taken, the output, and what went wrong or None."""
    variables = {**os.environ, **dict(setting.split("=", 1) for setting in environment)}
    start = time.perf_counter()
    try:
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                                   errors="replace", start_new_session=True, env=variables)
    except OSError as error:
        return 0, "", f"{Path(command[0]).name}: {error.strerror}"
    try:
        output = process.communicate(timeout=timeout)[0]
        problem = f"exit status {process.returncode}" if process.returncode else None
    except (subprocess.TimeoutExpired, KeyboardInterrupt) as stop:
        os.killpg(process.pid, signal.SIGKILL)  # The sanitizer and nvcc have children.
        if isinstance(stop, KeyboardInterrupt):
            raise
        output, problem = process.communicate()[0], f"stopped after {timeout:g} s"
    return time.perf_counter() - start, output, problem


def finished_rows(report):
    """The rows of Google Benchmark's JSON, even if the program died while writing it."""
    rows, rest = [], report.partition('"benchmarks": [')[2]
    try:
        while True:
            rest = rest.lstrip(", \n")
            row, end = json.JSONDecoder().raw_decode(rest)
            rows.append(row)
            rest = rest[end:]
    except ValueError:
        return rows


class Session:
    def __init__(self, options):
        self.options = options
        self.processors = len(os.sched_getaffinity(0))
        self.saved = {"machine": self.describe_machine(), "jobs": [], "compiles": []}

    def run(self):
        """Returns the raw results, which are also saved after each program."""
        self.run_jobs(QUIET_JOBS)
        sources = COMPILED * 2 if "compile" in self.options.only else ()
        with ThreadPoolExecutor(max(1, self.processors // 2)) as pool:
            compiles = pool.map(self.compile, sources)
            self.run_jobs(DEVICE_TIMED_JOBS)
            self.saved["compiles"] = list(compiles)
        self.save()
        return self.saved

    def run_jobs(self, jobs):
        for job in jobs:
            if job.section in self.options.only:
                self.saved["jobs"].append(self.run_job(job))
                self.save()

    def run_job(self, job):
        runs = [self.run_process(job) for _ in range(job.processes)]
        failed = next((run for run in runs if run["problem"]), runs[0])
        return {**job._asdict(), **failed, "seconds": sum(run["seconds"] for run in runs),
                "rows": [row for run in runs for row in run["rows"]]}

    def run_process(self, job):
        with tempfile.NamedTemporaryFile("r", errors="replace") as report:
            command = [str(self.options.build.resolve() / "benchmarks" / job.program),
                       f"--benchmark_filter={job.filter}", "--benchmark_enable_random_interleaving=true",
                       f"--benchmark_out={report.name}", "--benchmark_out_format=json"]
            if job.repetitions:
                command.append(f"--benchmark_repetitions={job.repetitions}")
            if job.sanitized:
                command = [self.options.sanitizer, "--tool", "memcheck", "--error-exitcode", "1", *command]
            seconds, output, problem = execute(command, self.options.timeout, job.environment)
            rows = finished_rows(report.read())
        problem = problem or (None if rows else "no results")
        self.log(" ".join([*job.environment, job.program, job.filter, f"({job.section})"]), seconds, output, problem)
        return {"seconds": seconds, "problem": problem, "rows": rows, "output": output[-4000:] if problem else ""}

    def compile(self, source):
        with tempfile.TemporaryDirectory() as scratch:
            seconds, output, problem = execute(
                [self.options.nvcc, "-std=c++17", "-O2", f"-arch={self.options.arch}", "-DCUGUARD_CHECKS=1",
                 f"-I{ROOT}/include", "-c", f"{ROOT}/benchmarks/compile_time/{source}.cu",
                 "-o", f"{scratch}/out.o"], self.options.timeout)
        self.log(f"nvcc {source}.cu", seconds, output, problem)
        return {"source": source, "seconds": seconds, "problem": problem}

    def describe_machine(self):
        def ask(marker, *command):
            _, output, problem = execute(command, 30)
            lines = [line for line in output.splitlines() if marker in line]
            return lines[0].strip() if lines and not problem else "unknown"

        return {
            "gpu": ask("", "nvidia-smi", "--query-gpu=name", "--format=csv,noheader"),
            "nvcc": ask("release", self.options.nvcc, "--version").rpartition(" V")[2],
            "processors": self.processors,
        }

    def save(self):
        (self.options.out / "results.json").write_text(json.dumps(self.saved))

    @staticmethod
    def log(what, seconds, output, problem):
        detail = f": FAILED, {problem}\n{output[-1000:]}" if problem else ""
        sys.stderr.write(f"{seconds:5.1f} s  {what}{detail}\n")
