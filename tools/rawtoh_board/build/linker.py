"""Turns the firmware's modules into fewer, with fewer names.

A module costs a board some 300 bytes of heap before any of its code, and several lookups on the
flash. Over the whole firmware, that decides whether an ESP32 still has room for TLS. Only imports,
constants and the names of modules and variables change, and each line keeps its place.
"""

import ast
from collections import Counter
from typing import NamedTuple

from rawtoh_board.build import variables
from rawtoh_board.build.constants import PublicConstants, constants_of
from rawtoh_board.build.units import CORE, FEATURE_ENTRIES, Import, ImportStatement, Module, Units

_THIS_MODULE = "__import__('sys').modules[__name__]"
# Users' add-ons may pass these modules' parameters by their names.
_ADDON_API = ("runtime.addon", "runtime.members", "runtime.event", "runtime.i2c", ".offers")


class Linked(NamedTuple):
    sources: dict[str, bytes]  # by their paths
    origins: dict[str, list[tuple[int, str]]]  # by module: each source's first line, and its path


def linked_prefix(feature_folder: str) -> str:
    """What the names of a feature's modules start with."""
    return f"rawtoh.{feature_folder}_"


def link(sources: dict[str, bytes]) -> Linked:
    linker = _Linker(Units(sources))
    linked = Linked({}, {})
    for unit, name in linker.names.items():
        text, origins = b"", []
        for module in linker.join(unit):
            origins.append((text.count(b"\n") + 1, module.path))
            text += module.edited() + b"\n"
        linked.sources[name.replace(".", "/") + ".py"] = text
        linked.origins[name] = origins
    return linked


class _Linker:
    def __init__(self, units: Units) -> None:
        self._units = units
        self._constants = PublicConstants(units.modules)
        self._counts: Counter[str] = Counter()
        # A folder is a package even when its __init__ file is left out.
        with_code = [unit for unit, members in units.members.items() if members[-1].tree.body]
        modules = units.modules.values()
        imported = {one.module for m in modules for one in m.top_imports + m.late_imports}
        self.names = {
            unit: self._flat_name(unit)
            if unit in imported or unit.endswith(FEATURE_ENTRIES)
            else unit
            for unit in sorted(with_code)
        }
        core = [module.tree for module in units.members[CORE]]
        self._free_names = variables.free_names(core, (module.tree for module in modules))
        self._attributes = variables.attributes_in(module.tree for module in modules)
        self._fixed = {"main"} | variables.spelt_elsewhere(module.tree for module in modules)
        for module in modules:
            if not module.name.startswith("rawtoh"):
                self._fixed |= module.defined  # a probe's, which a script will call
            if module.name.endswith(_ADDON_API):
                self._fixed |= variables.parameters_in(module.tree)
            for one in module.top_imports + module.late_imports:
                if one.module not in units.homes or one.module == "rawtoh":
                    self._fixed |= {one.member or "", one.bound_to}
        self._new_names: dict[str, dict[str, str]] = {}  # by module
        for members in units.members.values():
            self._choose_names(members)

    def _flat_name(self, unit: str) -> str:
        """Short, and in one package. It still shows which can be unloaded together."""
        match unit.split("."):
            case ["rawtoh", "addons", folder, file]:
                prefix = linked_prefix(folder)
                if unit.endswith(FEATURE_ENTRIES):
                    return prefix + file
            case ["rawtoh", "crypto", *_]:
                prefix = "rawtoh.crypto"
            case ["rawtoh", _, *_] if unit != CORE:
                prefix = "rawtoh.m"
            case _:
                return unit
        self._counts[prefix] += 1
        return f"{prefix}{self._counts[prefix]}"

    def _choose_names(self, members: list[Module]) -> None:
        imported = {one.bound_to for module in members for one in module.top_imports}
        stored = imported.union(*(variables.stored_in(module.tree) for module in members))
        used = {name for module in members for name in variables.spoken_for(module.tree)}
        unused_names = (name for name in self._free_names if name not in used)
        # Any attribute may be one of this unit's globals. Its own attributes cost it no more.
        fixed = self._fixed | variables.attributes_in(module.tree for module in members)
        fixed |= self._attributes & imported.union(*(module.defined for module in members))
        # Each module's private globals are its own.
        private = [{name for name in module.defined if name[0] == "_"} for module in members]
        for_all = dict(
            zip(sorted(stored - fixed - set().union(*private)), unused_names, strict=False)
        )
        taken = set(imported)
        for index, module in enumerate(members):
            new_names = self._new_names[module.name] = dict(for_all)
            # The compiler stores no name for a constant that starts with an underscore.
            for name in sorted(private[index] - constants_of(module).keys() - fixed):
                new_names[name] = next(unused_names)
            for name in (private[index] & taken) - new_names.keys():
                new_names[name] = f"{name}_{index}"
            taken |= private[index]

    def join(self, unit: str) -> list[Module]:
        members = self._units.members[unit]
        at_top = self._gathered(members)
        for module in members:
            new_names = self._new_names[module.name]
            variables.rename(module, new_names)
            self._constants.write_into(module)
            for statement, imports in module.statements.items():
                renamed = [
                    self._renamed(one, new_names)
                    for one in at_top.get(statement, imports)
                    if one not in self._constants
                ]
                module.replace(statement, self._redirected(unit, renamed))
        return members

    def _renamed(self, wanted: Import, new_names: dict[str, str]) -> Import:
        module, member, bound_to = wanted
        member = member and self._new_names.get(module, {}).get(member, member)
        return Import(module, member, new_names.get(bound_to, bound_to))

    def _home(self, wanted: Import) -> str:
        return self._units.homes.get(wanted.module, wanted.module)

    def _gathered(self, members: list[Module]) -> dict[ast.AST, list[Import]]:
        """The imports at these modules' tops: each once, and those from another unit together.

        A statement costs a Pico half a millisecond, even if its module is loaded.
        """
        gathered: dict[ast.AST, list[Import]] = {}
        first_from: dict[str, ast.AST] = {}
        bound: set[str] = set()
        for module in members:
            for statement in (one for one in module.tree.body if isinstance(one, ImportStatement)):
                gathered[statement] = []
                for wanted in module.statements[statement]:
                    home, place = self._home(wanted), statement
                    if home != self._units.homes[module.name]:
                        place = first_from.setdefault(home, statement)
                    if wanted.bound_to not in bound:
                        bound.add(wanted.bound_to)
                        gathered[place].append(wanted)
        return gathered

    def _redirected(self, unit: str, imports: list[Import]) -> str:
        """The statements that get these from the units where their modules went."""
        statements = []
        for home in dict.fromkeys(map(self._home, imports)):
            wanted = [one for one in imports if self._home(one) == home]
            wholes = [one.bound_to for one in wanted if not one.member]
            parts = [(one.member, one.bound_to) for one in wanted if one.member]
            name = self.names.get(home, home)
            if home == unit:
                statements += [f"{whole} = {_THIS_MODULE}" for whole in wholes]
                statements += [f"{b} = {a}" for a, b in parts if a != b]
                continue
            if wholes:
                statements.append(f"import {name}" + f" as {wholes[0]}" * (name != wholes[0]))
                statements += [f"{whole} = {wholes[0]}" for whole in wholes[1:]]
            if parts:
                statements.append(
                    f"from {name} import " + ", ".join(f"{a} as {b}" for a, b in parts)
                )
        return "; ".join(statements) or "pass"
