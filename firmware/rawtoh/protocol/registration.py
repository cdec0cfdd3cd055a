"""How a module proves to Rawtoh that it holds its key."""

from binascii import b2a_base64

OVERLAY = True


def base64url(data: bytes) -> str:
    return b2a_base64(data).decode().rstrip("=\n").replace("+", "-").replace("/", "_")


def challenge_message(instance_id: str, nonce: str) -> bytes:
    return ("rawtoh-module-register:v1\n%s\n%s" % (instance_id, nonce)).encode()
