"""Why the board restarted, and whether it has crashed so often that add-ons must stay off."""

import machine
from micropython import const

from rawtoh.system import storage
from rawtoh.system.log import traceback

_CRASHES_FOR_SAFE_MODE = const(3)
_MAX_TRACEBACK = const(600)

_CAUSES = (
    ("WDT_RESET", "watchdog"),
    ("HARD_RESET", "hard"),
    ("SOFT_RESET", "soft"),
    ("DEEPSLEEP_RESET", "deep_sleep"),
)


class BootRecord:
    def __init__(self) -> None:
        self.reset_cause = "power_on"
        for constant, name in _CAUSES:
            if machine.reset_cause() == getattr(machine, constant, None):
                self.reset_cause = name
        try:
            stored = storage.load_fields("boot", int, ("crashes",)) or {}
        except ValueError:
            stored = {}
        ending = stored.get("ending")
        if ending and self.reset_cause == "watchdog":
            self.reset_cause = "hard"  # rp2 resets itself through its watchdog

        self._crashes = 0
        self.last_crash: str | None = None
        if self.reset_cause in ("watchdog", "hard") and ending != "planned":
            self._crashes = stored.get("crashes", 0) + 1
            self.last_crash = stored.get("traceback") or "a %s reset" % self.reset_cause
        self.safe_mode = self._crashes >= _CRASHES_FOR_SAFE_MODE
        if stored or self._crashes:
            self._save()

    def note_stable(self) -> None:
        if self._crashes and not self.safe_mode:
            self._crashes = 0
            self._save()

    def note_planned_stop(self) -> None:
        self._save(ending="planned")

    def note_crash(self, error: BaseException) -> None:
        self._save(ending="crash", traceback=traceback(error)[-_MAX_TRACEBACK:])

    def _save(self, **record: object) -> None:
        try:
            if record or self._crashes:
                record["crashes"] = self._crashes
                storage.save("boot", record)
            else:
                storage.erase("boot")
        except (OSError, ValueError):
            pass  # a full flash must not stop the boot
