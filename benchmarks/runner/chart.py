"""The SVG chart of what checking costs in each kernel."""

import math

from .results import KERNELS
from .tables import number

SERIES = (
    ("span", "cuguard, checked", "#0072b2"),
    ("std_span", "cuda::std::span with assertions", "#56b4e9"),
    ("instrumented", "nvcc --sanitize memcheck", "#e69f00"),
    ("memcheck", "compute-sanitizer memcheck", "#d55e00"),
)
WIDTH, HEIGHT = 960, 420
LEFT, RIGHT, TOP, BOTTOM = 60, 944, 84, 380
BAR = 21
INK, GRID = "#1f2328", "#d8dee4"


def text(x, y, words, size=12, anchor="middle", weight="normal"):
    return (f'<text x="{x:.1f}" y="{y:.1f}" font-size="{size}" text-anchor="{anchor}" font-weight="{weight}" '
            f'fill="{INK}">{words}</text>')


def box(x, y, width, height, color):
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="{color}"/>'


def render(results):
    """None if no checked kernel was measured."""
    groups = {k: [results.checked_cost(k, variant) for variant, _, _ in SERIES] for k in KERNELS}
    groups["geomean"] = [results.mean_checked_cost(variant) for variant, _, _ in SERIES]
    costs = [cost for group in groups.values() for cost in group if cost]
    if not costs:
        return None
    # The axis starts under 1, so that a free check still has a bar.
    low, high = min(0.7, 0.9 * min(costs)), 10 ** max(1, math.ceil(math.log10(max(costs))))

    def y_of(cost):
        return BOTTOM - (BOTTOM - TOP) * math.log(cost / low) / math.log(high / low)

    # With a background of its own, it reads the same on a light page and on a dark one.
    shapes = [f'<rect width="{WIDTH}" height="{HEIGHT}" rx="8" fill="#ffffff"/>',
              text(LEFT, 28, "Kernel time over that of the raw kernel (log scale; lower is better)", 15,
                   "start", "bold")]
    for i, (_, title, color) in enumerate(SERIES):
        x = LEFT + i * (RIGHT - LEFT) / len(SERIES)
        shapes += [box(x, 44, 12, 12, color), text(x + 17, 54, title, anchor="start")]
    for tick in (m * 10**e for e in range(round(math.log10(high)) + 1) for m in (1, 3) if m * 10**e <= high):
        shapes += [box(LEFT, y_of(tick), RIGHT - LEFT, 1, GRID),
                   text(LEFT - 6, y_of(tick) + 4, f"{tick}×", anchor="end")]
    for i, (name, group) in enumerate(groups.items()):
        middle = LEFT + (i + 0.5) * (RIGHT - LEFT) / len(groups)
        shapes.append(text(middle, BOTTOM + 20, name, weight="normal" if name in KERNELS else "bold"))
        for j, (cost, (_, _, color)) in enumerate(zip(group, SERIES)):
            if cost:
                x, y = middle + (j - len(SERIES) / 2) * (BAR + 2), y_of(cost)
                shapes += [box(x, y, BAR, BOTTOM - y, color), text(x + BAR / 2, y - 4, number(cost), 9)]
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" '
                      f'viewBox="0 0 {WIDTH} {HEIGHT}" font-family="Helvetica, Arial, sans-serif">',
                      *shapes, "</svg>", ""])
