"""The Markdown tables, and the targets that they judge."""

from .measure import MODES
from .results import APPLICATIONS, KERNELS, MEMORY_BOUND, SANITIZED_KERNELS, geometric_mean, ratio

KIB, MIB = 1 << 10, 1 << 20
COPY_SIZES = (4, 4 * KIB, 64 * KIB, MIB, 4 * MIB, 8 * MIB, 16 * MIB, 64 * MIB, 256 * MIB)
ELEMENT_SIZES = (1, 2, 3, 4, 8, 12, 16, 101)
CHECKED_VARIANTS = ("span", "ptr", "chevrons", "first_write")
SANITIZER_TITLES = ("`--sanitize`", "memcheck")
MISSING = "–"


def number(value):
    if value is None:
        return MISSING
    return f"{value:.2f}" if value < 10 else f"{value:.1f}" if value < 100 else f"{value:.0f}"


def judged(value, most=None, least=None, show=number):
    if value is None or (most is None and least is None):
        return MISSING if value is None else show(value)
    bound, met = (f"≤ {most:g}", value <= most) if least is None else (f"≥ {least:g}", value >= least)
    return f"{show(value)} ({bound}: {'met' if met else '**missed**'})"


def duration(timing):
    if timing is None:
        return MISSING
    unit, scale = ("µs", 1e6) if timing.median < 1e-3 else ("ms", 1e3)
    spread = f" [{number(timing.least * scale)}–{number(timing.most * scale)}]"
    return f"{number(timing.median * scale)} {unit}{spread if timing.least < timing.most else ''}"


def size(n):
    return f"{n // MIB} MiB" if n >= MIB else f"{n // KIB} KiB" if n >= KIB else f"{n} B"


def table(title, note, header, rows):
    """Empty if nothing in it was measured."""
    if all(cell in (MISSING, "") for row in rows for cell in row[1:]):
        return ""
    lines = ["| " + " | ".join(row) + " |" for row in (header, ["---"] * len(header), *rows)]
    return "\n".join([f"### {title}", "", note, "", *lines, ""])


def release_kernels(results):
    twins = (("span", "raw"), ("ptr", "raw"), ("restrict", "raw"), ("restrict_ptr", "restrict"))

    def timing(kernel, variant):
        return results.timing("kernels_release", f"{kernel}/{variant}")

    costs = [[ratio(timing(k, a), timing(k, b)) for a, b in twins] for k in KERNELS]
    rows = [[k, duration(timing(k, "raw")), *map(number, row)] for k, row in zip(KERNELS, costs)]
    rows.append(["geometric mean", "", *(number(geometric_mean(column)) for column in zip(*costs))])
    return table("Release kernels", "The target is the raw twin's machine code, which timing cannot judge.",
                 ["Kernel", "raw", *(f"{a} / {b}" for a, b in twins)], rows)


def checked_kernels(results):
    peers = ("std_span", *SANITIZED_KERNELS)
    rows = [[k, duration(results.timing("kernels_checked", f"{k}/raw")),
             *(judged(results.checked_cost(k, v), 1.15 if k in MEMORY_BOUND else None)
               for v in CHECKED_VARIANTS),
             *(number(results.checked_cost(k, v)) for v in peers)] for k in KERNELS]
    means = [results.mean_checked_cost(v) for v in CHECKED_VARIANTS]
    rows.append(["geometric mean", "", *(judged(mean, 1.25) for mean in means),
                 *(number(results.mean_checked_cost(v)) for v in peers)])
    sanitizers = [results.mean_checked_cost(v) for v in SANITIZED_KERNELS]
    best = None if None in sanitizers else min(sanitizers)
    rows.append(["speed-up over the faster sanitizer", "",
                 *(judged(best and mean and best / mean, least=5) for mean in means), *[""] * len(peers)])
    return table("Checked kernels", "Time over that of the raw kernel.",
                 ["Kernel", "raw", *CHECKED_VARIANTS, "`cuda::std::span`", *SANITIZER_TITLES], rows)


