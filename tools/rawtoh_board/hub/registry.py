"""Who may connect: enrollment tokens, and the key bound to each instance."""

import base64
import re
import secrets
import uuid
from dataclasses import dataclass

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

TOKEN_LIFETIME_S = 15 * 60


@dataclass(frozen=True)
class Instance:
    id: str
    name: str
    public_key: bytes

    def signed(self, nonce: str, signature: object) -> bool:
        message = f"rawtoh-module-register:v1\n{self.id}\n{nonce}".encode()
        try:
            key = Ed25519PublicKey.from_public_bytes(self.public_key)
            key.verify(decode("signature", signature, 64), message)
        except (ValueError, InvalidSignature):
            return False
        return True


class Registry:
    def __init__(self) -> None:
        self.instances: dict[str, Instance] = {}
        self._tokens: dict[str, tuple[str, float]] = {}

    def issue(self, instance_id: str | None, now: float) -> str:
        token = "rth_e_" + secrets.token_urlsafe(24)
        self._tokens[token] = (instance_id or str(uuid.uuid4()), now + TOKEN_LIFETIME_S)
        return token

    def redeem(self, token: str, public_key: bytes, now: float) -> Instance:
        """Spends the token. Raises PermissionError if it is no good."""
        if token not in self._tokens:
            raise PermissionError("This token is unknown or already used")
        instance_id, expiry = self._tokens.pop(token)
        if now >= expiry:
            raise PermissionError("This token has expired")
        known = self.instances.get(instance_id)
        name = known.name if known else f"board-{len(self.instances) + 1}"
        self.instances[instance_id] = Instance(instance_id, name, public_key)
        return self.instances[instance_id]


def decode(field: str, text: object, size: int) -> bytes:
    characters = (size * 4 + 2) // 3
    if not isinstance(text, str) or not re.fullmatch(f"[A-Za-z0-9_-]{{{characters}}}", text):
        raise ValueError(f"{field} must be {size} bytes in base64url without padding")
    return base64.urlsafe_b64decode(text + "==")
