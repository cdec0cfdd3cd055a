"""One open WebSocket to the hub: answers its calls, sends our events and watches the link.

Each function that a usual call goes through keeps its locals and stack within 11 words. For a
larger one, such as any with `except ... as`, MicroPython searches the heap at every call.
"""

import asyncio
from time import ticks_add, ticks_diff, ticks_ms

from micropython import const

from rawtoh.net.radio import station
from rawtoh.net.stream import Stream
from rawtoh.protocol import jsonrpc, websocket
from rawtoh.protocol.jsonrpc import Message, RpcError
from rawtoh.runtime.registry import as_rpc_error
from rawtoh.system.failure import Failure, describe
from rawtoh.system.log import log
from rawtoh.system.steps import LONG_STEP, TURN, in_steps
from rawtoh.system.timeouts import with_timeout

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Coroutine
    from typing import Any

    from rawtoh.runtime.registry import Registry
    from rawtoh.system.steps import Steps

# A little under 10 s, so that a link that dies just after a pong is noticed within 15 s.
_PING_EVERY_MS = const(9800)
_REPLY_MS = const(5000)
_WIFI_CHECK_MS = const(1000)
_BUSY_POLL_MS = const(10)
_SLOW_TO_DECRYPT = const(1024)
_HUGE_MESSAGE = const(4096)
_MAX_BACKLOG = const(2048)
_MAX_RUNNING_CALLS = const(16)


class Closed(Exception):
    """The hub sent a close frame. The argument is its payload."""


def _before_long_message(size: int) -> Steps:
    """TLS has just decrypted all of it. Strewn among garbage, a huge one leaves no large block."""
    yield TURN
    jsonrpc.long_reader()
    yield LONG_STEP if size > _HUGE_MESSAGE else None


