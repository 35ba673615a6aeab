"""The results part of docs/performance.md: whole programs, then kernels, then single calls."""

from .markdown import bullets, duration, number, section, table
from .measure import MODES
from .results import APPLICATIONS, KERNELS, REWRITTEN_KERNELS, geometric_mean

KIB, MIB = 1 << 10, 1 << 20
MEAN = "**Geometric mean**"
SANITIZERS = {"memcheck": "Sanitizer", "instrumented": "Sanitizer, compiled in"}
CALL_HEADER = ["Call", "Compared with", "Its time", "Release", "Checked"]

LEGEND = (
    "A figure without a unit is a time over that of raw CUDA: 1.00 is free, and 2.00 takes twice as long. A time is "
    "a median, with the least and the most in brackets.",
    "**Raw** is the same code with pointers and the CUDA runtime. **Release** is cuguard with its checks compiled "
    "out, and **Checked** has them all on. **Tracking off** is the checked build with `CUGUARD_TRACKING=off` in the "
    "environment.",
    "**Sanitizer** is the raw code under `compute-sanitizer --tool memcheck`. **Compiled in** is the same after a "
    "build with `nvcc --sanitize memcheck`.",
)
PROGRAMS_DO = {
    "heat": "1,000 steps of a stencil, in shared tiles",
    "transformer": "One block's forward pass, in an arena of tensors",
    "pipeline": "Copies through pinned memory on two streams, then a sort",
    "wavefront": "Sequence alignment: 1,024 small launches with shared tiles",
    "factorisation": "Blocked LU in shared tiles",
    "passes": "Image smoothing, through buffers that only kernels write",
    "histogram": "Byte counters in shared memory",
    "softmax": "Row pointers and warp reductions",
    "lookups": "Binary searches through a struct of views, inside Thrust",
}
KERNELS_DO = {
    "triad": "`a[i] = b[i] + 3 * c[i]`",
    "triad4": "The same, four elements a thread",
    "stencil": "The mean of five neighbours",
    "reduce": "A sum through shared memory",
    "spmv": "A sparse matrix times a vector",
    "histogram": "Atomics in global memory",
    "naive_gemm": "A matrix product, two loads a step",
    "tiled_gemm": "The same in shared tiles",
    "row_column_gemm": "naive_gemm, written with `row` and `column`",
}


def size(n):
    return f"{n // MIB} MiB" if n >= MIB else f"{n // KIB} KiB"


def mean_row(costs):
    return [MEAN, "", "", *(number(geometric_mean(column)) for column in zip(*costs))]


def programs(results):
    def costs(name):
        return [*(results.application_cost(name, mode) for mode in MODES),
                results.application_cost(name, "checked", tracking=False),
                *(results.application_cost(name, build) for build in SANITIZERS)]

    rows = [[name, PROGRAMS_DO[name], duration(results.timing("applications_release", f"{name}/raw")),
             *map(number, costs(name))] for name in APPLICATIONS]
    header = ["Program", "What it does", "Raw", "Release", "Checked", "Tracking off", *SANITIZERS.values()]
    return section("Whole programs", "From the first allocation to the last free, with all copies and launches.",
                   table(header, [*rows, mean_row(map(costs, APPLICATIONS))]))


def first_use(results):
    times = [results.timing("first_use_release", "first_use/raw"),
             *(results.timing(f"first_use_{mode}", "first_use/cuguard") for mode in MODES)]
    return section("The first use in a process", "These times include what a process pays only once, except for "
                   "creating the CUDA context.",
                   table(["", "Raw", "Release", "Checked"],
                         [["Allocate 32 MiB, upload, launch, download and free", *map(duration, times)]], labels=1))


def other_views_note(results):
    pointer = [geometric_mean(results.kernel_cost(k, "ptr", mode) for k in KERNELS) for mode in MODES]
    restricted = geometric_mean(results.cost("kernels_release", f"{k}/restrict_ptr", f"{k}/restrict")
                                for k in KERNELS)
    if None in (*pointer, restricted):
        return None
    return (f"With `device_ptr` the mean is {number(pointer[0])} in release, and {number(pointer[1])} checked through "
            f"`launch`. In release, `restrict_ptr` takes {number(restricted)} times as long as `__restrict__`.")


