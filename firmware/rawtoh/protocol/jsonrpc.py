"""JSON-RPC 2.0 messages. An id stays the bytes it came as, so it goes back unchanged."""

import json

from micropython import const

from rawtoh.protocol import strict_json
from rawtoh.protocol.strict_json import dumps, spans, word_number

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

    from rawtoh.protocol.strict_json import Text

PARSE_ERROR = const(-32700)
INVALID_REQUEST = const(-32600)
METHOD_NOT_FOUND = const(-32601)
INVALID_PARAMS = const(-32602)
INTERNAL_ERROR = const(-32603)
HARDWARE_ERROR = const(-32000)

# Each member's place in strict_json.spans.
_MEMBERS = b"jsonrpc id method params result error "
_VERSION = const(2)
_ID = const(4)
_METHOD = const(6)
_PARAMS = const(8)
_RESULT = const(10)
_ERROR = const(12)


class RpcError(Exception):
    def __init__(self, code: int, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


def _member(text: Text, place: int) -> Any:
    start = spans[place]
    return json.loads(text[start : spans[place + 1]]) if start else None  # type: ignore


def parse(text: Text) -> tuple[bytes | None, str | None, Any]:
    """Return (id, method, params) for a request and (id, None, result) for a reply.

    The last is an RpcError for an error reply, and for params that would exhaust the heap.
    A message that is neither has the method "", the error to answer with, and an id for it.
    """
    try:
        text, too_complex = strict_json.scan(text, _MEMBERS)
    except ValueError:
        return b"null", "", RpcError(PARSE_ERROR, "not valid JSON")
    start = spans[_ID]
    # Only a string, a number or null can be an id.
    usable = start and (text[start] <= 0x39 or text[start] == 0x6E)
    call_id = bytes(text[start : spans[_ID + 1]]) if usable else None

    method = None
    place = _ERROR if spans[_ERROR] else _RESULT
    if spans[_METHOD] or not (start or spans[place]):
        place = _PARAMS
        if (
            (start and not usable)
            or text[spans[_METHOD]] != 0x22
            or not word_number(text, spans[_VERSION], spans[_VERSION + 1], b'"2.0" ')
        ):
            problem = "expected one JSON-RPC 2.0 request; batches are not supported"
            return call_id or b"null", "", RpcError(INVALID_REQUEST, problem)
        method = _member(text, _METHOD)

    try:
        if too_complex:
            raise MemoryError
        value = _member(text, place)
    except MemoryError:
        return call_id, method, RpcError(INVALID_PARAMS, "params are too deep or too many")
    if place == _ERROR:
        value = RpcError(0, str(value.get("message") if isinstance(value, dict) else value))
    return call_id, method, value


def request(call_id: bytes, method: str, params: object) -> tuple[bytes, ...]:
    """Like the functions below, returns the message in parts, for a frame to be made of."""
    head = b'{"jsonrpc":"2.0","id":'
    return head, call_id, b',"method":', dumps(method), b',"params":', dumps(params), b"}"


def reply(call_id: bytes, outcome: object) -> tuple[bytes, ...]:
    member = b',"result":'
    if isinstance(outcome, RpcError):
        member, outcome = b',"error":', {"code": outcome.code, "message": outcome.message}
    return b'{"jsonrpc":"2.0","id":', call_id, member, dumps(outcome), b"}"


def event(subscription: bytes, payload: object) -> tuple[bytes, ...]:
    head = b'{"jsonrpc":"2.0","method":"event.subscription","params":{"subscription":"'
    return head, subscription, b'","result":', dumps(payload), b"}}"
