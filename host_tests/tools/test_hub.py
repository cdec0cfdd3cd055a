"""The local hub against a module written with aiohttp and `cryptography`, not the firmware."""

import asyncio
import base64
import contextlib
import functools
import inspect
import json
import ssl
import time
from unittest.mock import Mock

import aiohttp
import pytest
import trustme
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from rawtoh_board.hub import Hub, RpcError
from rawtoh_board.hub.masking import MaskCheck


class SkippingLoop(asyncio.SelectorEventLoop):
    skipped = 0.0

    def time(self):
        return time.monotonic() + self.skipped


async def skip(seconds):
    asyncio.get_running_loop().skipped += seconds
    await asyncio.sleep(0.001)


def encode(data):
    return base64.urlsafe_b64encode(data).rstrip(b"=").decode()


class Module:
    def __init__(self, hub, http):
        self.hub, self.http = hub, http
        self.key = Ed25519PrivateKey.generate()

    async def enroll(self, token=None, **changes):
        public_key = encode(self.key.public_key().public_bytes_raw())
        body = {"token": token or self.hub.issue_token(), "public_key": public_key, **changes}
        async with self.http.post(self.hub.api_url + "/api/module-enroll", json=body) as response:
            reply = await response.json()
        if response.ok:
            self.id = reply["instance_id"]
        return response.status, reply

    async def open(self):
        self.socket = await self.http.ws_connect(self.hub.ws_url)

    async def send(self, **message):
        await self.socket.send_json({"jsonrpc": "2.0", **message})

    async def receive(self):
        return await self.socket.receive_json()

    async def challenge(self):
        await self.send(id=1, method="session.challenge", params={"instance_id": self.id})
        return (await self.receive())["result"]["nonce"]

    async def register(self, nonce):
        signature = self.key.sign(f"rawtoh-module-register:v1\n{self.id}\n{nonce}".encode())
        params = {"instance_id": self.id, "signature": encode(signature)}
        await self.send(id=2, method="session.register", params=params)
        return await self.receive()

    async def connect(self):
        """Returns the hub's first request."""
        await self.open()
        request = await self.register(await self.challenge())
        assert await self.receive() == {"jsonrpc": "2.0", "id": 2, "result": True}
        await self.send(id=request["id"], result="sub")
        await self.settle()
        return request

    async def join(self):
        await self.enroll()
        return await self.connect()

    async def emit(self, payload):
        params = {"subscription": "sub", "result": payload}
        await self.send(method="event.subscription", params=params)

    async def settle(self):
        await self.send(id="p", method="ping", params={})
        assert (await self.receive())["result"] == "pong"

    async def close_code(self):
        frame = await self.socket.receive()
        assert frame.type is aiohttp.WSMsgType.CLOSE
        return frame.data


@contextlib.asynccontextmanager
async def serving(server_context=None, client_context=True):
    hub = Hub(ssl_context=server_context, subscribe=["door.opened"])
    await hub.start()
    try:
        connector = aiohttp.TCPConnector(ssl=client_context)
        async with aiohttp.ClientSession(connector=connector) as http:
            yield hub, Module(hub, http)
    finally:
        await hub.stop()


def with_hub(test):
    """Runs `test(hub, module, **parameters)` on a loop whose clock can skip."""

    async def main(parameters):
        async with serving() as (hub, module):
            await test(hub, module, **parameters)

    @functools.wraps(test)
    def run(**parameters):
        with asyncio.Runner(loop_factory=SkippingLoop) as runner:
            runner.run(main(parameters))

    signature = inspect.signature(test)
    run.__signature__ = signature.replace(parameters=list(signature.parameters.values())[2:])
    return run


@with_hub
async def test_a_module_enrolls_registers_and_emits(hub, module):
    log = []
    hub.listeners.append(log.append)
    first = await module.join()
    await hub.wait_online()
    await module.emit({"count": 3})
    await module.settle()

    assert first == {
        "jsonrpc": "2.0",
        "id": 2,
        "method": "event.subscribe",
        "params": ["door.opened"],
    }
    assert hub.online == [module.id]
    assert hub.instances[module.id].public_key == module.key.public_key().public_bytes_raw()
    [event] = hub.events
    assert (event.name, event.payload, event.instance_id) == (
        "door.opened",
        {"count": 3},
        module.id,
    )
    assert [entry.text for entry in log] == ["enrolled", "online", 'door.opened {"count":3}']
    assert hub.violations == []


