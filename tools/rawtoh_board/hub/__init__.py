"""A local stand-in for Rawtoh. It shares no code with the firmware, so each checks the other."""

from rawtoh_board.hub.journal import Entry, Event
from rawtoh_board.hub.jsonrpc import RpcError
from rawtoh_board.hub.server import Hub

__all__ = ["Entry", "Event", "Hub", "RpcError"]