class Session:
    """Whoever waits in idle() or ask() also sends what had to wait, and learns of the end."""

    def __init__(self, registry: Registry, stream: Stream, already_read: bytes) -> None:
        self.stream = stream
        self.receiver = websocket.Receiver()
        self.receiver.space()[: len(already_read)] = already_read
        self.receiver.received(len(already_read))
        self._registry = registry
        self.ending: Exception | None = None
        self._running_calls = 0
        self._last_id = 0
        self._awaited_id: bytes | None = None
        self._answer: Any = None
        self._news = asyncio.Event()
        self._reader: asyncio.Task | None = asyncio.create_task(self._read())
        registry.flush = self._send_events

    def stop(self) -> None:
        if self._reader:
            self._registry.disconnect()
            self._reader.cancel()
            self._reader = None

    async def idle(self, duration_ms: int) -> None:
        """Wait, or less if an awaited answer comes. Raises why the session ended if it does."""
        due = ticks_add(ticks_ms(), duration_ms)
        asking = self._awaited_id
        while asking == self._awaited_id:
            if self.ending:
                raise self.ending
            if not station.isconnected():
                raise Failure("Wi-Fi was lost", "check the router and the signal")
            left_ms = ticks_diff(due, ticks_ms())
            if left_ms <= 0:
                return
            self.stream.flush()
            self._news.clear()
            self._send_events()
            if self._news.is_set() or self.stream.backlog_size:
                await asyncio.sleep_ms(_BUSY_POLL_MS)
                continue
            try:
                await with_timeout(min(left_ms, _WIFI_CHECK_MS), self._news.wait())
            except asyncio.TimeoutError:
                pass

    async def ask(self, method: str, params: dict) -> Any:
        """The hub's result, or its RpcError."""
        self._last_id += 1
        self._awaited_id = b"%d" % self._last_id
        self.send(jsonrpc.request(self._awaited_id, method, params))
        await self.idle(_REPLY_MS)
        if self._awaited_id:
            raise Failure("the hub did not answer %s within 5 s" % method)
        return self._answer

    async def keep_alive(self) -> None:
        """Ends only by raising why."""
        due = ticks_ms()
        while True:
            due = ticks_add(due, _PING_EVERY_MS)
            await self.idle(ticks_diff(due, ticks_ms()))
            if await self.ask("ping", {}) != "pong":
                raise Failure("the hub answered a ping wrongly")

    def send(self, payload: bytes, opcode: int = websocket.TEXT) -> None:
        self.stream.send(websocket.masked_frame(opcode, payload))
        if self.stream.backlog_size:
            self._news.set()

    async def _read(self) -> None:
        receiver, stream, registry = self.receiver, self.stream, self._registry
        try:
            while True:
                awaited = receiver.awaited
                while call := self._next_call():
                    try:
                        if call.method in registry.loaders or call.method not in registry.methods:
                            await registry.prepare(call.method, call.body)  # later calls wait
                        self._serve(call)
                    except Exception as error:
                        self._reply(call, as_rpc_error(call.method, error))
                if receiver.awaited > awaited + _SLOW_TO_DECRYPT:
                    await in_steps(_before_long_message(receiver.awaited))
                while stream.backlog_size > _MAX_BACKLOG:
                    await asyncio.sleep_ms(_BUSY_POLL_MS)  # no new work while no answer is taken
                space = receiver.space()
                # The rest of a long message is usually there, and worth no turn of the loop.
                count = receiver.awaited and stream.socket.readinto(space)
                count = count or await stream.reader.readinto(space)
                if count == 0:
                    raise EOFError
                receiver.received(count or 0)
        except Exception as error:
            self.ending = error
            self._news.set()

    def _next_call(self) -> Message | None:
        """Deals with the other frames on the way."""
        while frame := self.receiver.take():
            opcode, pieces = frame
            if opcode == websocket.TEXT:
                message = jsonrpc.parse(pieces)
                if message.method is not None:
                    return message
                if message.id and message.id == self._awaited_id:
                    self._awaited_id, self._answer = None, message.body
                    self._news.set()
            elif opcode == websocket.PING:
                self.send(pieces[0], websocket.PONG)
            elif opcode == websocket.CLOSE:
                raise Closed(pieces[0])
        return None

    def _serve(self, call: Message) -> None:
        _, method, params = call
        if method == "ping":
            outcome = "pong"
        elif method in ("event.subscribe", "event.unsubscribe"):
            from rawtoh.link.subscribing import serve

            return serve(self._registry, call, self._reply)
        elif not method and isinstance(params, RpcError):
            raise params
        else:
            outcome = self._registry.run(method, params)
            if hasattr(outcome, "send"):
                if self._running_calls < _MAX_RUNNING_CALLS:
                    outcome = self._finish(call, outcome)
                    asyncio.create_task(outcome)
                    self._running_calls += 1
                    return
                outcome.close()
                raise RpcError(jsonrpc.HARDWARE_ERROR, "too many slow calls are running")
        self._reply(call, outcome)

    async def _finish(self, call: Message, running: Coroutine) -> None:
        # Not cancelled with the link: a relay that was closed must still open again.
        outcome = await running
        self._running_calls -= 1
        if self._reader:
            try:
                self._reply(call, outcome)
            except Exception as error:
                self._reply(call, as_rpc_error(call.method, error))

    def _reply(self, call: Message, outcome: object) -> None:
        if call.id:
            self.send(jsonrpc.reply(call.id, outcome))

    def _send_events(self) -> None:
        """Send what is due now, and leave the rest to idle()."""
        registry = self._registry
        outbox = registry.outbox
        now = ticks_ms()
        while (due_in_ms := outbox.due_in_ms(now)) is not None:
            # Events behind a backlog would reach the hub in a bunch, and be dropped there.
            if due_in_ms or self.stream.backlog_size:
                self._news.set()
                return
            name, payload = outbox.take(now)[:2]
            subscription = registry.subscriptions.get(name)
            if subscription:
                try:
                    self.send(jsonrpc.event(subscription, payload))
                except Exception as error:
                    outbox.dropped += 1
                    log(name, "not sent: " + describe(error))