@with_hub
async def test_a_token_works_once_and_for_15_minutes(hub, module):
    first, second, third = (hub.issue_token() for _ in range(3))
    assert (await module.enroll(f" {first}\n"))[0] == 200
    assert await module.enroll(first) == (401, {"error": "This token is unknown or already used"})
    await skip(14 * 60)
    assert (await module.enroll(second))[0] == 200
    await skip(60)
    assert await module.enroll(third) == (401, {"error": "This token has expired"})


@pytest.mark.parametrize("key", [None, 5, "", "A" * 42, "A" * 43 + "=", "+" * 43])
@with_hub
async def test_a_malformed_key_does_not_spend_the_token(hub, module, key):
    token = hub.issue_token()
    status, reply = await module.enroll(token, public_key=key)
    assert status == 400 and "public_key" in reply["error"]
    assert (await module.enroll(token))[0] == 200


@with_hub
async def test_a_wrong_key_is_refused(hub, module):
    await module.enroll()
    module.key = Ed25519PrivateKey.generate()
    await module.open()
    reply = await module.register(await module.challenge())
    assert reply["error"]["message"] == "Invalid signature"
    assert await module.close_code() == 1008
    assert hub.registrations == 0


@pytest.mark.parametrize("fresh_challenge", [False, True])
@with_hub
async def test_a_nonce_cannot_be_replayed(hub, module, fresh_challenge):
    await module.enroll()
    await module.open()
    nonce = await module.challenge()
    await module.register(nonce)
    await module.socket.close()
    await module.open()
    if fresh_challenge:
        await module.challenge()
    assert "error" in await module.register(nonce)
    assert hub.registrations == 1


@with_hub
async def test_registration_has_five_seconds(hub, module):
    await module.enroll()
    await module.open()
    await module.challenge()
    await skip(5)
    assert await module.close_code() == 1008


@with_hub
async def test_events_past_ten_a_second_are_dropped(hub, module):
    await module.join()
    for number in range(13):
        await module.emit(number)
    await module.settle()
    await skip(1)
    await module.emit(13)
    await module.settle()
    assert [event.payload for event in hub.events] == [*range(10), 13]
    assert hub.dropped_events == 3


@with_hub
async def test_a_module_that_stops_answering_pings_is_dropped(hub, module):
    await module.join()
    await skip(10)
    await module.send(id=(await module.receive())["id"], result="pong")
    await module.settle()
    await skip(10)
    assert (await module.receive())["method"] == "ping"
    await skip(5)
    assert await module.close_code() == 1008
    assert hub.online == []


@with_hub
async def test_calls_give_results_and_errors(hub, module):
    await module.join()
    call = asyncio.create_task(hub.call("say", {"text": "é\ud83d"}))
    text = await module.socket.receive_str()
    assert '"é\\ud83d"' in text
    await module.send(id=json.loads(text)["id"], result=7)
    assert await call == 7

    call = asyncio.create_task(hub.call("say"))
    request = await module.receive()
    assert "params" not in request
    await module.send(id=request["id"], error={"code": -32602, "message": "text is missing"})
    with pytest.raises(RpcError) as raised:
        await call
    assert (raised.value.code, raised.value.message) == (-32602, "text is missing")

    await hub.notify("say", {})
    assert "id" not in await module.receive()


@with_hub
async def test_a_call_fails_when_the_link_ends(hub, module):
    await module.join()
    call = asyncio.create_task(hub.call("slow"))
    await module.receive()
    await module.socket.close()
    with pytest.raises(RpcError, match="closed before the reply"):
        await call
    with pytest.raises(RpcError, match="not online"):
        await hub.call("slow")


@with_hub
async def test_calls_go_to_the_latest_module_unless_one_is_named(hub, module):
    other = Module(hub, module.http)
    await module.join()
    await other.join()
    await hub.notify("latest")
    await hub.notify("named", instance_id=module.id)
    assert (await other.receive())["method"] == "latest"
    assert (await module.receive())["method"] == "named"


