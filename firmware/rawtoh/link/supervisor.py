"""Keeps the board online: the one place that decides when to try again."""

import asyncio
from time import ticks_diff, ticks_ms

from micropython import const

from rawtoh.link.session import Closed, Session
from rawtoh.protocol.backoff import delays_ms
from rawtoh.system import clock, identity, storage, wifi
from rawtoh.system.failure import Failure, describe
from rawtoh.system.log import log, log_exception
from rawtoh.system.stream import Stream
from rawtoh.system.tls import CertificateRefused

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Awaitable, Callable
    from typing import TypeVar

    from rawtoh.protocol.http import Url
    from rawtoh.runtime.registry import Registry

    T = TypeVar("T")

# A link that dies sooner than this has not earned a quick retry.
_STABLE_MS = const(3000)
# A radio can claim to be connected and pass nothing.
_FAILURES_PER_RADIO_CYCLE = const(5)
_ENROLL = "run `rawtoh-board setup`, or use the wifi and enroll commands"


async def with_right_date(url: Url, attempt: Callable[[], Awaitable[T]]) -> T:
    """Connect, with a second go if it was our clock that made the certificate look wrong."""
    if url.secure and not clock.is_set():
        await clock.synchronise(url.host)
    try:
        result = await attempt()
    except CertificateRefused as refusal:
        if not refusal.for_its_dates:
            raise
        await clock.synchronise(url.host)
        result = await attempt()
    if url.secure:
        clock.note_verified()
    return result


class Link:
    def __init__(self, registry: Registry, on_state: Callable[[str], None]) -> None:
        self._registry = registry
        self._on_state = on_state
        self._task: asyncio.Task | None = None
        self._stream: Stream | None = None
        self._online_at: int | None = None
        self.identity: identity.Identity | None = None
        self.state = "offline"
        self.failure: Failure | None = None
        self.connections = 0

    async def restart(self) -> None:
        """Start afresh from what the flash holds."""
        await self.pause()
        self.identity = None
        try:
            self.identity = identity.load()
            problem = "the board is not enrolled"
        except ValueError as error:
            problem = str(error)
        if self.identity:
            self._enter("offline", None)
            self.resume()
        else:
            self._enter("unenrolled", Failure(problem, _ENROLL))

    async def pause(self) -> None:
        """Let go of the radio and of the heap that TLS holds."""
        task, self._task = self._task, None
        if task:
            task.cancel()
            while not task.done():  # type: ignore
                await asyncio.sleep_ms(0)
            if self.state in ("connecting", "online"):
                self._enter("offline", self.failure)

    def resume(self) -> None:
        if self.identity and self.state == "offline" and not self._task:
            self._task = asyncio.create_task(self._supervise(self.identity))

    def saved_network(self) -> dict[str, str]:
        try:
            network = storage.load_fields("wifi", str, ("name", "password"))
        except ValueError as error:
            raise Failure(str(error), "use the wifi command again")
        if not network:
            raise Failure("no Wi-Fi network is saved", "type: wifi NAME PASSWORD")
        return network

    async def join_saved_network(self) -> None:
        if not wifi.is_up():
            network = self.saved_network()
            await wifi.join(network["name"], network["password"])

    def _enter(self, state: str, failure: Failure | None) -> None:
        if failure and str(failure) != str(self.failure):
            log("link", "%s: %s" % (state, failure))
        elif state == "online":
            log("link", state)
        self.failure = failure
        if state != self.state:
            self.state = state
            self._on_state(state)

    def _went_online(self) -> None:
        self._online_at = ticks_ms()
        self.connections += 1
        self._enter("online", None)

    async def _supervise(self, identity: identity.Identity) -> None:
        delays, failures = delays_ms(), 0
        while True:
            self._online_at = None
            try:
                await self.join_saved_network()
                await self._connect(identity)
            except Exception as error:
                self._went_offline(error)
            if self.state != "offline":
                return
            # After days online the ticks may have wrapped, and the difference be negative.
            if self._online_at is not None and not (
                0 <= ticks_diff(ticks_ms(), self._online_at) < _STABLE_MS
            ):
                delays, failures = delays_ms(), 0
            if not wifi.is_up():
                delays, failures = delays_ms(), 0  # the hub is not what we are waiting for
            await asyncio.sleep_ms(next(delays))
            failures += 1
            if failures % _FAILURES_PER_RADIO_CYCLE == 0:
                wifi.power_off()

    def _went_offline(self, error: Exception) -> None:
        if not isinstance(error, Failure):
            log_exception("link", error)
            error = Failure(describe(error), "the board will try again")
        self._enter((isinstance(error, Closed) and error.final_state) or "offline", error)

    async def _connect(self, identity: identity.Identity) -> None:
        self._enter("connecting", self.failure)
        await identity.prepare()
        try:
            session = await with_right_date(identity.hub, lambda: self._open(identity.hub))
            try:
                await session.run(identity, self._went_online)
            except Failure as failure:
                self._went_offline(failure)
                await session.linger()
        finally:
            self._close()

    async def _open(self, url: Url) -> Session:
        self._close()
        self._stream = Stream()
        session = Session(self._registry, self._stream)
        await session.upgrade(url)
        return session

    def _close(self) -> None:
        stream, self._stream = self._stream, None
        if stream:
            stream.close()
