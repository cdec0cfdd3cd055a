"""Why the board restarted, and whether it has crashed so often that add-ons must stay off."""

import machine
from micropython import const

from rawtoh.system import storage
from rawtoh.system.log import traceback

OVERLAY = True

_CRASHES_FOR_SAFE_MODE = const(3)
_MAX_TRACEBACK = const(600)

_CAUSES = (
    ("WDT_RESET", "watchdog"),
    ("HARD_RESET", "hard"),
    ("SOFT_RESET", "soft"),
    ("DEEPSLEEP_RESET", "deep_sleep"),
)


def _load() -> dict:
    try:
        return storage.load_fields("boot", int, ("crashes",)) or {"crashes": 0}
    except ValueError:
        return {"crashes": 0}


def _save(**record: object) -> None:
    try:
        if record == {"crashes": 0}:
            storage.erase("boot")
        else:
            storage.save("boot", record)
    except (OSError, ValueError):
        pass  # a full flash must not stop the boot


def note_boot() -> tuple[str, str | None, bool]:
    """The reset's cause, the crash that ended the last run if one did, and safe mode or not."""
    cause = "power_on"
    for constant, name in _CAUSES:
        if machine.reset_cause() == getattr(machine, constant, None):
            cause = name
    stored = _load()
    ending = stored.get("ending")
    if ending and cause == "watchdog":
        cause = "hard"  # rp2 resets itself through its watchdog

    crashed = cause in ("watchdog", "hard") and ending != "planned"
    crashes = stored["crashes"] + 1 if crashed else 0
    _save(crashes=crashes)
    last_crash = stored.get("traceback", "a %s reset" % cause) if crashed else None
    return cause, last_crash, crashes >= _CRASHES_FOR_SAFE_MODE


def note_stable() -> None:
    _save(crashes=0)


def note_stop(crash: BaseException | None) -> None:
    if crash:
        last_lines = traceback(crash)[-_MAX_TRACEBACK:]
        _save(crashes=_load()["crashes"], ending="crash", traceback=last_lines)
    else:
        _save(crashes=0, ending="planned")
