"""The firmware's life: boot, run under the watchdog, and stop or crash cleanly."""

import asyncio
import gc
import time

import machine
from micropython import const

from rawtoh.board import Board
from rawtoh.console import terminal
from rawtoh.system import overlays, watchdog
from rawtoh.system.log import hold, log, log_exception

_FEED_EVERY_MS = const(4000)
# Left to fill up, the heap ends with live objects all over it and no 16 KB piece for TLS.
_COLLECT_EVERY_BYTES = const(24 * 1024)
# A crash later than this is not a crash at boot.
_STABLE_S = const(60)


class App:
    def __init__(self) -> None:
        gc.threshold(_COLLECT_EVERY_BYTES)
        self._watchdog = watchdog.start()
        self.board: Board | None = None

    async def run(self) -> None:
        board = self.board = Board()
        overlays.unload()
        board.load_addons()
        log("boot", "rawtoh-board %s; type help" % board.firmware)
        if board.settings_error:
            log("boot", board.settings_error)
        if board.safe_mode:
            log("boot", "safe mode after repeated crashes: add-ons are off until a reboot")
        asyncio.create_task(self._heartbeat(board))
        await board.link.restart()
        await terminal.serve(board)
        await board.link.pause()

    async def _heartbeat(self, board: Board) -> None:
        on_probation = board.last_crash and not board.safe_mode
        while True:
            self._watchdog.feed()
            if board.uptime_s() >= _STABLE_S and on_probation:
                on_probation = False
                overlays.swap_in("system.boot_record").note_stable()
            await asyncio.sleep_ms(_FEED_EVERY_MS)

    def stop(self, crash: BaseException | None) -> None:
        """Ends in a reset after a crash or `reboot`, and otherwise leaves the board to the REPL."""
        hold(False)
        if crash:
            log_exception("crash", crash)
        else:
            self._watchdog.stop()
        overlays.swap_in("system.boot_record").note_stop(crash)
        if self.board:
            self.board.loader.apply([])
        if crash or (self.board and self.board.reboot_wanted):
            time.sleep_ms(100)  # lets the last line out of the serial port
            machine.reset()


def main() -> None:
    app = App()
    crash = None
    try:
        asyncio.run(app.run())
    except KeyboardInterrupt:
        pass
    except BaseException as error:  # sys.exit in an add-on must not leave a dead board
        crash = error
    app.stop(crash)
