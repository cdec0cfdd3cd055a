"""Proves to the hub that this board holds its key."""

from micropython import const

from rawtoh.crypto import ed25519
from rawtoh.link.session import Closed, Session
from rawtoh.protocol.jsonrpc import RpcError
from rawtoh.protocol.registration import base64url, challenge_message
from rawtoh.protocol.text import one_line
from rawtoh.system.failure import Failure

OVERLAY = True

_MAX_NONCE = const(256)
_CLOSE_CODE_MS = const(500)


async def sign_in(session: Session, instance_id: str, seed: bytes, public_key: bytes) -> None:
    params = {"instance_id": instance_id}
    answer = await session.ask("session.challenge", params)
    nonce = answer.get("nonce") if isinstance(answer, dict) else None
    if isinstance(nonce, str) and len(nonce) <= _MAX_NONCE:
        signature = await ed25519.sign(seed, public_key, challenge_message(instance_id, nonce))
        params["signature"] = base64url(signature)
        answer = await session.ask("session.register", params)
        if answer is True:
            return
    elif not isinstance(answer, RpcError):
        answer = "its challenge has no usable nonce"

    # A close code may follow that says never to come back.
    try:
        await session.idle(_CLOSE_CODE_MS)
    except Failure as ending:
        if isinstance(ending, Closed) and ending.final_state:
            raise
    raise Failure(
        "the hub refused the sign-in: " + one_line(answer),
        "if this goes on, enroll again with a new token",
    )