def registers_note(results):
    def counters(name, *variants):
        timings = [results.timing("kernels_checked", f"{k}/{v}") for k in KERNELS for v in variants]
        return [round(timing.counters[name]) for timing in timings if timing]

    raw, checked = counters("registers", "raw"), counters("registers", "span", "ptr")
    if not (raw and checked):
        return None
    return (f"A thread has {min(raw)} to {max(raw)} registers raw, and {min(checked)} to {max(checked)} checked. "
            f"Every checked kernel can have blocks of {min(counters('max_threads', 'span', 'ptr'))} threads.")


def kernels(results):
    def costs(kernel):
        return [results.kernel_cost(kernel, "span", "release"),
                *(results.kernel_cost(kernel, variant) for variant in ("span", "chevrons", "first_write")),
                *(results.kernel_cost(kernel, variant, tracking=False) for variant in ("span", "chevrons"))]

    def row(kernel):
        raw = results.timing("kernels_checked", f"{REWRITTEN_KERNELS.get(kernel, kernel)}/raw")
        return [kernel, KERNELS_DO[kernel], duration(raw), *map(number, costs(kernel))]

    header = ["Kernel", "What it does", "Raw", "Release", "`launch`", "`<<<>>>`", "First write",
              "`launch`, tracking off", "`<<<>>>`, tracking off"]
    rows = [*map(row, KERNELS), mean_row(map(costs, KERNELS)), *map(row, REWRITTEN_KERNELS)]
    return section("Kernels", "Time on the device, with `device_span` parameters.", table(header, rows), (
        "**`launch`** and **`<<<>>>`** are the two ways to start the checked kernel, on buffers that have been "
        "written. **First write** is `launch` with a newly allocated output, where the kernel also records which "
        "elements it writes.",
        "The mean is of the eight kernels above it, whose source is that of the raw kernel but for its types.",
        other_views_note(results), registers_note(results)))


def other_tools(results):
    def row(label, variant):
        costs = [results.kernel_cost(kernel, variant) for kernel in KERNELS]
        figures = [None] * 3 if None in costs else [min(costs), geometric_mean(costs), max(costs)]
        return [label, *map(number, figures)]

    tools = {"span": "cuguard, checked, through `launch`", "std_span": "`cuda::std::span` with assertions on",
             **SANITIZERS}
    return section("Kernels under other tools", "The same eight kernels.",
                   table(["Checked by", "Cheapest kernel", "Geometric mean", "Dearest kernel"],
                         [row(label, variant) for variant, label in tools.items()], labels=1))


def call_row(results, label, against, name, twin=None, tracking_column=False):
    twin = twin or f"{name}/raw"
    costs = [results.cost(f"host_{mode}", f"{name}/cuguard", twin) for mode in MODES]
    if tracking_column:
        costs.append(results.cost("host_checked", f"{name}/cuguard", twin, tracking=False))
    return [label, against, duration(results.timing("host_release", twin)), *map(number, costs)]


def bookkeeping(results):
    def row(mode):
        few, many = (results.timing(f"bookkeeping_{mode}", f"allocate_launch_free/alive:{n}") for n in (100, 100_000))
        return [mode.capitalize(), duration(few), duration(many)]

    return section("Many live buffers", "The host's time for a pooled allocation, a launch and a free.",
                   table(["", "Beside 100 buffers", "Beside 100,000"], map(row, MODES), labels=1))


