"""Just enough of MicroPython, on CPython, for the firmware and the fakes to run unchanged."""

from functools import cache
from typing import Any

from rawtoh_board.paths import FIRMWARE
from rawtoh_board.sim.cpython.importer import Importer


@cache
def _shared_importer() -> Importer:
    return Importer([FIRMWARE])


def load_pure(name: str) -> Any:
    """Import a firmware module that touches no hardware."""
    return _shared_importer().load(name)
