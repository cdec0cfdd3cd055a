"""The board's key, and the one hub that it signs for."""

from micropython import const

from rawtoh.crypto import ed25519
from rawtoh.protocol.http import Url
from rawtoh.protocol.registration import base64url, challenge_message
from rawtoh.system import storage

_SEED_SIZE = const(32)


class Identity:
    def __init__(self, stored: dict[str, str]) -> None:
        self._seed = bytes.fromhex(stored["seed"])
        if len(self._seed) != _SEED_SIZE:
            raise ValueError
        self._public_key = b""
        self.instance_id = stored["instance_id"]
        self.hub = Url(stored["ws_url"], "ws")

    async def prepare(self) -> None:
        """Derived, never stored: signing with a wrong public key would give the seed away."""
        if not self._public_key:
            self._public_key = await ed25519.public_key(self._seed)

    async def answer(self, nonce: str) -> str:
        message = challenge_message(self.instance_id, nonce)
        return base64url(await ed25519.sign(self._seed, self._public_key, message))


def load() -> Identity | None:
    stored = storage.load_fields("identity", str, ("seed", "instance_id", "ws_url"))
    try:
        return Identity(stored) if stored else None
    except ValueError:
        raise ValueError("identity.json is damaged")