def registers(results):
    def counter(kernel, variant, name):
        timing = results.timing("kernels_checked", f"{kernel}/{variant}")
        return timing and timing.counters.get(name)

    def row(kernel):
        blocks = [counter(kernel, v, "max_threads") for v in CHECKED_VARIANTS]
        block = min((b for b in blocks if b is not None), default=None)
        return [kernel, *(judged(counter(kernel, v, "registers"), show=whole) for v in variants),
                judged(block, least=1024, show=whole)]

    whole, variants = "{:.0f}".format, ("raw", *CHECKED_VARIANTS)
    return table("Registers", "For each thread, and the largest block that all checked variants can have.",
                 ["Kernel", *variants, "Threads a block"], [row(kernel) for kernel in KERNELS])


def applications(results):
    def row(name):
        pairs = [[results.timing(f"applications_{mode}", f"{name}/{v}") for v in ("cuguard", "raw")]
                 for mode in MODES]
        sanitized = [results.timing(f"applications_{build}", f"{name}/raw", sanitized=True)
                     for build in ("instrumented", "release")]
        raw = pairs[0][1]
        return [name, duration(raw), *(duration(ours) for ours, _ in pairs),
                *(number(ratio(*pair)) for pair in pairs), *(number(ratio(t, raw)) for t in sanitized)]

    return table("Applications", "From end to end. A ratio is the time over that of the raw version.",
                 ["Application", "raw", *MODES, *(f"{mode} / raw" for mode in MODES), *SANITIZER_TITLES],
                 [row(name) for name in APPLICATIONS])


def twin_row(results, label, name, twin=None, release=None, checked=None, speed=False):
    """Each mode against the twin in its own process. A target is a ceiling on time, or a floor on speed."""
    twin = twin or f"{name}/raw"
    cells = [label, duration(results.timing("host_release", twin))]
    for mode, target in zip(MODES, (release, checked)):
        ours, theirs = results.timing(f"host_{mode}", f"{name}/cuguard"), results.timing(f"host_{mode}", twin)
        cells.append(duration(ours))
        cells.append(judged(ratio(theirs, ours), least=target) if speed else judged(ratio(ours, theirs), target))
    return cells


def twin_table(title, note, rows, figure="Time ratio"):
    return table(title, note, ["", "Twin", "Release", figure, "Checked", figure], rows)


def calls(results):
    rows = [twin_row(results, f"`launch`, {stream.replace('_', '-')} stream", f"launch/{stream}",
                     release=1.05, checked=1.5) for stream in ("default", "blocking", "non_blocking")]
    rows += [twin_row(results, f"allocate and free {size(n)}", f"allocate/{n}", release=1.05)
             for n in (4 * KIB, 4 * MIB)]
    rows.append(twin_row(results, "the same, pooled", f"pooled/{4 * MIB}", release=1.05))
    return twin_table("Launches and allocation",
                      "Against `<<<>>>`, `cudaMalloc` and `cudaMallocAsync`. A launch has four views.", rows)


def pool(results):
    name = f"pooled/{4 * MIB}"
    twins = {"`thrust::device_vector`": f"{name}/thrust", "`cudaMalloc`, `cudaFree`": f"allocate/{4 * MIB}/raw"}
    return twin_table("The pool", "Allocating and freeing 4 MiB.",
                      [twin_row(results, label, name, twin, release=20, speed=True)
                       for label, twin in twins.items()], "Speed-up")


def pageable_copies(results):
    rows = [twin_row(results, f"{way} {size(n)}{remark}", f"{way}/{n}", f"{way}/{n}/{twin}", release=1.05)
            for way, twin, remark in (("upload", "raw", ""), ("upload", "raw_synchronized", ", twin waits"),
                                      ("download", "raw", "")) for n in COPY_SIZES]
    return twin_table("Copies of a `std::vector`", "Against `cudaMemcpy`. Its upload may return before the data "
                      "lands, so the twin that waits adds `cudaStreamSynchronize`.", rows)


