"""RFC 6455 has a server refuse unmasked frames. aiohttp accepts them, so look before it does."""

import asyncio
from collections.abc import Callable
from typing import cast

_LENGTH_BYTES = {126: 2, 127: 8}
_MASK_BYTES = 4


class MaskCheck(asyncio.Protocol):
    """Stands between a transport and its protocol, reading only frame headers."""

    def __init__(self, transport: asyncio.Transport, on_unmasked: Callable[[], None]) -> None:
        self._protocol = cast(asyncio.Protocol, transport.get_protocol())
        self._on_unmasked = on_unmasked
        self._unread = bytearray()
        self._to_skip = 0

    def data_received(self, data: bytes) -> None:
        unread = self._unread
        unread += data
        while True:
            skipped = min(self._to_skip, len(unread))
            del unread[:skipped]
            self._to_skip -= skipped
            if len(unread) < 2:
                break
            masked, length = divmod(unread[1], 128)
            header = 2 + _LENGTH_BYTES.get(length, 0)
            if len(unread) < header:
                break
            if header > 2:
                length = int.from_bytes(unread[2:header])
            if not masked:
                self._on_unmasked()
            self._to_skip = header + masked * _MASK_BYTES + length
        self._protocol.data_received(data)

    def eof_received(self) -> bool | None:
        return self._protocol.eof_received()

    def connection_lost(self, exc: Exception | None) -> None:
        self._protocol.connection_lost(exc)

    def pause_writing(self) -> None:
        self._protocol.pause_writing()

    def resume_writing(self) -> None:
        self._protocol.resume_writing()
