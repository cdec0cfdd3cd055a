"""A matrix of keys. At rest every row is held low, so that any key interrupts through its column.

Rows are open drains: two keys of one column would short a high row to a low one.
"""

from time import sleep_us, ticks_diff, ticks_ms

from machine import Pin
from micropython import const

from rawtoh.runtime.edges import input_pin, listen

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from rawtoh.runtime.addon import Addon

    from .panel import Panel
    from .wiring import Button

_RISE_US = const(20)  # for a pull-up to lift a column and a metre of cable
_POLL_MS = const(10)  # a key in the column of one that is down makes no edge
_FRESH_MS = const(3)  # a scan's own edges wake the task, and must not lead to another


class Keypad:
    def __init__(self, addon: Addon, panel: Panel, name: str, wiring: dict) -> None:
        from .wiring import new_button

        self._panel = panel
        self._rows = [Pin(number, Pin.OPEN_DRAIN, value=0) for number in wiring["row_pins"]]
        self._columns = [input_pin(number, "up") for number in wiring["column_pins"]]
        # For each row, a bit for each column: as the lines read, and without possible ghosts.
        self._seen = bytearray(len(self._rows))
        self._closed = bytearray(len(self._rows))
        self._busy_columns = 0
        self._scanning = False
        self._scanned_at = ticks_ms()
        self._keys: list[Button] = []
        self._scan()
        for index in range(len(self._rows) * len(self._columns)):
            row, column = divmod(index, len(self._columns))
            level = lambda row=row, column=column: self._closed[row] >> column & 1  # noqa: E731
            self._keys.append(
                new_button("%s_%d" % (name, index + 1), level, 1, wiring["debounce_ms"])
            )
        panel.buttons += self._keys
        addon.on_stop(self._free_rows)
        for pin in self._columns:
            listen(addon, pin, Keypad._on_edge, self)

    def update(self) -> int | None:
        if self._busy_columns and not 0 <= ticks_diff(ticks_ms(), self._scanned_at) < _FRESH_MS:
            self._scan()
        self._on_edge()  # an ESP32 may have had no room for the interrupt
        return _POLL_MS if self._busy_columns else None

    # The rest may run in a hard interrupt, so it does not allocate.

    def _on_edge(self) -> None:
        if not self._scanning and self._low_columns() != self._busy_columns:
            self._scan()

    def _low_columns(self) -> int:
        sleep_us(_RISE_US)
        low, bit = 0, 1
        for pin in self._columns:
            if not pin():
                low |= bit
            bit <<= 1
        return low

    def _scan(self) -> None:
        self._scanning = True
        self._set_rows(1)
        unsettled = self._busy_columns < 0
        changed = self._read_rows()
        # Rows read before and after a key closed can add up to a ghost, so two passes must agree.
        steady = not changed or not self._read_rows()
        self._set_rows(0)
        if not steady:
            self._busy_columns = -1  # matches no reading, so the next chance scans again
        elif changed or unsettled:
            self._drop_ghosts()
            for key in self._keys:
                if key.pin() != key.closed:
                    self._panel.read(key)
        self._scanned_at = ticks_ms()
        self._scanning = False

    def _set_rows(self, level: int) -> None:
        for pin in self._rows:
            pin(level)

    def _read_rows(self) -> bool:
        """Whether any differs from the last pass."""
        changed, self._busy_columns = False, 0
        for row in range(len(self._rows)):
            self._rows[row](0)
            low = self._low_columns()
            self._rows[row](1)
            changed = changed or low != self._seen[row]
            self._seen[row] = low
            self._busy_columns |= low
        return changed

    def _drop_ghosts(self) -> None:
        """Three corners of a rectangle close the fourth, so none of the four may become closed."""
        seen = self._seen
        for row in range(len(seen)):
            doubtful = 0
            for other in range(len(seen)):
                shared = seen[row] & seen[other]
                if other != row and shared & (shared - 1):
                    doubtful |= shared
            self._closed[row] = seen[row] & (self._closed[row] | ~doubtful)

    def _free_rows(self) -> None:
        for pin in self._rows:
            pin.init(Pin.IN)
