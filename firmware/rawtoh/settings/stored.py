"""The flashed profile with the console's changes on top, checked and made into a plan.

This is the most code that a board ever loads. So it goes in steps, each with only its own code in
the heap, and a caller that must not stall pauses between them. One yields True if the next is long.
"""

import json

from micropython import const

from rawtoh.system import overlays

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Generator, Iterator

    from .features import Feature
    from .interface import Interface
    from .schema import Table

    # The settings with their defaults, and the plan.
    Steps = Generator[bool | None, None, tuple[Table, Table]]

OVERLAY = True


def resolve(changes: Table | None) -> Steps:
    """With these changes, or else the stored ones. Raises ValueError."""
    yield from _load_readers()
    settings, plan = yield from _checked(_settings(changes))
    overlays.drop()
    yield
    # With lists for tuples and rounded numbers, so that it compares with one that was kept.
    return settings, json.loads(json.dumps(plan))


def _load_readers() -> Iterator[None]:
    from rawtoh.system import build, storage  # noqa: F401

    yield
    from . import changes, plan  # noqa: F401

    yield


def _checked(settings: Table) -> Steps:
    overlays.drop()
    yield
    from . import schema  # noqa: F401

    yield
    from . import features  # noqa: F401

    yield
    from .checks import Resolved

    yield
    from rawtoh.system import build

    del build  # or it could not be unloaded
    yield
    resolved = Resolved(_features(), _read_interface)
    yield True
    yield from resolved.check(settings)
    return resolved.settings, {
        "chip": resolved.settings["chip"],
        "idle_levels": list(resolved.pins.idle_levels.items()),
        "addons": resolved.addons,
        "costs": resolved.costs,
    }


def load() -> Steps:
    """As much as is sound. The plan's `problem` says what is wrong with the rest."""
    try:
        return (yield from resolve(None))
    except ValueError as error:
        problem = "changes made with config are ignored: %s" % error
    try:
        settings, plan = yield from resolve({})
    except ValueError as error:
        problem = "the profile is ignored: %s; flash it again with --board" % error
        always = [feature for feature in _features() if not feature.sections]
        addons = [[one.namespace, one.prefix + "api", {}, one.lazy] for one in always]
        settings, plan = {}, {"chip": None, "idle_levels": [], "addons": addons, "costs": {}}
    return settings, dict(plan, problem=problem)


def _settings(changes: Table | None) -> Table:
    from .changes import with_changes
    from .plan import CHANGES, PROFILE, read

    return with_changes(read(PROFILE), read(CHANGES) if changes is None else changes)


def _features() -> list[Feature]:
    from .features import installed

    return installed()


def _read_interface(module: str) -> Interface | None:
    from .interface import read

    try:
        return read(module)
    except (ImportError, OSError, ValueError):
        return None  # starting the add-on reports that
