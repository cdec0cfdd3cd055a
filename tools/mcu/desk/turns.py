"""Measures each turn of the board's event loop: for so long, no other task can run."""

from asyncio import core

import mcu

_turns: list[list[int]] = []


def watch() -> None:
    wait = core._io_queue.wait_io_event
    began = mcu.work_figures()

    def between_turns(timeout_ms: int) -> None:
        nonlocal began
        ended = mcu.work_figures()
        _turns.append([(ended[at] - began[at]) % 2**32 for at in range(len(ended))])
        wait(timeout_ms)
        began = mcu.work_figures()

    core._io_queue.wait_io_event = between_turns


def take() -> list[list[int]]:
    """The turns since watch(), which this ends."""
    del core._io_queue.wait_io_event
    return [_turns.pop(0) for _ in range(len(_turns))]