def launches_and_allocation(results):
    calls = (
        ("Queue a `launch` with four views", "`<<<>>>`", "launch/default"),
        ("The same on a non-blocking stream", "`<<<>>>`", "launch/non_blocking"),
        ("The first ten launches on new buffers of 16 MiB, and the wait", "`<<<>>>`", "first_launches/10"),
        *((f"Allocate and free {size(n)}", "`cudaMalloc`, `cudaFree`", f"allocate/{n}") for n in (4 * KIB, 4 * MIB)),
        ("The same from the pool", "`cudaMallocAsync`, `cudaFreeAsync`", f"pooled/{4 * MIB}"),
    )
    rows = [call_row(results, *call, tracking_column=True) for call in calls]
    return section("Launches and allocation", "Time on the host.", table([*CALL_HEADER, "Tracking off"], rows))


def append_note(results, count=10_000):
    timings = [results.timing(f"host_{mode}", f"append/{count}/cuguard") for mode in MODES]
    if None in timings:
        return None
    release, checked = (number(timing.median / count * 1e6) for timing in timings)
    return f"An `append` of one element to a pooled buffer takes {release} µs in release, and {checked} µs checked."


def transfers(results):
    calls = (
        *((f"`{way}` {size(n)} {side} a `std::vector`", "`cudaMemcpy`", f"{way}/{n}")
          for way, side in (("upload", "from"), ("download", "to")) for n in (4 * KIB, 4 * MIB, 256 * MIB)),
        *((f"Queue `{way}_async` of 4 KiB, pinned", "`cudaMemcpyAsync`", f"async_{way}/{4 * KIB}")
          for way in ("upload", "download")),
        *((f"`fill` 1 GiB with {n}-byte elements", "`cudaMemset` and a wait", f"fill/{n}", "fill/1/raw")
          for n in (4, 12)),
        *((label, "`thrust::device_vector`", f"regrow/{kind}", "regrow/plain/thrust") for label, kind in (
            ("`resize` 4 MiB to half and back", "plain"), ("The same in the pool", "pooled"))),
    )
    return section("Copying, filling and resizing", "Time on the host.",
                   table(CALL_HEADER, [call_row(results, *call) for call in calls]),
                   ["`upload` returns when the data has arrived. `cudaMemcpy` may return sooner.", append_note(results)])


def host_iterators(results):
    operations = {"copy_in": "`std::copy` into {}", "copy_out": "`std::copy` out of {}",
                  "range_for": "A range-`for` that adds 1 to {}"}
    rows = [call_row(results, label.format(size(n)), "`float*`", f"{name}/{n}")
            for name, label in operations.items() for n in (256 * KIB, 64 * MIB)]
    return section("Host code on a `host_buffer`", "Through the iterators of a `host_buffer<float>`.",
                   table(CALL_HEADER, rows))


def compile_times(results):
    def row(label, against, source, twin):
        ours, theirs = results.compile_seconds(source), results.compile_seconds(twin)
        return [label, against, number(theirs), number(ours and theirs and ours / theirs)]

    return section("Compile times", "The time of nvcc on one file.", table(
        ["File", "Compared with", "Its seconds", "Checked"],
        [row("A small program", "The same with `thrust::device_vector`", "small_cuguard", "small_thrust"),
         row("500 accesses in kernels", "The same with pointers", "accesses_cuguard", "accesses_raw")]))


# Each with the sections of the measurement that it shows.
TABLES = (
    (programs, {"applications", "sanitizers", "tracking_off"}),
    (first_use, {"first_use"}),
    (kernels, {"kernels", "tracking_off"}),
    (other_tools, {"kernels", "sanitizers"}),
    (launches_and_allocation, {"calls", "tracking_off"}),
    (bookkeeping, {"bookkeeping"}),
    (transfers, {"copies", "fill", "growth"}),
    (host_iterators, {"iterators"}),
    (compile_times, {"compile"}),
)


def render(results, sections):
    parts = ["GPU: {gpu}. nvcc: {nvcc}. CPU cores: {processors}.\n".format(**m) for m in results.machines]
    parts.append(bullets(LEGEND) + "\n")
    parts += [make(results) for make, shown in TABLES if shown.intersection(sections)]
    parts.append(section("Failures", "", bullets(results.failures)))
    return "\n".join(part for part in parts if part)
