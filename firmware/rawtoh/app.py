"""The firmware's life: boot, run under the watchdog, and stop or crash cleanly."""

from rawtoh.system import built_ins  # noqa: F401

# isort: split
import asyncio
import time

import machine
from micropython import const

import rawtoh
from rawtoh.board import Board
from rawtoh.console import terminal
from rawtoh.system import overlays, steps

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Coroutine

# A sleeping task can keep an ended one alive through asyncio's queue, so this one wakes often.
_BEAT_MS = const(1000)
_DROP_EVERY_BEATS = const(4)
# A crash later than this is not a crash at boot.
_STABLE_S = const(60)


def _boot(board: Board) -> None:
    from rawtoh.boot import boot

    boot(board)


class App:
    def __init__(self) -> None:
        from rawtoh.system.watchdog import start_watchdog

        self._watchdog = start_watchdog()
        self._crash: Exception | None = None
        self.board = Board()

    async def run(self) -> None:
        board = self.board
        _boot(board)
        overlays.unload()
        heartbeat = asyncio.create_task(self._essential(self._heartbeat()))
        await board.link.restart()
        console = asyncio.create_task(self._essential(terminal.serve(board)))
        await board.ended.wait()
        console.cancel()
        if self._crash:
            raise self._crash
        await board.link.pause()
        await board.stop_addons()
        heartbeat.cancel()

    async def _essential(self, job: Coroutine) -> None:
        """The firmware ends when this does."""
        try:
            await job
        except Exception as error:
            self._crash = error
        self.board.ended.set()

    async def _heartbeat(self) -> None:
        board = self.board
        on_probation = board.last_crash and not board.safe_mode
        beats = 0
        while True:
            self._watchdog.feed()
            await asyncio.sleep_ms(_BEAT_MS)
            if board.uptime_s() >= _STABLE_S and on_probation:
                on_probation = False
                from rawtoh.system.boot_record import note_stable

                note_stable()
                del note_stable  # or this frame would keep the overlay
            # Not after each call, so that a burst of them loads an overlay once.
            beats += 1
            if beats >= _DROP_EVERY_BEATS and board.state != "connecting" and not steps.under_way:
                beats = 0
                overlays.drop()

    def stop(self, crash: BaseException | None) -> None:
        """Ends in a reset after a crash or `reboot`, and otherwise leaves the board to the REPL."""
        try:
            overlays.unload()
            if not crash:
                from rawtoh.system.watchdog import stop_watchdog

                stop_watchdog(self._watchdog)
            from rawtoh.shutdown import shut_down

            shut_down(self.board, crash)
        finally:  # even with no heap left to tidy up in
            if crash or self.board.reboot_wanted:
                time.sleep_ms(100)  # lets the last line out of the serial port
                machine.reset()


def main(slot: str = "") -> None:
    """The launcher calls this and is never replaced, so the signature must stay."""
    rawtoh.slot = slot  # type: ignore
    app = App()
    crash = None
    try:
        asyncio.run(app.run())
    except KeyboardInterrupt:
        pass
    except BaseException as error:  # sys.exit in an add-on must not leave a dead board
        crash = error
    app.stop(crash)
