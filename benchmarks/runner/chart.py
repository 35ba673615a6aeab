"""The SVG chart of what checking costs in each program and each kernel."""

import math

from .markdown import number
from .results import APPLICATIONS, KERNELS, geometric_mean

# Each has its key for programs, its key for kernels, its title and its colour.
SERIES = (
    ("checked", "span", "cuguard, checked", "#0072b2"),
    ("instrumented", "instrumented", "compute-sanitizer, with nvcc --sanitize", "#e69f00"),
    ("memcheck", "memcheck", "compute-sanitizer", "#d55e00"),
)
WIDTH, LEFT, RIGHT = 960, 60, 944
HEADER, PANEL = 60, 270  # Heights.
BAR = 22
INK, GRID = "#1f2328", "#d8dee4"
MEAN = "geom. mean"


def text(x, y, words, size=12, anchor="middle", weight="normal"):
    return (f'<text x="{x:.1f}" y="{y:.1f}" font-size="{size}" text-anchor="{anchor}" font-weight="{weight}" '
            f'fill="{INK}">{words}</text>')


def box(x, y, width, height, color):
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{color}"/>'


def panel(title, costs_by_name, offset):
    """A group of bars for each name, and one for their mean. The panel starts `offset` from the top."""
    groups = {**costs_by_name, MEAN: [geometric_mean(series) for series in zip(*costs_by_name.values())]}
    costs = [cost for group in groups.values() for cost in group if cost]
    top, bottom = offset + 44, offset + PANEL - 36
    # The axis starts under 1, so that a free check still has a bar.
    low, high = min(0.7, 0.9 * min(costs)), 10 ** max(1, math.ceil(math.log10(max(costs))))

    def y_of(cost):
        return bottom - (bottom - top) * math.log(cost / low) / math.log(high / low)

    shapes = [text(LEFT, offset + 22, title, 14, "start", "bold")]
    for tick in (m * 10**e for e in range(round(math.log10(high)) + 1) for m in (1, 3) if m * 10**e <= high):
        shapes += [box(LEFT, y_of(tick), RIGHT - LEFT, 1, GRID),
                   text(LEFT - 6, y_of(tick) + 4, f"{tick}×", anchor="end")]
    for i, (name, group) in enumerate(groups.items()):
        middle = LEFT + (i + 0.5) * (RIGHT - LEFT) / len(groups)
        shapes.append(text(middle, bottom + 20, name, weight="bold" if name == MEAN else "normal"))
        for j, (cost, (*_, color)) in enumerate(zip(group, SERIES)):
            if cost:
                x, y = middle + (j - len(SERIES) / 2) * (BAR + 2), y_of(cost)
                shapes += [box(x, y, BAR, bottom - y, color), text(x + BAR / 2, y - 4, number(cost), 9)]
    return shapes


def render(results):
    """None if no program and no kernel was measured."""
    programs = {name: [results.application_cost(name, build) for build, *_ in SERIES] for name in APPLICATIONS}
    kernels = {name: [results.kernel_cost(name, variant) for _, variant, *_ in SERIES] for name in KERNELS}
    panels = [(title, costs) for title, costs in (("Whole programs", programs), ("Kernels alone", kernels))
              if any(map(any, costs.values()))]
    if not panels:
        return None
    height = HEADER + PANEL * len(panels)
    # With a background of its own, it reads the same on a light page and on a dark one.
    shapes = [f'<rect width="{WIDTH}" height="{height}" rx="8" fill="#ffffff"/>',
              text(LEFT, 28, "Time over that of raw CUDA (log scale; lower is better)", 15, "start", "bold")]
    for i, (*_, title, color) in enumerate(SERIES):
        x = LEFT + i * (RIGHT - LEFT) / len(SERIES)
        shapes += [box(x, 44, 12, 12, color), text(x + 17, 54, title, anchor="start")]
    for i, (title, costs) in enumerate(panels):
        shapes += panel(title, costs, HEADER + i * PANEL)
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
                      f'viewBox="0 0 {WIDTH} {height}" font-family="Helvetica, Arial, sans-serif">',
                      *shapes, "</svg>", ""])
