"""The firmware beside the baseline, on the same work."""

from collections.abc import Iterator
from statistics import median

from rawtoh_board.bench.runners import Runner
from rawtoh_board.bench.table import Row, duration, print_table
from rawtoh_board.device.repl import RunFailed
from rawtoh_board.sim.cpython import load_pure

_SET_COLOR = ("call", [60], "lights.set_color", {"color": "#random"})
_SET_PIXELS = ("call", [300], "lights.set_pixels", {"colors": ["#random"] * 300})
_EVENT = ("event", "button.pressed", {"button": "a"})


def compare(run: Runner, rounds: int, samples: int) -> None:
    def row(title: str, work: tuple, rival: str = "baseline", samples: int = samples) -> Row:
        case, *arguments = work
        try:
            # In turns, so that a slow spell of the machine falls on both.
            pairs = [
                [run(case, side, samples, *arguments) for side in ("ours", rival)]
                for _ in range(rounds)
            ]
        except RunFailed as error:
            return title, f"failed: {error}", "", "", "", ""
        times = [duration(median(pair[side][0] for pair in pairs)) for side in (0, 1)]
        speed_up = median(theirs[0] / ours[0] for ours, theirs in pairs)
        # A collection in mid-sample would make nonsense of the others' counts.
        counted = work in (_SET_COLOR, _EVENT) or case == "frame"
        sizes = [f"{size:,.0f}" if counted else "" for _, size in pairs[0]]
        return title, *times, f"{speed_up:.1f}", *sizes

    def rows() -> Iterator[Row]:
        yield row("`lights.set_color`, 60 LEDs", _SET_COLOR)
        yield row("`lights.set_pixels`, 300 colours", _SET_PIXELS)
        yield row("... of which `json.loads`", ("decoding", _SET_PIXELS[-1]))
        yield row("One event", _EVENT)
        for effect in load_pure("rawtoh.addons.lights.effects").EFFECTS:
            yield row(f"A frame of `{effect}`, 300 LEDs", ("frame", 300, effect), samples=few)
        yield row("One signature", ("signature",), samples=few)
        yield row("`lights.set_color`, against `fill()`", _SET_COLOR, "filling baseline")
        for effect in "blink", "breathe":
            title = f"A frame of `{effect}`, against `fill()`"
            yield row(title, ("frame", 300, effect), "filling baseline", few)

    few = samples // 10 + 1
    heads = "Work", "Ours", "Baseline", "Times faster", "Our bytes", "Baseline's bytes"
    print_table("Beside the baseline", heads, rows())
