"""The request that offers a hub a new key. Everything that can fail before it is sent is here."""

from micropython import const

from rawtoh.protocol import strict_json
from rawtoh.system import overlays

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Awaitable

    from rawtoh.protocol.url import Url

OVERLAY = True

_MAX_TOKEN = const(256)
_QUOTES = "' ` \u2018 \u2019 \u201c \u201d"
_HEADERS = {"Content-Type": "application/json", "Connection": "close"}


def checked(token: str, api_url: str, ws_url: str) -> tuple[str, Url]:
    """The token as issued, and where it goes. Raises ValueError for all that would waste it."""
    from rawtoh.protocol.url import parse_url

    for quote in _QUOTES.split():
        token = token.replace(quote, "")
    token = bytes(byte for byte in token.encode() if byte > 0x20).decode()
    if not 0 < len(token) <= _MAX_TOKEN:
        raise ValueError("a token is 1 to 256 characters long")
    url = parse_url(api_url.rstrip("/") + "/api/module-enroll", "http")
    parse_url(ws_url, "ws")
    return token, url


def _new_seed(host_entropy: bytes) -> Awaitable[bytes]:
    from rawtoh.link.entropy import new_seed

    return new_seed(host_entropy)


def _key_pair(seed: bytes) -> Awaitable[bytes]:
    overlays.unload()
    from rawtoh.crypto.ed25519 import key_pair

    return key_pair(seed, overlays.unload)


async def offer(url: Url, token: str, ws_url: str, host_entropy: bytes) -> tuple[bytes, bytes]:
    """A new seed, and the request."""
    seed = await _new_seed(host_entropy)
    public_key = (await _key_pair(seed))[len(seed) :]
    overlays.unload()
    from rawtoh.link.identity import note_offer
    from rawtoh.protocol.registration import base64url
    from rawtoh.protocol.url import request

    body = strict_json.dumps({"token": token, "public_key": base64url(public_key)})
    note_offer(seed, ws_url)
    return seed, request("POST", url, _HEADERS, body)
