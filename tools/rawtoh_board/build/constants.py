"""Writes public constants' values where they are used, as MicroPython does within one module.

Each would cost a board a name and a global, and a lookup at every use.
"""

import ast

from rawtoh_board.build.units import Import, Module


def constants_of(module: Module) -> dict[str, ast.Assign]:
    """The statements `NAME = const(...)`, by their names."""
    found = {}
    for statement in module.tree.body:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=ast.Call(func=ast.Name("const"))):
                found[name] = statement
    return found


class PublicConstants:
    """Those that are a plain number."""

    def __init__(self, modules: dict[str, Module]) -> None:
        self._values: dict[tuple[str, str | None], str] = {}
        for module in modules.values():
            for name, statement in constants_of(module).items():
                value = ast.unparse(statement.value).removeprefix("const")
                if name[0].isupper() and value.strip("(-)").isdigit():
                    self._values[module.name, name] = value

    def __contains__(self, wanted: Import) -> bool:
        return (wanted.module, wanted.member) in self._values

    def write_into(self, module: Module) -> None:
        """Whoever imports one must leave it out of the statement."""
        origins = {one.bound_to: one for one in module.top_imports + module.late_imports}
        for name, statement in constants_of(module).items():
            origins[name] = Import(module.name, name, name)
            if origins[name] in self:
                module.replace(statement, "")
        for node in ast.walk(module.tree):
            match node:
                case ast.Name(id=name, ctx=ast.Load()) if name in origins:
                    key = origins[name].module, origins[name].member
                case ast.Attribute(value=ast.Name(id=name), attr=member) if name in origins:
                    key = origins[name].module, None if origins[name].member else member
                case _:
                    continue
            if key in self._values:
                module.replace(node, self._values[key])
