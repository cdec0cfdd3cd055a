"""Markdown tables, printed a row at a time, so that a report can be pasted anywhere."""

from collections.abc import Iterable, Sequence

Row = Sequence[object]


def print_table(title: str, heads: Row, rows: Iterable[Row]) -> None:
    print(f"\n## {title}\n")
    for row in (heads, ["---"] * len(heads)):
        _print_row(row)
    for row in rows:
        _print_row(row)


def _print_row(row: Row) -> None:
    print("| " + " | ".join(map(str, row)) + " |", flush=True)


def duration(microseconds: float) -> str:
    if microseconds >= 1_000_000:
        return f"{microseconds / 1_000_000:.2f} s"
    return f"{microseconds / 1000:.1f} ms" if microseconds >= 1000 else f"{microseconds:.0f} us"
