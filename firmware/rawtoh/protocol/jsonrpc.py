"""JSON-RPC 2.0 messages. An id is held as JSON, ready to go back."""

import json

# MicroPython looks for a built-in through most of the module's names first, unless it is one.
from builtins import dict, int, isinstance, len, str, type  # noqa: UP029
from collections import namedtuple

from micropython import const

from rawtoh.protocol.scanner import ESCAPED, scan_json
from rawtoh.protocol.strict_json import dumps

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable

PARSE_ERROR = const(-32700)
INVALID_REQUEST = const(-32600)
METHOD_NOT_FOUND = const(-32601)
INVALID_PARAMS = const(-32602)
INTERNAL_ERROR = const(-32603)
HARDWARE_ERROR = const(-32000)

# A request's body is its params. A reply has the method None, and its result as the body.
# What is neither has the method "". A body that is an RpcError is the error to answer with,
# or the one that was answered.
Message = namedtuple("Message", ("id", "method", "body"))

_read_long: Callable[[list[bytes]], Message] | None = None


class RpcError(Exception):
    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


def parse(pieces: list[bytes]) -> Message:
    if len(pieces) == 1 and scan_json(pieces) <= ESCAPED:
        members = json.loads(pieces[0])
        # Other ids, such as 0.1 in a single float, would not come back as they went.
        if type(members) is dict and (kind := type(members.get("id", 0))) in (int, str):
            if "id" in members:
                members["id"] = b"%d" % members["id"] if kind is int else dumps(members["id"])
            return as_message(members)
    return long_reader()(pieces)


def long_reader() -> Callable[[list[bytes]], Message]:
    """Kept, since an import takes a Pico half a millisecond even when it has nothing to load."""
    global _read_long
    if not _read_long:
        from rawtoh.protocol.long_json import read_message

        _read_long = read_message
    return _read_long


def as_message(members: dict) -> Message:
    call_id, method = members.get("id"), members.get("method")
    if "method" in members:
        if (
            type(method) is str
            and members.get("jsonrpc") == "2.0"
            and (call_id or "id" not in members)
        ):
            return Message(call_id, method, members.get("params"))
    elif "result" in members and "error" not in members:
        return Message(call_id, None, members["result"])
    from rawtoh.protocol.bad_messages import as_error

    return as_error(members)


def request(call_id: bytes, method: str, params: object) -> bytes:
    fields = call_id, dumps(method), dumps(params)
    return b'{"jsonrpc":"2.0","id":%s,"method":%s,"params":%s}' % fields


def reply(call_id: bytes, outcome: object) -> bytes:
    member = b',"result":'
    if isinstance(outcome, RpcError):
        member, outcome = b',"error":', {"code": outcome.code, "message": outcome.message}
    return b"".join((b'{"jsonrpc":"2.0","id":', call_id, member, dumps(outcome), b"}"))


def event(subscription: bytes, payload: object) -> bytes:
    return (
        b'{"jsonrpc":"2.0","method":"event.subscription",'
        b'"params":{"subscription":"%s","result":%s}}' % (subscription, dumps(payload))
    )
