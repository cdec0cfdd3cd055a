"""Decides which of the console's `config` changes outlive a new profile."""

import json

from rawtoh_board.profile import Settings, resolve, with_changes


def carry_over(changes: Settings, old: Settings, new: Settings) -> tuple[Settings, list[str]]:
    """The changes to keep, and a line about each for the user. The later edit wins."""
    untouched = {key: changes[key] for key in changes if _at(old, key) == _at(new, key)}
    kept = _fitting(untouched, new)
    notes = []
    for key, value in sorted(changes.items()):
        line = f"`config {key} {json.dumps(value, ensure_ascii=False)}`"
        if key in kept:
            notes.append(f"Keeping {line} over the profile; `config {key} default` undoes it.")
        elif key in untouched:
            notes.append(f"Dropping {line}: {_clash(kept | {key: value}, new)}")
        else:
            notes.append(f"Dropping {line}: the new profile changes that setting.")
    return kept, notes


def _fitting(changes: Settings, profile: Settings) -> Settings:
    # Some are valid only together, such as two swapped pins.
    if not _clash(changes, profile):
        return changes
    for key in sorted(changes):
        others = {other: value for other, value in changes.items() if other != key}
        if not _clash(others, profile):
            return others
    kept: Settings = {}
    for _ in changes:
        for key in sorted(changes):
            if not _clash(kept | {key: changes[key]}, profile):
                kept[key] = changes[key]
    return kept


def _clash(changes: Settings, profile: Settings) -> str | None:
    try:
        settings = resolve(with_changes(profile, changes))
    except ValueError as error:
        return str(error)
    for name in settings.get("addons", {}).keys() - profile.get("addons", {}).keys():
        return f"the new profile has no add-on {name}."
    return None


def _at(settings: Settings, key: str) -> object:
    value: object = settings
    for name in key.split("."):
        value = value.get(name) if isinstance(value, dict) else None
    return value
