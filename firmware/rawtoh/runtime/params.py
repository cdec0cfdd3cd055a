"""Checks a call against the rules that the host made from the handler's annotations.

A rule is [type, required, minimum, maximum, detail], where the detail is a string's choices,
an array's rule for its items or an object's rules for its fields.
"""

from micropython import const

from rawtoh.runtime.errors import InvalidParams, quoted

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

_TYPES = {"string": str, "integer": int, "boolean": bool, "array": list, "object": dict}


def checked(rules: dict[str, list], params: dict[str, Any]) -> dict[str, Any]:
    """The handler's keyword arguments."""
    for name in params:
        if name not in rules:
            raise InvalidParams("unknown parameter " + quoted(name))
    arguments = {}
    for name in rules:
        value = params.get(name)
        if value is not None:
            arguments[name] = _checked_value(name, value, rules[name])
        elif rules[name][1]:
            raise InvalidParams(name + " is required")
    return arguments


def _checked_value(name: str, value: Any, rule: list) -> Any:
    kind, _, minimum, maximum, detail = rule
    given = type(value)
    size = value
    if kind == "number" or kind == "integer":
        # Infinity less itself is not 0.
        if given not in (int, float) or value - value != 0 or (kind == "integer" and value % 1):
            raise InvalidParams(
                "%s must be a %s number" % (name, "whole" if kind == "integer" else "finite")
            )
        if kind == "integer":
            value = int(value)
    elif given is not _TYPES[kind]:
        raise InvalidParams("%s must be %s %s" % (name, "an" if kind[0] in "ao" else "a", kind))
    elif given is not bool:
        size = len(value)

    if (minimum is not None and size < minimum) or (maximum is not None and size > maximum):
        bounds = "at least %s" % minimum if maximum is None else "%s to %s" % (minimum, maximum)
        raise InvalidParams(
            "%s must be %s%s" % (name, bounds, " long" if given in (str, list) else "")
        )

    if detail is None:
        return value
    if given is dict:
        return checked(detail, value)
    if given is list:
        # An item whose rule asks only for its type needs no more than a look at that.
        plain = detail[2:] == [None] * 3 and _TYPES.get(detail[0])
        for item in value:
            if type(item) is not plain:
                return [_checked_value("each of " + name, item, detail) for item in value]
        return value
    for choice in detail:
        if choice.lower() == value.strip().lower():
            return choice
    raise InvalidParams("%s must be one of %s, not %s" % (name, ", ".join(detail), quoted(value)))
