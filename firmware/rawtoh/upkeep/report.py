"""What `device.info` and `status` say about the board."""

import gc
import os

from micropython import const

from rawtoh.net.radio import station
from rawtoh.system import storage

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from rawtoh.board import Board

OVERLAY = True


def free_heaps() -> tuple[int, int | None]:
    """Free bytes in Python's heap, and in the system's on a chip that has one."""
    gc.collect()
    if os.uname().sysname != "esp32":
        return gc.mem_free(), None
    import esp32

    regions = esp32.idf_heap_info(esp32.HEAP_DATA)
    # mem_free counts the system's largest block, which Python's heap could grow into.
    largest = max(region[2] for region in regions)
    return max(gc.mem_free() - largest, 0), sum(region[1] for region in regions)


def _why_rolled_back() -> str | None:
    try:
        return storage.load("tried", {}).get("why")
    except ValueError:
        return None


def info(board: Board) -> dict:
    system = os.uname()
    free_heap, free_system_heap = free_heaps()
    return {
        "board": system.machine,
        "chip": board.chip,
        "firmware": board.firmware,
        "micropython": system.release,
        "uptime_s": board.uptime_s(),
        "reset_cause": board.reset_cause,
        "free_heap": free_heap,
        "free_system_heap": free_system_heap,
        "rssi": station.status("rssi") if station.isconnected() else None,
        "reconnects": max(board.link.connections - 1, 0),
        "dropped_events": board.registry.outbox.dropped,
        "failed_addons": [
            {"name": name, "error": error} for name, error in board.loader.failures.items()
        ],
        "notices": ["%s: %s" % notice for notice in sorted(board.notices.items())],
        "settings_error": board.settings_error,
        "safe_mode": board.safe_mode,
        "last_crash": board.last_crash,
        "rolled_back": _why_rolled_back(),
    }


def for_scripts(board: Board) -> Any:
    """An absent field is one that the script editor has a type for; null is not."""
    return {key: value for key, value in info(board).items() if value is not None}


def is_paired() -> bool:
    return "pairing.json" in os.listdir()