def large_copies(results):
    targets = {"upload": 4, "download": 2, "pinned_upload": 0.97, "pinned_download": 0.97}
    return twin_table("Copies of 256 MiB", "Against `cudaMemcpy`. Unless pinned, the host side is a `std::vector`.",
                      [twin_row(results, name.replace("_", " "), f"{name}/{256 * MIB}", release=target, speed=True)
                       for name, target in targets.items()], "Speed-up")


def small_pinned_copies(results):
    names = ("pinned_upload", "pinned_download", "async_upload", "async_download")
    return twin_table("Pinned copies of 4 KiB", "Against `cudaMemcpy` and `cudaMemcpyAsync`.",
                      [twin_row(results, name.replace("_", " "), f"{name}/{4 * KIB}", release=1.05)
                       for name in names])


def fill(results):
    return twin_table("`fill` of 1 GiB", "Against `cudaMemset` and a wait. The bytes of an element all differ.",
                      [twin_row(results, f"{n}-byte elements", f"fill/{n}", "fill/1/raw", release=0.9, speed=True)
                       for n in ELEMENT_SIZES], "Speed-up")


def regrowth(results):
    return twin_table("Shrinking and regrowing", "Within a capacity of 2²⁰ floats, against `thrust::device_vector`. "
                      "Half the elements go, and come back as zeros.",
                      [twin_row(results, label, f"regrow/{kind}", "regrow/plain/thrust")
                       for label, kind in (("from `cudaMalloc`", "plain"), ("pooled", "pooled"))])


def appends(results):
    def each(mode, n):
        timing = results.timing(f"host_{mode}", f"append/{n}/cuguard")
        return number(timing and timing.median / n * 1e6)

    return table("Appending", "Microseconds for each `append` of one element to a pooled buffer that starts empty.",
                 ["Appends", *MODES], [[f"{n:,}", *(each(mode, n) for mode in MODES)] for n in (1000, 10_000)])


def bookkeeping(results):
    def row(mode):
        few, many = (results.timing(f"bookkeeping_{mode}", f"allocate_launch_free/alive:{n}")
                     for n in (100, 100_000))
        return [mode, duration(few), duration(many), number(ratio(many, few))]

    return table("Bookkeeping", "A pooled allocation, a launch and a free, beside other live buffers.",
                 ["Mode", "100 alive", "100,000 alive", "Time ratio"], [row(mode) for mode in MODES])


def compile_times(results):
    def row(label, source, twin, target):
        ours, theirs = results.compile_seconds(source), results.compile_seconds(twin)
        return [label, number(theirs), number(ours), judged(ours and theirs and ours / theirs, target)]

    return table("Compile times", "Seconds of nvcc, the better of two.", ["", "Twin", "Checked", "Time ratio"],
                 [row("small program, against `thrust::device_vector`", "small_cuguard", "small_thrust", 0.25),
                  row("500 accesses, against raw pointers", "accesses_cuguard", "accesses_raw", 3)])


# Each with the sections that it shows.
TABLES = (
    (release_kernels, {"kernels"}),
    (checked_kernels, {"kernels", "sanitizers"}),
    (registers, {"kernels"}),
    (applications, {"applications", "sanitizers"}),
    (calls, {"calls"}),
    (pool, {"calls"}),
    (large_copies, {"copies"}),
    (pageable_copies, {"copies"}),
    (small_pinned_copies, {"copies"}),
    (fill, {"fill"}),
    (regrowth, {"growth"}),
    (appends, {"growth"}),
    (bookkeeping, {"bookkeeping"}),
    (compile_times, {"compile"}),
)


def render(results, sections):
    parts = ["GPU: {gpu}. nvcc: {nvcc}. CPU cores: {processors}.\n".format(**m) for m in results.machines]
    parts += [make(results) for make, shown in TABLES if shown.intersection(sections)]
    if results.failures:
        parts.append("### Failures\n\n" + "".join(f"- {failure}\n" for failure in results.failures))
    return "\n".join(part for part in parts if part)
