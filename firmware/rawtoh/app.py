"""The firmware's life: boot, run under the watchdog, and stop or crash cleanly."""

import asyncio
import time

import machine
from micropython import const

from rawtoh.board import Board
from rawtoh.console import terminal
from rawtoh.system import watchdog
from rawtoh.system.boot_record import BootRecord
from rawtoh.system.log import hold, log, log_exception

# A crash later than this is not a crash at boot.
_STABLE_S = const(60)


class App:
    def __init__(self) -> None:
        self._watchdog = watchdog.start()
        self._boot = BootRecord()
        self.board: Board | None = None

    async def run(self) -> None:
        board = self.board = Board(self._boot)
        board.load_addons()
        log("boot", "rawtoh-board %s; type help" % board.firmware)
        if self._boot.safe_mode:
            log("boot", "safe mode after repeated crashes: add-ons are off until a reboot")
        asyncio.create_task(self._heartbeat(board))
        await board.link.restart()
        await terminal.serve(board)
        await board.link.pause()

    async def _heartbeat(self, board: Board) -> None:
        while True:
            self._watchdog.feed()
            if board.uptime_s() >= _STABLE_S:
                self._boot.note_stable()
            await asyncio.sleep_ms(watchdog.FEED_EVERY_MS)

    def stop(self, crash: BaseException | None) -> None:
        """Ends in a reset after a crash or `reboot`, and otherwise leaves the board to the REPL."""
        hold(False)
        if crash:
            log_exception("crash", crash)
            self._boot.note_crash(crash)
        else:
            self._watchdog.stop()
            self._boot.note_planned_stop()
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
