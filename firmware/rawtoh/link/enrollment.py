"""Makes a key on the board and trades a one-use token for the hub's trust in it."""

from micropython import const

from rawtoh.protocol import http, strict_json
from rawtoh.protocol.registration import base64url
from rawtoh.protocol.text import is_utf8, one_line
from rawtoh.system import entropy, overlays, storage
from rawtoh.system.failure import Failure

OVERLAY = True

HOSTED_API = "https://app.rawtoh.io"
HOSTED_SOCKET = "wss://rpc.rawtoh.io"

_MAX_TOKEN = const(256)
_MAX_ID = const(128)
_NEW_TOKEN = "a token works once and for 15 minutes, so get a new one in Rawtoh"


class Enrollment:
    def __init__(self, token: str, api_url: str = HOSTED_API, ws_url: str = HOSTED_SOCKET) -> None:
        """Raises ValueError for anything that would waste the token."""
        self._token = token.strip()
        if not 0 < len(self._token) <= _MAX_TOKEN:
            raise ValueError("a token is 1 to 256 characters long")
        self.api = http.Url(api_url.rstrip("/") + "/api/module-enroll", "http")
        http.Url(ws_url, "ws")
        self._record = {"api_url": api_url, "ws_url": ws_url}

    async def redeem(self) -> dict:
        """Store the new identity in place of the old, and return what the hub calls it."""
        seed = await entropy.new_seed()
        public_key = base64url(await overlays.load("crypto.ed25519").public_key(seed))
        # Hold the space that the key will need: once the token is spent, it must fit.
        storage.save("reserved", " " * 2048)
        try:
            answer = await self._post({"token": self._token, "public_key": public_key})
        finally:
            storage.erase("reserved")
        instance_id = answer.get("instance_id")
        if not (isinstance(instance_id, str) and 0 < len(instance_id) <= _MAX_ID):
            raise Failure("the reply has no instance_id", "check that this address is a hub's API")
        storage.save("identity", dict(self._record, seed=seed.hex(), instance_id=instance_id))
        name = one_line(answer.get("instance_name", ""))
        return {"instance_id": instance_id, "instance_name": name}

    async def _post(self, body: dict) -> dict:
        headers = {"Content-Type": "application/json", "Connection": "close"}
        request = http.request("POST", self.api, headers, strict_json.dumps(body))
        stream, response = await overlays.load("link.dial").send(self.api, request, True)
        stream.close()
        try:
            answer = strict_json.loads(response.body) if is_utf8(response.body) else None
        except ValueError:
            answer = None
        if not isinstance(answer, dict):
            answer = {}
        if 200 <= response.status < 300:
            return answer
        if "error" not in answer:
            cause = "%s answered HTTP %d" % (self.api.authority, response.status)
            raise Failure(cause, "check the address and that the hub is up")
        reason = one_line(str(answer["error"]).replace(self._token, "the token"))
        raise Failure("the hub refused: " + reason, _NEW_TOKEN)
