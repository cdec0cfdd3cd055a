"""The hub's side of one WebSocket: registration, calls both ways, subscriptions and pings."""

import asyncio
import contextlib
import itertools
import secrets
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from aiohttp import WebSocketError, WSCloseCode, WSMsgType, web

from rawtoh_board.hub import jsonrpc
from rawtoh_board.hub.journal import Journal, Kind
from rawtoh_board.hub.jsonrpc import Message, RpcError
from rawtoh_board.hub.masking import MaskCheck
from rawtoh_board.hub.registry import Instance

REGISTER_WITHIN_S = 5
NONCE_LIFETIME_S = 60
EVENTS_PER_SECOND = 10
PING_EVERY_S = 10
PONG_WITHIN_S = 5
REPLY_WITHIN_S = 30
CLOSE_WITHIN_S = 2
MAX_MESSAGE_BYTES = 256 * 1024


class Link:
    def __init__(
        self,
        instances: Mapping[str, Instance],
        journal: Journal,
        subscribe: Sequence[str],
        on_register: Callable[["Link"], None],
        on_ready: Callable[[], None],
    ) -> None:
        self.instance_id: str | None = None  # set by registration
        self.ready = False  # the first subscriptions are answered
        self.closed = asyncio.Event()
        self._instances = instances
        self._journal = journal
        self._subscribe = subscribe
        self._on_register = on_register
        self._on_ready = on_ready
        self._loop = asyncio.get_running_loop()
        self._socket = web.WebSocketResponse(
            timeout=CLOSE_WITHIN_S, compress=False, max_msg_size=MAX_MESSAGE_BYTES
        )
        self._ending: asyncio.Future[tuple[int, str]] = self._loop.create_future()
        self._outgoing: asyncio.Queue[str] = asyncio.Queue()
        self._challenge: tuple[str, str] | None = None  # instance id and nonce
        self._ids = itertools.count(1)
        self._pending: dict[int, tuple[Message, asyncio.Future[Message | None]]] = {}
        self._first_replies: list[asyncio.Future[Message | None]] = []
        self._registered = asyncio.Event()
        self._subscriptions: dict[str, str] = {}
        self._event_times: deque[float] = deque(maxlen=EVENTS_PER_SECOND)

    @property
    def online(self) -> bool:
        return self.instance_id is not None and not self._ending.done()

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        await self._socket.prepare(request)
        if transport := request.transport:
            transport.set_protocol(MaskCheck(transport, self._refuse_unmasked))
        tasks = [asyncio.create_task(job()) for job in (self._read, self._write, self._watch)]
        try:
            code, reason = await asyncio.shield(self._ending)
        finally:
            for task in tasks:
                task.cancel()
            for _, reply in self._pending.values():
                reply.set_result(None)
            self._pending.clear()
        self._note("link", f"closed with {code}: {reason}")
        # With the reader gone, close() waits for the board's own close frame. Hanging up sooner
        # could reset the connection before the board has read the code.
        await asyncio.wait(tasks)
        with contextlib.suppress(TimeoutError, ConnectionError):
            async with asyncio.timeout(CLOSE_WITHIN_S):
                while not self._outgoing.empty():
                    await self._socket.send_str(self._outgoing.get_nowait())
                await self._socket.close(code=code, message=reason.encode())
        return self._socket

    def close(self, code: int, reason: str) -> None:
        if not self._ending.done():
            self._ending.set_result((code, reason))

    async def call(self, method: str, params: Any) -> Any:
        self._note("call", _describe(method, params))
        try:
            result = await self._result(self._request(method, params), REPLY_WITHIN_S)
        except RpcError as error:
            self._note("error", f"{method}: {error}")
            raise
        self._note("result", f"{method} {jsonrpc.dumps(result)}")
        return result

    def notify(self, method: str, params: Any) -> None:
        self._note("call", _describe(method, params))
        self._send(_invocation(method, params))

    def _note(self, kind: Kind, text: str) -> None:
        self._journal.note(kind, text, self.instance_id)

    def _violation(self, text: str) -> None:
        self._journal.violation(text, self.instance_id)

    def _refuse_unmasked(self) -> None:
        self._violation("a frame was not masked")
        self.close(WSCloseCode.PROTOCOL_ERROR, "frames must be masked")

    def _send(self, message: Message) -> None:
        self._outgoing.put_nowait(jsonrpc.dumps({"jsonrpc": "2.0", **message}))

    def _request(self, method: str, params: Any) -> asyncio.Future[Message | None]:
        """The future gets the reply, or None if the link ends first."""
        request = {"id": next(self._ids), **_invocation(method, params)}
        self._send(request)
        reply = self._loop.create_future()
        self._pending[request["id"]] = (request, reply)
        return reply

    async def _result(self, pending: asyncio.Future[Message | None], seconds: float) -> Any:
        await asyncio.wait([pending], timeout=seconds)
        if not pending.done():
            raise RpcError(jsonrpc.UNREACHABLE, f"No reply within {seconds} s")
        if (reply := pending.result()) is None:
            raise RpcError(jsonrpc.UNREACHABLE, "The link closed before the reply")
        if "error" in reply:
            raise RpcError(reply["error"]["code"], reply["error"]["message"])
        return reply["result"]

    async def _write(self) -> None:
        with contextlib.suppress(ConnectionError):  # the reader reports it
            while True:
                await self._socket.send_str(await self._outgoing.get())

    async def _watch(self) -> None:
        try:
            await asyncio.wait_for(self._registered.wait(), REGISTER_WITHIN_S)
        except TimeoutError:
            return self.close(WSCloseCode.POLICY_VIOLATION, "not registered in time")
        try:
            for reply in self._first_replies:
                await self._result(reply, REPLY_WITHIN_S)
            self.ready = True
            self._on_ready()
            while True:
                await asyncio.sleep(PING_EVERY_S)
                await self._result(self._request("ping", {}), PONG_WITHIN_S)
        except RpcError:
            self.close(WSCloseCode.POLICY_VIOLATION, "a ping or a subscription went unanswered")

    async def _read(self) -> None:
        try:
            async for frame in self._socket:
                if self._ending.done():
                    break
                if frame.type is WSMsgType.TEXT:
                    self._receive(frame.data)
                elif frame.type is WSMsgType.BINARY:
                    self._violation("a binary message")
                elif isinstance(frame.data, WebSocketError):
                    self._violation(str(frame.data))
                    self.close(frame.data.code, "a broken frame")
        finally:
            self.close(self._socket.close_code or WSCloseCode.ABNORMAL_CLOSURE, "the board left")

    def _receive(self, text: str) -> None:
        try:
            message = jsonrpc.parse(text)
        except ValueError as error:
            return self._violation(f"{error}: {text[:200]}")
        if "method" not in message:
            return self._on_reply(message)
        try:
            reply = {"result": self._on_request(message)}
        except RpcError as error:
            reply = {"error": {"code": error.code, "message": error.message}}
            if error.code == jsonrpc.REFUSED:
                self.close(WSCloseCode.POLICY_VIOLATION, error.message)
            else:
                self._violation(f"{error.message}: {text[:200]}")
        if "id" in message:
            self._send({"id": message["id"], **reply})

    def _on_request(self, message: Message) -> Any:
        match message, self.instance_id:
            case {"method": "ping"}, _:
                return "pong"
            case {"method": "session.challenge", "params": {"instance_id": str(claimed)}}, None:
                self._challenge = (claimed, secrets.token_urlsafe(32))
                return {"nonce": self._challenge[1], "expires_in": NONCE_LIFETIME_S}
            case {"method": "session.register", "params": {"instance_id": str(claimed)}}, None:
                self._register(claimed, message["params"].get("signature"), message.get("id"))
                return True
            case {
                "method": "event.subscription",
                "params": {"subscription": str(key), "result": payload},
            }, str(instance_id) if "id" not in message and key in self._subscriptions:
                return self._on_event(self._subscriptions[key], payload, instance_id)
            case {"method": "session.challenge" | "session.register" | "event.subscription"}, _:
                raise RpcError(jsonrpc.INVALID_PARAMS, "Malformed, or not allowed now")
        raise RpcError(jsonrpc.METHOD_NOT_FOUND, "Method not found")

    def _register(self, claimed: str, signature: object, request_id: object) -> None:
        challenge, self._challenge = self._challenge, None
        if claimed not in self._instances:
            raise RpcError(jsonrpc.REFUSED, "Unknown instance: enroll again")
        if challenge is None or challenge[0] != claimed:
            raise RpcError(jsonrpc.REFUSED, "No challenge is open for this instance")
        if not self._instances[claimed].signed(challenge[1], signature):
            raise RpcError(jsonrpc.REFUSED, "Invalid signature")
        self.instance_id = claimed
        self._on_register(self)
        self._registered.set()
        # The most awkward thing that Rawtoh may do: ask ahead of its reply, with the same id.
        if isinstance(request_id, int):
            self._ids = itertools.count(request_id)
        self._first_replies = [self._request("event.subscribe", [name]) for name in self._subscribe]

    def _on_event(self, name: str, payload: Any, instance_id: str) -> None:
        now = self._loop.time()
        if len(self._event_times) == EVENTS_PER_SECOND and now - self._event_times[0] < 1:
            self._journal.dropped(name, instance_id)
        else:
            self._event_times.append(now)
            self._journal.event(name, payload, instance_id)

    def _on_reply(self, reply: Message) -> None:
        if reply["id"] not in self._pending:
            return self._violation(f"a reply to no request: {jsonrpc.dumps(reply)[:200]}")
        request, future = self._pending.pop(reply["id"])
        future.set_result(reply)
        # Subscriptions change here and not in the caller, since the next frame may be an event.
        match request, reply:
            case {"method": "event.subscribe"}, {"result": None}:
                pass
            case {"method": "event.subscribe", "params": [str(name), *_]}, {"result": str(key)} if (
                key not in self._subscriptions
            ):
                self._subscriptions[key] = name
            case {"method": "event.unsubscribe", "params": [str(key)]}, {"result": True}:
                self._subscriptions.pop(key, None)
            case ({"method": "event.unsubscribe"}, {"result": True}) | (
                {"method": "ping"},
                {"result": "pong" | {"pong": True}},
            ):
                pass
            case {"method": "event.subscribe" | "event.unsubscribe" | "ping" as method}, _:
                self._violation(f"a wrong reply to {method}: {jsonrpc.dumps(reply)[:200]}")


def _invocation(method: str, params: Any) -> Message:
    return {"method": method} if params is None else {"method": method, "params": params}


def _describe(method: str, params: Any) -> str:
    return method if params is None else f"{method} {jsonrpc.dumps(params)}"
