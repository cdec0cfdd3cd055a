"""What runs on the board. `run` prints a case's medians, in microseconds and allocated bytes."""

import asyncio
import gc
import io
import json
import random
from time import ticks_diff, ticks_us

from micropython import const

from .stand_ins import skip_ms

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Awaitable, Callable
    from typing import Any

    # Prepares one sample, and gives the work to measure, which returns when it was done.
    Sample = Callable[[], Callable[[], Awaitable[Any]]]

# Long enough that the firmware merges no frames and holds back no events.
_GAP_MS = const(125)
_TURNS_TO_SETTLE = const(6)
_FRAMES = const(8)  # a sample, since one frame on a desktop is only a few ticks long


def run(case: str, side: str, samples: int, *arguments: Any) -> None:
    random.seed(1)
    print("=" + repr(asyncio.run(_CASES[case](side, samples, *arguments))))


async def _medians(sample: Sample, samples: int) -> tuple[float, float]:
    times, sizes = [], []
    for number in range(samples + 3):
        for _ in range(_TURNS_TO_SETTLE):
            await asyncio.sleep_ms(0)
        skip_ms(_GAP_MS)
        work = sample()
        if number < samples:
            began = ticks_us()
            times.append(ticks_diff(await work(), began))
        else:
            gc.collect()
            running = work()
            before = gc.mem_alloc()
            await running
            sizes.append(gc.mem_alloc() - before)
    return sorted(times)[samples // 2], sorted(sizes)[1]


def _board(side: str, count: int, zones: int = 1) -> Any:
    if side == "ours":
        from . import ours

        return ours.Board(count, zones)
    from . import baseline

    return baseline.Board(count, fills=side == "filling baseline")


def _filled(value: Any) -> Any:
    """Each sample gets colours of its own, in place of "#random"."""
    if value == "#random":
        return "#%06x" % random.getrandbits(24)
    return [_filled(item) for item in value] if isinstance(value, list) else value


def _request(method: str, params: dict) -> bytes:
    params = {name: _filled(value) for name, value in params.items()}
    call = {"jsonrpc": "2.0", "id": random.getrandbits(12), "method": method, "params": params}
    text = json.dumps(call, separators=(",", ":")).encode()  # type: ignore
    size = bytes([len(text)]) if len(text) < 126 else b"\x7e" + len(text).to_bytes(2, "big")
    return b"\x81" + size + text


def _expect(member: str, frame: bytes) -> None:
    """An error can be quick too, and must not be timed in place of the work."""
    start = 8 if frame[1] == 0xFE else 6
    key = frame[start - 4 : start]
    message = json.loads(bytes(byte ^ key[at & 3] for at, byte in enumerate(frame[start:])))
    if member not in message:
        raise ValueError(message)


async def _call(side: str, samples: int, size: list, method: str, params: dict) -> tuple:
    pipe = _board(side, *size).pipe

    def sample() -> Callable[[], Awaitable[Any]]:
        frame = _request(method, params)
        data = io.BytesIO(frame)
        pipe.answered.clear()

        async def work() -> Any:
            pipe.deliver(data, len(frame))
            await pipe.answered.wait()
            return pipe.written_at

        return work

    medians = await _medians(sample, samples)
    _expect("result", pipe.output)
    return medians


async def _decoding(side: str, samples: int, params: dict) -> tuple:
    """The slower the more names are loaded: MicroPython looks for each new string among them."""
    _board(side, 1)

    def sample() -> Callable[[], Awaitable[Any]]:
        text = json.dumps({name: _filled(value) for name, value in params.items()})

        async def work() -> Any:
            json.loads(text)
            return ticks_us()

        return work

    return await _medians(sample, samples)


async def _event(side: str, samples: int, name: str, payload: dict) -> tuple:
    board = _board(side, 1)
    board.subscribe(name)

    async def work() -> Any:
        board.pipe.written_at = None
        await board.emit(payload)
        return board.pipe.written_at

    medians = await _medians(lambda: work, samples)
    _expect("method", board.pipe.output)
    return medians


async def _frame(side: str, samples: int, count: int, effect: str) -> tuple:
    board = _board(side, count)
    board.start_effect(effect, 0xFFC080)

    async def work() -> Any:
        for _ in range(_FRAMES):
            board.draw_frame()
        return ticks_us()

    return tuple(median / _FRAMES for median in await _medians(lambda: work, samples))


async def _signature(side: str, samples: int) -> tuple:
    seed, public_key, challenge = bytes(range(32)), bytes(32), bytes(110)

    async def ours() -> Any:
        from rawtoh.crypto.ed25519 import sign

        await sign(seed, public_key, challenge)
        return ticks_us()

    async def baseline() -> Any:
        from .baseline_ed25519 import sign

        sign(seed, public_key, challenge)
        return ticks_us()

    work = ours if side == "ours" else baseline
    await work()  # loads the code, and passes the known-answer test
    return await _medians(lambda: work, samples)


_CASES: dict[str, Any] = {
    "call": _call,
    "decoding": _decoding,
    "event": _event,
    "frame": _frame,
    "signature": _signature,
}
