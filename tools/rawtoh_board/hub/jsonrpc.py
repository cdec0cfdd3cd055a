"""Strict JSON and JSON-RPC 2.0: what a JavaScript hub would choke on is refused here too."""

import json
import math
from typing import Any

METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
# The hub's own codes, from the range that JSON-RPC leaves to servers.
UNREACHABLE = -32001
REFUSED = -32002

Message = dict[str, Any]


class RpcError(Exception):
    """An error reply, or the hub's word that no reply will come."""

    def __init__(self, code: int, message: str) -> None:
        super().__init__(f"{message} ({code})")
        self.code = code
        self.message = message


def dumps(value: Any) -> str:
    """As JSON.stringify writes it: compact, in UTF-8, with only lone surrogates escaped."""
    text = json.dumps(value, ensure_ascii=False, allow_nan=False, separators=(",", ":"))
    return text.encode("utf-8", "backslashreplace").decode()


def loads(text: str | bytes) -> Any:
    """Raises ValueError for anything but JSON with finite numbers."""
    try:
        return json.loads(text, parse_constant=_finite, parse_float=_finite)
    except RecursionError:
        raise ValueError("nested too deeply") from None


def parse(text: str) -> Message:
    """One request, notification or reply. Raises ValueError naming the broken rule."""
    message = loads(text)
    if not isinstance(message, dict) or message.get("jsonrpc") != "2.0":
        raise ValueError('not an object with "jsonrpc": "2.0"')
    if type(message.get("id")) not in (int, float, str, type(None)):
        raise ValueError("id is not a number or a string")
    if "method" in message:
        if not isinstance(message["method"], str):
            raise ValueError("method is not a string")
        if not isinstance(message.get("params", {}), dict | list):
            raise ValueError("params is not an object or an array")
    elif "id" not in message or ("result" in message) == ("error" in message):
        raise ValueError("a reply needs an id and either result or error")
    elif "error" in message:
        match message["error"]:
            case {"code": int(code), "message": str()} if not isinstance(code, bool):
                pass
            case _:
                raise ValueError("error needs an integer code and a message")
    return message


def _finite(literal: str) -> float:
    if not math.isfinite(number := float(literal)):
        raise ValueError(f"{literal} is not a finite number")
    return number
