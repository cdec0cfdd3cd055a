"""Gives a unit's own variables names that a board has already.

A board keeps each name that it has ever loaded, an overlay's too, at about 16 bytes of heap, and
searches them all for each name in a file that it imports. One name always becomes one other
throughout a unit, so scopes keep their meaning. Attributes and keywords are never renamed.
"""

import ast
import builtins
import keyword
import string
from collections.abc import Iterable
from itertools import product

from rawtoh_board.build.source_edits import EditedSource

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef

_MACHINE_CODE = ("micropython.viper", "micropython.native")
# A .mpy file gives these by number, so an import need not search for them.
NUMBERED = (
    "append args builtins bytecode clear close copy count end endswith extend find from_bytes get"
    " index insert isalpha isdigit islower isspace isupper items join key keys little lower lstrip"
    " pop popitem read readinto readline remove replace reverse rfind rindex rsplit rstrip send sep"
    " setdefault sort split start startswith step stop strip throw to_bytes update upper value"
    " values write"
)


def attributes_in(trees: Iterable[ast.Module]) -> set[str]:
    nodes = (node for tree in trees for node in ast.walk(tree))
    return {node.attr for node in nodes if isinstance(node, ast.Attribute)}


def spelt_elsewhere(trees: Iterable[ast.Module]) -> set[str]:
    """Names that may be looked up by their spelling, other than as a module's attributes."""
    names = {"self", "OVERLAY", *dir(builtins)}
    for node in (node for tree in trees for node in ast.walk(tree)):
        match node:
            case ast.keyword(arg=str(name)):
                names.add(name)
            case ast.Constant(value=str(text)):
                names.add(text)
            case ast.Name(id=name) if name.startswith("__"):
                names.add(name)
            case ast.ExceptHandler(name=str(name)):
                names.add(name)
            case ast.JoinedStr():  # Python does not say where in it a name is
                names |= used_in(node)
            case ast.ClassDef(name=name, bases=bases, body=body):
                names |= bound_in(body) | ({name} if bases else set())  # errors show their class
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                if any(ast.unparse(one) not in _MACHINE_CODE for one in node.decorator_list):
                    names |= {node.name} | parameters_in(node.args)
    return names


def bound_in(statements: list[ast.stmt]) -> set[str]:
    """The names that these statements define or assign, other than by an import."""
    names = set()
    for statement in statements:
        if isinstance(statement, Definition):
            names.add(statement.name)
        else:
            names |= {
                node.id
                for node in ast.walk(statement)
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
            }
    return names


def parameters_in(tree: ast.AST) -> set[str]:
    return {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}


def used_in(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def stored_in(tree: ast.Module) -> set[str]:
    """Those that the compiled code holds. A plain local has only a number."""
    functions = {node.name for node in ast.walk(tree) if isinstance(node, Definition)}
    return bound_in(tree.body) | parameters_in(tree) | functions


def free_names(core: list[ast.Module], all_trees: Iterable[ast.Module]) -> list[str]:
    """The cheapest first: a board holds the core's attributes anyway. None is in any string."""
    attributes = sorted(attributes_in(core), key=lambda name: (len(name), name))
    letters = [*string.ascii_letters, *map("".join, product(string.ascii_lowercase, repeat=2))]
    unfit = {*keyword.kwlist, *dir(builtins), "const", "OVERLAY"} | {
        node.value
        for tree in all_trees
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant)
    }
    names = dict.fromkeys(NUMBERED.split() + attributes + letters)
    return [name for name in names if name not in unfit and not name.startswith("_")]


def spoken_for(tree: ast.Module) -> set[str]:
    """Names that a variable of this module cannot be given."""
    names = used_in(tree) | stored_in(tree)
    for node in ast.walk(tree):
        match node:
            # The compiler would put a constant's value in place of a keyword of its name.
            case ast.keyword(arg=str(name)) | ast.ExceptHandler(name=str(name)):
                names.add(name)
            case ast.alias(name=name, asname=asname):
                names |= {name, asname or name}
    return names


def rename(source: EditedSource, new_names: dict[str, str]) -> None:
    for node in ast.walk(source.tree):
        match node:
            case ast.Name(id=name) | ast.arg(arg=name) if name in new_names:
                start, _ = source.span(node)
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) if name in new_names:
                start = source.text.index(b"def ", source.span(node)[0]) + len("def ")
            case ast.ClassDef(name=name) if name in new_names:
                start = source.span(node)[0] + len("class ")
            case ast.Global(names=names) | ast.Nonlocal(names=names):
                listed = ", ".join(new_names.get(name, name) for name in names)
                source.replace(node, f"{type(node).__name__.lower()} {listed}")
                continue
            case _:
                continue
        source.replace_span(start, start + len(name), new_names[name])
