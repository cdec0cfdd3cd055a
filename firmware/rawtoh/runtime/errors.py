"""What a handler raises to give its caller a proper JSON-RPC error."""

from rawtoh.protocol import jsonrpc
from rawtoh.protocol.text import one_line


class InvalidParams(jsonrpc.RpcError):
    def __init__(self, message: str) -> None:
        super().__init__(jsonrpc.INVALID_PARAMS, message)


class HardwareError(jsonrpc.RpcError):
    def __init__(self, message: str) -> None:
        super().__init__(jsonrpc.HARDWARE_ERROR, message)


def quoted(text: object) -> str:
    """A caller's text, short enough to repeat in an error."""
    return "'%s'" % one_line(text, 32)
