"""The hub: an enrollment endpoint and a WebSocket listener on one port.

All time comes from the event loop and no thread is used, so it also runs on a virtual clock.
"""

import asyncio
import ssl
from collections.abc import Sequence
from typing import Any

from aiohttp import WSCloseCode, web
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from yarl import URL

from rawtoh_board.hub import jsonrpc
from rawtoh_board.hub.journal import Journal
from rawtoh_board.hub.jsonrpc import RpcError
from rawtoh_board.hub.link import CLOSE_WITHIN_S, Link
from rawtoh_board.hub.registry import Registry, decode

DISCONNECTED = 4000
KEY_REPLACED = 4001
MAX_ENROLLMENT_BYTES = 4096


class Hub:
    def __init__(
        self,
        host: str = "127.0.0.1",
        port: int = 0,
        ssl_context: ssl.SSLContext | None = None,
        subscribe: Sequence[str] = (),
    ) -> None:
        self.host = host
        self.port = port
        self.subscribe = subscribe  # asked of every board that connects from now on
        self.registrations = 0
        self._ssl_context = ssl_context
        self._registry = Registry()
        self._journal = Journal()
        self._links: list[Link] = []  # the most recently registered is last
        self._link_ready = asyncio.Event()
        self._runner: web.AppRunner | None = None
        self.instances = self._registry.instances
        self.events = self._journal.events
        self.violations = self._journal.violations
        self.listeners = self._journal.listeners

    async def start(self) -> None:
        """Listens. After `stop`, it listens on the same port and knows the same keys."""
        self._clock = asyncio.get_running_loop().time
        app = web.Application(client_max_size=MAX_ENROLLMENT_BYTES)
        app.add_routes([web.post("/api/module-enroll", self._enroll), web.get("/", self._connect)])
        app.on_shutdown.append(self._close_links)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=CLOSE_WITHIN_S)
        await self._runner.setup()
        await web.TCPSite(self._runner, self.host, self.port, ssl_context=self._ssl_context).start()
        self.port = self._runner.addresses[0][1]

    async def stop(self) -> None:
        runner, self._runner = self._runner, None
        if runner:
            await runner.cleanup()

    def urls(self, host: str) -> tuple[str, str]:
        """The API's and the socket's URL, for a board that knows this machine as `host`."""
        secure = "s" if self._ssl_context else ""
        api_url = URL.build(scheme="http" + secure, host=host, port=self.port)
        return str(api_url), str(api_url.with_scheme("ws" + secure))

    @property
    def api_url(self) -> str:
        return self.urls(self.host)[0]

    @property
    def ws_url(self) -> str:
        return self.urls(self.host)[1]

    @property
    def online(self) -> list[str]:
        return [link.instance_id for link in self._links if link.online and link.instance_id]

    @property
    def dropped_events(self) -> int:
        return self._journal.dropped_events

    def issue_token(self, instance_id: str | None = None) -> str:
        """A token for a new instance, or for a new key: redeeming that closes the old link."""
        return self._registry.issue(instance_id, self._clock())

    def enroll_line(self, instance_id: str | None = None, host: str | None = None) -> str:
        """What to type at a board's console, with a new token."""
        return " ".join(("enroll", self.issue_token(instance_id), *self.urls(host or self.host)))

    def replace_key(self, instance_id: str) -> None:
        """As if another board had enrolled as this instance."""
        key = Ed25519PrivateKey.generate().public_key().public_bytes_raw()
        self._registry.redeem(self.issue_token(instance_id), key, self._clock())
        self._enrolled(instance_id)

    def latest(self) -> str:
        """The instance that connected last."""
        return str(self._link(None).instance_id)

    async def wait_online(self) -> None:
        """Returns once a board has registered and answered the subscriptions."""
        while not any(link.online and link.ready for link in self._links):
            self._link_ready.clear()
            await self._link_ready.wait()

    async def call(self, method: str, params: Any = None, instance_id: str | None = None) -> Any:
        return await self._link(instance_id).call(method, params)

    async def notify(self, method: str, params: Any = None, instance_id: str | None = None) -> None:
        self._link(instance_id).notify(method, params)

    async def disconnect(self, code: int, instance_id: str | None = None) -> None:
        link = self._link(instance_id)
        link.close(code, "asked for at the hub")
        await link.closed.wait()

    def _link(self, instance_id: str | None) -> Link:
        for link in reversed(self._links):
            if link.online and instance_id in (None, link.instance_id):
                return link
        raise RpcError(jsonrpc.UNREACHABLE, "The board is not online")

    async def _enroll(self, request: web.Request) -> web.Response:
        try:
            body = jsonrpc.loads(await request.read())
            if request.content_type != "application/json":
                raise ValueError("Content-Type must be application/json")
            if not isinstance(body, dict) or not isinstance(body.get("token"), str):
                raise ValueError("token must be a string")
            public_key = decode("public_key", body.get("public_key"), 32)
            instance = self._registry.redeem(body["token"].strip(), public_key, self._clock())
        except ValueError as error:
            self._journal.violation(f"enrollment: {error}", None)
            return web.json_response({"error": str(error)}, status=400)
        except PermissionError as error:
            self._journal.note("link", f"enrollment refused: {error}", None)
            return web.json_response({"error": str(error)}, status=401)
        self._enrolled(instance.id)
        return web.json_response(
            {
                "instance_id": instance.id,
                "instance_name": instance.name,
                "organization_id": "local",
                "module_slug": "board",
            }
        )

    def _enrolled(self, instance_id: str) -> None:
        self._journal.note("link", "enrolled", instance_id)
        for link in self._links:
            if link.instance_id == instance_id:
                link.close(KEY_REPLACED, "enrolled again with another key")

    async def _connect(self, request: web.Request) -> web.WebSocketResponse:
        link = Link(
            self.instances, self._journal, self.subscribe, self._on_register, self._link_ready.set
        )
        self._links.append(link)
        try:
            return await link.serve(request)
        finally:
            self._links.remove(link)
            link.closed.set()

    def _on_register(self, link: Link) -> None:
        self._links.remove(link)
        for other in self._links:
            if other.instance_id == link.instance_id:
                other.close(WSCloseCode.OK, "replaced by a newer link")
        self._links.append(link)
        self.registrations += 1
        self._journal.note("link", "online", link.instance_id)

    async def _close_links(self, _: web.Application) -> None:
        links = list(self._links)
        for link in links:
            link.close(WSCloseCode.GOING_AWAY, "the hub is stopping")
        for link in links:
            await link.closed.wait()
