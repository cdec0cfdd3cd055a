"""The opening handshake of a WebSocket (RFC 6455, section 4.1)."""

import hashlib
import os
from binascii import b2a_base64

OVERLAY = True


def request_headers() -> dict[str, str]:
    return {
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": b2a_base64(os.urandom(16))[:-1].decode(),
    }


def is_accepted(request: dict[str, str], response: dict[bytes, bytes]) -> bool:
    proof = request["Sec-WebSocket-Key"] + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
    accept = b2a_base64(hashlib.sha1(proof.encode()).digest())[:-1]
    return (
        response.get(b"sec-websocket-accept") == accept
        and response.get(b"upgrade", b"").lower() == b"websocket"
        and b"upgrade" in response.get(b"connection", b"").lower().replace(b",", b" ").split()
        and b"sec-websocket-extensions" not in response
        and b"sec-websocket-protocol" not in response
    )
