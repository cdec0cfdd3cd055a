"""The `--wires` port. It outlives the board's resets, as real wires and buttons do."""

import asyncio
import json
from typing import Any

from rawtoh_board.errors import UserError

_MAX_UNREAD_BYTES = 8 << 20
# Inputs that stay as they were left. A knob's steps do not.
_LASTING = ("button", "sensor", "pin", "wifi")


class Switchboard:
    def __init__(self) -> None:
        self._clients: set[asyncio.StreamWriter] = set()
        self._board: asyncio.StreamWriter | None = None
        self._unsent: list[bytes] = []
        self._inputs: dict[str, dict[str, Any]] = {}
        self._last_frame = b""

    async def start(self, port: int | None) -> int:
        """Listen for users on `port`, and return the one that the board connects to."""
        if port:
            try:
                await asyncio.start_server(self._serve_client, "127.0.0.1", port)
            except OSError:
                raise UserError(f"Port {port} is taken; give --wires another.") from None
        server = await asyncio.start_server(self._serve_board, "127.0.0.1", 0)
        return server.sockets[0].getsockname()[1]

    def inputs(self) -> list[dict[str, Any]]:
        return list(self._inputs.values())

    async def _serve_board(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self._board = writer
        writer.write(b"".join(self._unsent))
        self._unsent.clear()
        try:
            async for line in reader:
                if line.startswith(b'{"leds"'):
                    self._last_frame = line
                for client in list(self._clients):
                    if client.transport.get_write_buffer_size() > _MAX_UNREAD_BYTES:
                        client.transport.abort()
                    elif not client.is_closing():
                        client.write(line)
        except (ConnectionError, asyncio.CancelledError):
            pass
        finally:
            writer.close()

    async def _serve_client(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self._clients.add(writer)
        writer.write(self._last_frame)
        try:
            async for line in reader:
                if b" HTTP/" in line:
                    break  # a web page must not be able to press buttons
                if line.strip() and not self._forward(line):
                    writer.write(
                        b'{"error": "each line is one JSON object of at most 200 bytes"}\n'
                    )
        except (ConnectionError, ValueError, asyncio.CancelledError):
            pass
        finally:
            self._clients.discard(writer)
            writer.close()

    def _forward(self, line: bytes) -> bool:
        try:
            message = json.loads(line) if len(line) <= 200 else None
        except ValueError:
            return False
        if not isinstance(message, dict):
            return False
        for kind in _LASTING:
            if kind in message:
                key = kind if kind == "wifi" else f"{kind} {message[kind]}"
                self._inputs[key] = self._inputs.get(key, {}) | message
        line = json.dumps(message).encode() + b"\n"
        if self._board and not self._board.is_closing():
            self._board.write(line)
        else:
            self._unsent.append(line)
        return True
