"""One WebSocket connection to the hub, from the upgrade to its end."""

import asyncio
from time import ticks_add, ticks_diff, ticks_ms

from micropython import const

from rawtoh.protocol import http, jsonrpc, websocket
from rawtoh.protocol.jsonrpc import RpcError
from rawtoh.protocol.text import one_line
from rawtoh.runtime.registry import as_rpc_error
from rawtoh.system import wifi
from rawtoh.system.failure import Failure, describe, within
from rawtoh.system.log import log
from rawtoh.system.stream import Stream

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable, Coroutine
    from typing import Any

    from rawtoh.runtime.registry import Registry
    from rawtoh.system.identity import Identity

# A little under 10 s, so that a link that dies just after a pong is noticed within 15 s.
_PING_EVERY_MS = const(9800)
_REPLY_MS = const(5000)
_GOODBYE_MS = const(500)
_MAX_BACKLOG = const(2048)
_MAX_RUNNING_CALLS = const(16)
_MAX_NONCE = const(256)
_WILL_RETRY = "the board will try again"

# The close codes after which a module must not reconnect: our state, the cause and the advice.
_FINAL_CODES = {
    4000: ("disconnected", "the module was disconnected in Rawtoh", "type connect to go online"),
    4001: ("revoked", "the module was enrolled with another key", "enroll with a new token"),
}


class Closed(Failure):
    def __init__(self, code: int) -> None:
        usual = (None, "the hub closed the link", _WILL_RETRY)
        self.final_state, cause, advice = _FINAL_CODES.get(code, usual)
        super().__init__("%s (code %d)" % (cause, code), advice)


