"""A whole Pico W, and an event loop that keeps the board's time.

The board runs whenever the loop has nothing to do. So a hub on that loop answers in no time,
and its deadlines hold however slow the emulator is.
"""

import asyncio
import selectors
import time
from collections.abc import Callable, Coroutine
from pathlib import Path
from typing import Any, TypeVar

from rp2040py.boards import BoardSpec
from rp2040py.device.base_device import BaseDevice, ResetCause
from rp2040py.execute_batch import execute_batch
from rp2040py.external.bootsel_button import BootselButton
from rp2040py.external.cyw43.chip import Cyw43439

from pico.network import Network
from pico.strip import Strip
from pico.usb import UsbSerial

NS_PER_CYCLE = 8
_SLICE_S = 0.001  # the longest that the board runs without the loop looking at its sockets
_NEVER = 1 << 62  # when a PIO is due whose state machines all wait
_SEQUENCE_AT = 4
_PIO_TIME_UNITS = 256  # to a cycle

_Result = TypeVar("_Result")


class PicoW:
    def __init__(self, image: Path) -> None:
        self.radio = radio = Cyw43439()
        self._device = BaseDevice(
            board=BoardSpec(extras=(BootselButton, lambda: radio), image=image)
        )
        self.chip: Any = self._device.mcu
        self.usb = UsbSerial(self._device.cdc)
        made = time.time()
        self.network = Network(
            self.chip, radio.bus.queue_rx_ethernet_frame, lambda: made + self.now_ns() / 1e9
        )
        radio.bus.nat_bridge = self.network  # type: ignore
        self.loop = _BoardLoop(self)
        _bound_credit(radio.bus)
        self._simulator = self._device.simulator
        self._simulator.bind_loop(self.loop)
        self._slice_end = self.chip.clock.create_alarm(self._simulator.stop)
        # An alarm rings just before the PIO's step, so the next is planned a cycle later.
        plan = self.chip.clock.create_alarm(self._keep_pio_running)
        self._pio_step = self.chip.clock.create_alarm(lambda: plan.schedule(NS_PER_CYCLE))

    def now_ns(self) -> float:
        return self.chip.clock.nanos

    @property
    def busy_ms(self) -> float:
        """The time that the processor has spent awake."""
        return self.chip.core.cycles * NS_PER_CYCLE / 1e6

    def power_on(self) -> None:
        self.network.reset()
        self._device.hard_reset(cause=ResetCause.POWER_ON)

    def strip(self, pin: int) -> Strip:
        self.chip.gpio[pin].add_listener(lambda *_: self._keep_pio_running())
        return Strip(self.chip.gpio[pin], self.now_ns)

    def drive(self, pin: int, level: bool) -> None:
        self.chip.gpio[pin].set_input_value(level)

    def wait(self, work: Coroutine[Any, Any, _Result]) -> _Result:
        return self.loop.run_until_complete(work)

    def run(self, seconds: float) -> None:
        self.wait(asyncio.sleep(seconds))

    def until(self, condition: Callable[[], _Result], seconds: float = 10) -> _Result:
        async def poll() -> _Result:
            async with asyncio.timeout(seconds):
                while not (value := condition()):
                    await asyncio.sleep(_SLICE_S)
            return value

        return self.wait(poll())

    def close(self) -> None:
        self.network.reset()
        self.run(_SLICE_S)
        self.loop.close()

    def execute(self, seconds: float) -> None:
        self._slice_end.schedule(seconds * 1e9)
        self._simulator.stopped = False
        while not self._simulator.stopped:
            execute_batch(self._simulator, 1)

    def _keep_pio_running(self) -> None:
        """While the processor sleeps, rp2040py leaps to its next alarm, past a PIO's steps."""
        pio = self.chip.pio[0]
        if pio.next_due_fp < _NEVER and not pio.stopped:
            cycles = -((pio.cycle_fp - pio.next_due_fp) // _PIO_TIME_UNITS)
            self._pio_step.schedule(max(1, cycles) * NS_PER_CYCLE)


def _bound_credit(bus: Any) -> None:
    """The radio tells its driver up to which 8-bit sequence number it may send.

    rp2040py adds one for each frame received as well, and a lead of 256 is none: sending stops.
    """
    write = bus._write_wlan

    def write_and_grant(frame: bytes) -> None:
        bus._bus_data_credit = (frame[_SEQUENCE_AT] + 1) & 0xFF
        write(frame)

    bus._write_wlan = write_and_grant


class _BoardSelector(selectors.DefaultSelector):
    def __init__(self, board: PicoW) -> None:
        super().__init__()
        self._board = board

    def select(self, timeout: float | None = None) -> Any:
        if (events := super().select(0)) or timeout == 0:
            return events
        self._board.execute(min(timeout or _SLICE_S, _SLICE_S))
        return super().select(0)


class _BoardLoop(asyncio.SelectorEventLoop):
    def __init__(self, board: PicoW) -> None:
        super().__init__(_BoardSelector(board))
        self._board = board

    def time(self) -> float:
        return self._board.now_ns() / 1e9
