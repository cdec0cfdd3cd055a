"""Rules: an event on the board calls a method on the board, with or without the hub."""

import asyncio

from micropython import const

from rawtoh.protocol.jsonrpc import RpcError

from .template import filled

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Awaitable, Callable
    from typing import Any

    from rawtoh.runtime.addon import Addon

# A task that a call woke emits just after the call has ended.
_AFTERMATH_MS = const(20)
_LONGEST_QUEUE = const(4)


def setup(addon: Addon) -> None:
    registry, notices = addon.board.registry, addon.board.notices
    # The add-ons that circular rules are calling. Their events meanwhile fire no circular rule.
    being_called: list[str] = []
    # In order: a call that has steps before it, and those that came after.
    waiting: list[tuple[str, dict, dict]] = []
    queued = asyncio.Event()
    firing = False  # one of those. What it sets off does not wait, or a circle would never end

    def listener(name: str, rule: dict) -> Callable[[dict], Awaitable | None]:
        def on_event(payload: dict) -> Awaitable | None:
            if rule["circular"] and rule["on"].partition(".")[0] in being_called:
                return None
            if any(payload.get(field) != value for field, value in rule["match"].items()):
                return None
            params = parameters(rule, payload)
            if not firing and (waiting or rule["call"] in registry.loaders):
                waiting.append((name, rule, params))
                return queued.set()
            return fire(name, rule, params)

        return on_event

    async def serve() -> None:
        while True:
            await queued.wait()
            await work_off()
            queued.clear()

    async def work_off() -> None:
        nonlocal firing
        while waiting:
            _, rule, params = waiting[0]
            try:
                if len(waiting) <= _LONGEST_QUEUE:  # or a spinning knob would outrun the steps
                    await registry.prepare(rule["call"], params)
            except Exception:
                pass  # the call meets it too, and reports it
            firing = True
            rest = fire(*waiting.pop(0))
            firing = False
            if rest:
                addon.start(rest)

    def fire(name: str, rule: dict, params: dict) -> Any:
        if rule["circular"]:
            being_called.append(rule["call"].partition(".")[0])
        outcome = registry.begin(rule["call"], params)
        if rule["circular"] or hasattr(outcome, "send"):
            return see_through(name, rule, outcome)
        return report(name, outcome)

    def parameters(rule: dict, payload: dict) -> dict:
        params = rule["params"]
        _, wanted, _ = registry.find(rule["call"]) or (None, (), None)
        return {one[0]: filled(params.get(one[0]), payload, one) for one in wanted}

    async def see_through(name: str, rule: dict, outcome: Any) -> None:
        report(name, await outcome if hasattr(outcome, "send") else outcome)
        if rule["circular"]:
            await asyncio.sleep_ms(_AFTERMATH_MS)
            being_called.remove(rule["call"].partition(".")[0])

    def report(name: str, outcome: object) -> None:
        earlier = notices.get("rules", "")
        if isinstance(outcome, RpcError):
            notices["rules"] = "%s failed: %s" % (name, outcome.message)
            if notices["rules"] != earlier:
                addon.log(notices["rules"])
        elif earlier.startswith(name + " "):
            del notices["rules"]

    addon.start(serve())
    for name in sorted(addon.settings):
        addon.listen(addon.settings[name]["on"], listener(name, addon.settings[name]))
