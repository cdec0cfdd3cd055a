"""Checks settings as a whole. Pure, so that the host runs the same code on a profile."""

from micropython import const

from .features import load_module
from .pins import Pins
from .schema import FLAG, REQUIRED, TABLE, Setting, each, fill

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Callable, Generator, Iterator

    from .features import Feature
    from .interface import Interface
    from .schema import Table

OVERLAY = True

_BOARD = {
    "image": Setting(str),
    "allow_strapping_pins": FLAG,
    "addons": TABLE,
}
_LOAD = Setting(("startup", "lazy"), "startup")
# What a user's add-on takes beyond its code, which is half as large again as its file.
_OWN_BYTES = const(1200)


class Resolved:
    """`read_interface(module)` gives what an add-on declares, or None if that is not known."""

    def __init__(
        self, features: list[Feature], read_interface: Callable[[str], Interface | None]
    ) -> None:
        self._features = features
        self._reserved = " ".join(["session event rpc ping"] + [one.reserves for one in features])
        self._read_interface = read_interface
        # By namespace: the module, its settings, and whether it waits for its first use.
        self.addons: list[tuple[str, str, Table, bool]] = []
        # In bytes of heap. The features that every board has count as part of the core.
        self.costs: dict[str, int] = {}
        self._parts: dict[str, list[str]] = {}  # the names of a feature's buttons and the like

    def check(self, settings: Table) -> Iterator[bool | None]:
        """In the steps of stored.py. Raises a ValueError that names the dotted key."""
        sections = [section for feature in self._features for section in feature.sections]
        board = self._fill_board(settings, sections)
        nested = {name: name.split(".") for name in sections if "." in name}
        for name, (outer, inner) in nested.items():
            board[name] = None
            if board[outer]:
                board[outer] = dict(board[outer])
                board[name] = TABLE.check(name, board[outer].pop(inner, None))
        unverified = []
        self._features = [
            feature
            for feature in self._features
            if not feature.sections or any(board[name] is not None for name in feature.sections)
        ]
        for feature in self._features:
            yield bool(feature.sections)
            unverified += yield from self._add_feature(feature, board)
        for name, (outer, inner) in nested.items():
            table = board.pop(name)
            if table is not None:
                board[outer] = dict(board[outer], **{inner: table})
        if board["addons"]:
            board["addons"] = each("addons", board["addons"], self._add_own, None)
        self.settings = {key: value for key, value in board.items() if value is not None}

        modules = {name: module for name, module, _, _ in self.addons}
        parts = {name: self._parts.get(name) for name in modules}
        for verify, table in unverified:
            yield from verify(table, parts, lambda name: self._read_interface(modules[name]))

    def _fill_board(self, settings: Table, sections: list[str]) -> Table:
        from rawtoh.system import chips, overlays

        schema = {section: TABLE for section in sections if "." not in section}
        schema["chip"] = Setting(tuple(sorted(chips.CHIPS)), REQUIRED)
        board = fill("", settings, dict(schema, **_BOARD))
        self.pins = Pins(chips.CHIPS[board["chip"]], board["allow_strapping_pins"])
        overlays.forget(chips.__name__)
        return board

    def _add_feature(self, feature: Feature, board: Table) -> Generator[None, None, list[tuple]]:
        """Gives its check, if it has one, that must wait until all the add-ons are known."""
        table, module = {}, None
        if feature.sections:
            module = load_module(feature, "settings")
            yield
            table = module.resolve(board, self.pins)
            if not table:
                return []
            self.costs[feature.folder] = module.heap(table)
            if hasattr(module, "parts"):
                self._parts[feature.namespace] = module.parts(table)
        self.addons.append((feature.namespace, feature.prefix + "api", table, feature.lazy))
        return [(module.verify, table)] if module and hasattr(module, "verify") else []

    def _add_own(self, prefix: str, table: Table, _: None) -> Table:
        name = prefix.split(".")[1]
        if name in self._reserved.split() + [namespace for namespace, _, _, _ in self.addons]:
            raise ValueError("addons.%s: that name is built in; choose another." % name)
        table = dict(table, load=_LOAD.check(prefix + "load", table.get("load")))
        interface = self._read_interface("addons." + name)
        self.costs[name] = _OWN_BYTES + (interface.code_bytes if interface else 0) * 3 // 2
        for key in sorted(table):
            bus = key if key in ("sda_pin", "scl_pin") else None
            output = bool(bus or interface and key in interface.drives)
            ending, value = key.split("_")[-1], table[key]
            if ending == "pin" and value is not None:
                self.pins.claim(prefix + key, value, output=output, bus=bus)
            elif ending == "pins" and type(value) is list:
                for index, pin in enumerate(value):
                    self.pins.claim("%s%s[%d]" % (prefix, key, index), pin, output=output)
        self.addons.append((name, "addons." + name, table, table["load"] == "lazy"))
        return table