class Session:
    def __init__(self, registry: Registry, stream: Stream) -> None:
        self._registry = registry
        self._stream = stream
        self._sender = websocket.Sender()
        self._receiver = websocket.Receiver()
        self._tasks: list[asyncio.Task] = []
        self._ended = asyncio.Event()
        self._ending: Exception | None = None
        self._goodbye: bytes | None = None  # the payload of the close frame that we owe
        self._running_calls = 0
        self._events_waiting = asyncio.Event()
        self._last_id = 0
        self._awaited_id: bytes | None = None
        self._answer: Any = None
        self._answered = asyncio.Event()

    async def upgrade(self, url: http.Url) -> None:
        headers = websocket.upgrade_request()
        response = await self._stream.exchange(url, http.request("GET", url, headers))
        if response.status != 101:
            raise Failure("the hub answered the upgrade with HTTP %d" % response.status)
        if not websocket.is_accepted(headers, response.headers):
            raise Failure("the hub's WebSocket handshake is invalid")
        self._receiver.space()[: len(response.unread)] = response.unread
        self._receiver.received(len(response.unread))

    async def run(self, identity: Identity, on_online: Callable[[], None]) -> None:
        """Ends only by raising why."""
        self._registry.flush = self.send_events
        try:
            for job in (
                self._read(),
                self._stream.keep_flushed(),
                self._sign_in_and_ping(identity, on_online),
                self._pace_events(),
                wifi.fail_when_lost(),
            ):
                self._tasks.append(asyncio.create_task(self._end_on_failure(job)))
            await self._ended.wait()  # type: ignore
            raise self._ending  # type: ignore
        finally:
            self._registry.disconnect()
            self._ended.set()
            for task in self._tasks:
                task.cancel()
            if self._goodbye is not None:
                self._send(websocket.CLOSE, (self._goodbye,))

    async def linger(self) -> None:
        """Closing over unread data would reset the connection and could lose our close frame."""
        if self._goodbye is not None:
            try:
                await asyncio.wait_for_ms(self._discard_input(), _GOODBYE_MS)
            except (asyncio.TimeoutError, OSError):
                pass

    async def _discard_input(self) -> None:
        scrap = memoryview(bytearray(256))
        while await self._stream.readinto(scrap) != 0:
            pass

    async def _end_on_failure(self, job: Coroutine) -> None:
        try:
            await job
        except Exception as error:
            if isinstance(error, OSError):
                error = Failure("the connection broke (%s)" % describe(error))
            if not self._ending or (isinstance(error, Closed) and error.final_state):
                self._ending = error
            self._ended.set()

    def _send(self, opcode: int, parts: tuple) -> None:
        self._stream.send(self._sender.frame(opcode, parts))

    async def _read(self) -> None:
        receiver, stream = self._receiver, self._stream
        try:
            while True:
                self.handle_received()
                while stream.backlog_size > _MAX_BACKLOG:
                    await asyncio.sleep_ms(10)  # no new work while the hub takes no answers
                count = await stream.readinto(receiver.space())
                if count == 0:
                    raise Failure("the hub dropped the connection")
                receiver.received(count or 0)
        except websocket.ProtocolError as error:
            code, what = error.args
            self._goodbye = code.to_bytes(2, "big")
            raise Failure("the hub sent " + what, _WILL_RETRY)

    def handle_received(self) -> None:
        receiver = self._receiver
        while opcode := receiver.take():
            if opcode == websocket.TEXT:
                call_id, method, value = jsonrpc.parse(receiver.payload)
                if method is not None:
                    self._serve(call_id, method, value)
                elif call_id and call_id == self._awaited_id:
                    self._awaited_id, self._answer = None, value
                    self._answered.set()
                    if isinstance(value, RpcError):
                        # Noted now, since the close frame may come in this very read.
                        self._ending = _refusal(value)
            elif opcode == websocket.PING:
                self._send(websocket.PONG, (receiver.payload,))
            elif opcode == websocket.CLOSE:
                code = websocket.close_code(receiver.payload)
                self._goodbye = bytes(receiver.payload[:2])
                raise Closed(code)

    def _serve(self, call_id: bytes | None, method: str, params: Any) -> None:
        registry = self._registry
        if method == "ping":
            outcome = "pong"
        elif method == "event.subscribe":
            name = _first_string(params)
            subscription = registry.subscribe(name)
            self._reply(call_id, method, subscription)
            if subscription:
                registry.greet(name)
            return
        elif method == "event.unsubscribe":
            registry.unsubscribe(_first_string(params))
            outcome = True
        elif not method and isinstance(params, RpcError):
            outcome = params
        else:
            outcome = registry.begin(method, params)
            if hasattr(outcome, "send"):
                if self._running_calls < _MAX_RUNNING_CALLS:
                    self._running_calls += 1
                    asyncio.create_task(self._finish(call_id, method, outcome))
                    return
                outcome.close()
                outcome = RpcError(jsonrpc.HARDWARE_ERROR, "too many slow calls are running")
        self._reply(call_id, method, outcome)

    async def _finish(self, call_id: bytes | None, method: str, running: Coroutine) -> None:
        # Not cancelled with the link: a relay that was closed must still open again.
        outcome = await self._registry.finish(method, running)
        self._running_calls -= 1
        if not self._ended.is_set():
            self._reply(call_id, method, outcome)

    def _reply(self, call_id: bytes | None, method: str, outcome: object) -> None:
        if call_id:
            try:
                self._send(websocket.TEXT, jsonrpc.reply(call_id, outcome))
            except Exception as error:
                self._send(websocket.TEXT, jsonrpc.reply(call_id, as_rpc_error(method, error)))

    async def _ask(self, method: str, params: dict) -> Any:
        self._last_id += 1
        self._awaited_id = str(self._last_id).encode()
        self._answered.clear()
        self._send(websocket.TEXT, jsonrpc.request(self._awaited_id, method, params))
        await within(_REPLY_MS, method, self._answered.wait())  # type: ignore
        return self._answer

    async def _sign_in_and_ping(self, identity: Identity, on_online: Callable[[], None]) -> None:
        params = {"instance_id": identity.instance_id}
        answer = await self._ask("session.challenge", params)
        nonce = answer.get("nonce") if isinstance(answer, dict) else None
        answer = answer if isinstance(answer, RpcError) else "no usable nonce"
        if isinstance(nonce, str) and len(nonce) <= _MAX_NONCE:
            params["signature"] = await identity.answer(nonce)
            answer = await self._ask("session.register", params)
        if answer is not True:
            self._ending = _refusal(answer)
            await asyncio.sleep_ms(_GOODBYE_MS)  # a close code may follow that says more
            raise self._ending
        on_online()

        due = ticks_ms()
        while True:
            due = ticks_add(due, _PING_EVERY_MS)
            await asyncio.sleep_ms(ticks_diff(due, ticks_ms()))
            if await self._ask("ping", {}) != "pong":
                raise Failure("the hub answered a ping wrongly")

    def send_events(self) -> None:
        """Send what is due now, and leave the rest to _pace_events."""
        registry = self._registry
        outbox = registry.outbox
        now = ticks_ms()
        while (due_in_ms := outbox.due_in_ms(now)) is not None:
            # Events behind a backlog would reach the hub in a bunch, and be dropped there.
            if due_in_ms or self._stream.backlog_size:
                self._events_waiting.set()
                return
            event = outbox.take(now)
            subscription = registry.subscriptions.get(event[0])
            if subscription:
                try:
                    self._send(websocket.TEXT, jsonrpc.event(subscription, event[1]))
                except Exception as error:
                    outbox.dropped += 1
                    log(event[0], "not sent: " + describe(error))

    async def _pace_events(self) -> None:
        while True:
            await self._events_waiting.wait()  # type: ignore
            self._events_waiting.clear()
            await asyncio.sleep_ms(10)
            self.send_events()


def _refusal(answer: object) -> Failure:
    return Failure(
        "the hub refused the board: " + one_line(answer),
        "if this goes on, enroll again with a new token",
    )


def _first_string(params: Any) -> str:
    return params[0] if isinstance(params, list) and params and type(params[0]) is str else ""