@with_hub
async def test_disconnect_sends_the_code(hub, module):
    await module.join()
    _, code = await asyncio.gather(hub.disconnect(4000), module.close_code())
    assert code == 4000


@with_hub
async def test_enrolling_again_closes_the_old_link_and_replaces_the_key(hub, module):
    await module.join()
    successor = Module(hub, module.http)
    await successor.enroll(hub.issue_token(module.id))
    assert await module.close_code() == 4001
    await module.open()
    assert "error" in await module.register(await module.challenge())
    await successor.connect()
    assert hub.online == [module.id]


@with_hub
async def test_a_restart_keeps_the_port_and_the_keys(hub, module):
    await module.join()
    url = hub.ws_url
    _, code = await asyncio.gather(hub.stop(), module.close_code())
    await hub.start()
    await module.connect()
    assert (code, hub.ws_url, hub.registrations) == (1001, url, 2)


EVENT = '{"jsonrpc":"2.0","method":"event.subscription","params":{"subscription":"%s","result":%s}}'


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (EVENT % ("sub", "NaN"), "not a finite number"),
        (EVENT % ("sub", "1e999"), "not a finite number"),
        (EVENT % ("sub", "[" * 100_000), "nested too deeply"),
        (EVENT % ("stale", "1"), "not allowed now"),
        ('{"method":"ping"}', "jsonrpc"),
        ('{"jsonrpc":"2.0","id":true,"method":"ping"}', "id is not"),
        ('{"jsonrpc":"2.0","method":"ping","params":null}', "params is not"),
        ('{"jsonrpc":"2.0","method":"unheard.of"}', "Method not found"),
        ('{"jsonrpc":"2.0","id":1}', "either result or error"),
        ('{"jsonrpc":"2.0","id":1,"error":{"code":"1","message":""}}', "integer code"),
        ('{"jsonrpc":"2.0","id":99,"result":1}', "a reply to no request"),
    ],
    ids=lambda text: text[-30:],
)
@with_hub
async def test_breaches_are_recorded(hub, module, text, complaint):
    await module.join()
    await module.socket.send_str(text)
    await module.settle()
    [violation] = hub.violations
    assert complaint in violation
    assert hub.events == []


@with_hub
async def test_an_error_in_reply_to_subscribe_is_a_breach(hub, module):
    await module.join()
    call = asyncio.create_task(hub.call("event.subscribe", ["unheard.of"]))
    await module.send(id=(await module.receive())["id"], error={"code": 1, "message": "no"})
    with pytest.raises(RpcError):
        await call
    assert "a wrong reply to event.subscribe" in hub.violations[0]


@pytest.mark.parametrize(
    ("frame", "code", "complaint"),
    [(b"\x81\x02{}", 1002, "not masked"), (b"\x81\x81\0\0\0\0\xff", 1007, "UTF-8")],
)
@with_hub
async def test_broken_frames_close_the_link(hub, module, frame, code, complaint):
    await module.open()
    module.socket.get_extra_info("socket").dup().sendall(frame)
    assert await module.close_code() == code
    [violation] = hub.violations
    assert complaint in violation


@pytest.mark.parametrize("chunk", [1, 3, 1000, 100_000])
def test_the_mask_check_follows_frames_of_every_length(chunk):
    headers = {0: b"\x80", 125: b"\xfd", 300: b"\xfe\x01\x2c", 65536: b"\xff\0\0\0\0\0\x01\0\0"}
    masked = b"".join(b"\x81" + header + bytes(4 + size) for size, header in headers.items())
    stream = masked + b"\x81\x01x" + masked
    unmasked = Mock()
    check = MaskCheck(Mock(get_protocol=asyncio.Protocol), unmasked)
    for start in range(0, len(stream), chunk):
        check.data_received(stream[start : start + chunk])
    assert unmasked.call_count == 1


def test_over_tls():
    authority = trustme.CA()
    server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(server)
    client = ssl.create_default_context()
    authority.configure_trust(client)

    async def main():
        async with serving(server, client) as (hub, module):
            await module.join()
            assert hub.ws_url.startswith("wss://") and hub.online == [module.id]

    asyncio.run(main())
