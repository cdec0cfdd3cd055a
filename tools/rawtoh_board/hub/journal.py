"""What the hub has seen: a bounded history, and a running commentary for listeners."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from rawtoh_board.hub.jsonrpc import dumps

HISTORY = 10_000

Kind = Literal["link", "call", "result", "error", "event", "dropped", "violation"]


@dataclass(frozen=True)
class Event:
    name: str
    payload: Any
    instance_id: str
    time: float  # seconds, on the event loop's clock


@dataclass(frozen=True)
class Entry:
    """One line of a log. `text` holds a board's own words: escape it before showing it."""

    kind: Kind
    text: str
    instance_id: str | None


class Journal:
    def __init__(self) -> None:
        self.events: list[Event] = []
        self.violations: list[str] = []
        self.dropped_events = 0
        self.listeners: list[Callable[[Entry], None]] = []

    def note(self, kind: Kind, text: str, instance_id: str | None) -> None:
        for listener in self.listeners:
            listener(Entry(kind, text, instance_id))

    def event(self, name: str, payload: Any, instance_id: str) -> None:
        self.events.append(Event(name, payload, instance_id, asyncio.get_running_loop().time()))
        del self.events[:-HISTORY]
        self.note("event", f"{name} {dumps(payload)}", instance_id)

    def dropped(self, name: str, instance_id: str) -> None:
        self.dropped_events += 1
        self.note("dropped", f"{name}: past the rate limit", instance_id)

    def violation(self, text: str, instance_id: str | None) -> None:
        self.violations.append(text)
        del self.violations[:-HISTORY]
        self.note("violation", text, instance_id)
