"""Writes figures, tables and sections. A figure that was not measured is None, and shows as a dash."""

import textwrap

MISSING = "–"
WIDTH = 118


def number(value):
    if value is None:
        return MISSING
    return f"{value:.2f}" if value < 10 else f"{value:.1f}" if value < 100 else f"{value:.0f}"


def duration(timing):
    """The median, with the least and the most."""
    if timing is None:
        return MISSING
    unit, scale = ("µs", 1e6) if timing.median < 1e-3 else ("ms", 1e3)
    spread = f" [{number(timing.least * scale)}–{number(timing.most * scale)}]"
    return f"{number(timing.median * scale)} {unit}{spread if timing.least < timing.most else ''}"


def table(header, rows, labels=2):
    """The first `labels` cells of a row are words, and the rest are figures. Rows without one are left out."""
    rows = [row for row in rows if any(cell not in (MISSING, "") for cell in row[labels:])]
    rule = ["---"] * labels + ["---:"] * (len(header) - labels)
    return "\n".join("| " + " | ".join(row) + " |" for row in (header, rule, *rows)) if rows else ""


def bullets(notes):
    """Notes that are None are left out."""
    return "\n".join(textwrap.fill(note, WIDTH, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False)
                     for note in notes if note)


def section(title, introduction, body, notes=()):
    """Empty if the body is."""
    parts = [f"### {title}", textwrap.fill(introduction, WIDTH, break_on_hyphens=False), body, bullets(notes)]
    return "\n\n".join(part for part in parts if part) + "\n" if body else ""
