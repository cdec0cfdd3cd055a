"""What the open pages are told. A page that opens late is first brought up to date."""

import asyncio
import contextlib
import time
from collections import deque
from collections.abc import Iterator
from typing import Any

_LOG_LINES = 200
_BACKLOG = 2000


class Feed:
    def __init__(self) -> None:
        self.pages: list[asyncio.Queue[dict]] = []
        self._latest: dict[str, dict] = {}
        self._log: deque[dict] = deque(maxlen=_LOG_LINES)

    def show(self, topic: str, value: Any, name: object = "") -> None:
        """Publishes the present value of one thing, such as pin 5."""
        message = {"topic": topic, "value": value}
        if self._latest.get(f"{topic} {name}") != message:
            self._latest[f"{topic} {name}"] = message
            self._send(message)

    def log(self, kind: str, text: str) -> None:
        entry = {"time": time.strftime("%X"), "kind": kind, "text": text}
        self._log.append({"topic": "log", "value": entry})
        self._send(self._log[-1])

    @contextlib.contextmanager
    def page(self) -> Iterator[asyncio.Queue[dict]]:
        queue: asyncio.Queue[dict] = asyncio.Queue()
        for message in (*self._latest.values(), *self._log):
            queue.put_nowait(message)
        self.pages.append(queue)
        try:
            yield queue
        finally:
            self.pages.remove(queue)

    def _send(self, message: dict) -> None:
        for queue in self.pages:
            queue.put_nowait(message)
            if queue.qsize() > _BACKLOG:  # a tab that the browser has frozen
                queue.get_nowait()
