"""The linker on a toy firmware. The real one runs linked in every test on MicroPython."""

import ast
import subprocess
import symtable
import sys

import pytest

from rawtoh_board.build import bundle
from rawtoh_board.build.compiler import compile_all
from rawtoh_board.build.linker import link
from rawtoh_board.build.units import module_name
from rawtoh_board.build.variables import NUMBERED

TOY = {
    "rawtoh/__init__.py": '"""A package."""\n',
    "rawtoh/left.py": """
_step = 1
class Counter:
    def __init__(self):
        self._count = 0
    def add(self):
        global _step
        self._count += _step
        _step *= 2
        return self._count, "é"
""",
    "rawtoh/right.py": "_step = 100\ndef stride(): return _step\n",
    "rawtoh/late.py": "from rawtoh.right import stride\nfrom .part import I\nVALUE = stride() + I",
    "rawtoh/part.py": "I = 1\n",
    "rawtoh/app.py": """
from rawtoh import right
from rawtoh.left import (
    Counter,
)
class Tally(Counter):
    def __init__(self):
        super().__init__()
        self._label = "mine"
def main():
    from rawtoh.late import VALUE
    tally = Tally()
    print(tally.add(), tally.add(), tally._label, right.stride(), VALUE)
""",
}


def run(sources, folder):
    bundle.write_files(sources, folder)
    command = [sys.executable, "-X", "utf8", "-c", "import rawtoh.app; rawtoh.app.main()"]
    return subprocess.check_output(command, cwd=folder, encoding="utf-8")


def encoded(sources):
    return {path: text.encode() for path, text in sources.items()}


def test_fewer_files_do_the_same(tmp_path):
    linked = link(encoded(TOY)).sources
    assert set(linked) == {"rawtoh/app.py", "rawtoh/m1.py"}
    assert b"VALUE" not in linked["rawtoh/m1.py"]
    assert b"Counter" not in linked["rawtoh/app.py"] and b"_count" in linked["rawtoh/app.py"]
    expected = "(1, 'é') (3, 'é') mine 100 101\n"
    assert run(linked, tmp_path / "linked") == run(encoded(TOY), tmp_path / "plain") == expected


@pytest.mark.parametrize("name", ["Counter", "print"])
def test_a_public_name_that_would_hide_another_is_refused(name):
    with pytest.raises(ValueError, match=name):
        link(encoded(TOY | {"rawtoh/right.py": f"{name} = 1\n"}))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("from json import loads", "from pickle import loads"),
        ("import time as loads", "from json import loads"),
        ("import json as _loads", "import pickle as _loads"),
    ],
)
def test_two_imports_of_one_name_are_refused(one, other):
    def with_imports(left, right):
        sides = {"rawtoh/left.py": left, "rawtoh/right.py": right}
        return encoded(TOY | {path: f"{line}\n{TOY[path]}" for path, line in sides.items()})

    assert link(with_imports(one, one))
    with pytest.raises(ValueError, match="loads"):
        link(with_imports(one, other))


def test_an_overlay_never_joins_what_stays_loaded():
    linked = link(encoded(TOY | {"rawtoh/part.py": "OVERLAY = True\nI = 1\n"}))
    assert [(1, "rawtoh/part.py")] in linked.origins.values()


def test_every_line_keeps_its_place_in_its_source():
    linked = link(encoded(TOY))
    lines = linked.sources["rawtoh/app.py"].decode().split("\n")
    firsts = {path: first for first, path in linked.origins["rawtoh.app"]}
    for path, line in ("rawtoh/left.py", "    def add(self):"), ("rawtoh/app.py", "def main():"):
        assert lines.index(line) + 1 - firsts[path] == TOY[path].split("\n").index(line)


def test_renamed_variables_keep_their_scopes_and_keywords(tmp_path):
    tricky = """
_step = 100
width = 3
class Box:
    height = width
    def area(self, scale, height=2):
        return self.height * height * scale * width
def stride(first=0, *rest, shift=0):
    total = first + shift
    def bump(width):
        nonlocal total
        total += width + len(rest)
    for first in [first + width for first in range(2)]:
        bump(first)
    return f"{total}" + str(Box().area(1, height=5)) and _step + total
"""
    toy = encoded(TOY | {"rawtoh/right.py": tricky})
    assert b"rest" not in link(toy).sources["rawtoh/app.py"]
    assert run(link(toy).sources, tmp_path / "linked") == run(toy, tmp_path / "plain")


def test_every_import_in_the_linked_firmware_finds_its_name():
    """Rare paths included, which no test on MicroPython may reach."""
    linked = link(bundle.firmware_sources()).sources
    defined = {}
    for path, text in linked.items():
        table = symtable.symtable(text.decode(), path, "exec")
        symbols = table.get_symbols()
        own = {one.get_name() for one in symbols if one.is_assigned() or one.is_imported()}
        defined[module_name(path)] = own
    for text in linked.values():
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("rawtoh"):
                assert {alias.name for alias in node.names} <= defined[node.module]


def test_a_unit_has_one_import_statement_for_each_other_unit_that_it_needs():
    for text in link(bundle.firmware_sources()).sources.values():
        top = [node for node in ast.parse(text).body if isinstance(node, ast.ImportFrom)]
        assert len({node.module for node in top}) == len(top)


def test_a_public_constant_becomes_its_value_however_it_is_reached(tmp_path):
    start = "from rawtoh.part import const\nFAR = const(-7)\n_NEAR = const(FAR + 9)\n"
    late = "from rawtoh import right\nfrom .right import FAR as F\nVALUE = right.FAR ** 2, F\n"
    changes = {
        "rawtoh/part.py": "def const(value): return value\nconst.spelt = 1\n",
        "rawtoh/right.py": start + "def stride(): return FAR, _NEAR\n",
        "rawtoh/late.py": late,
    }
    toy = encoded(TOY | changes)
    linked = link(toy).sources
    assert b"FAR" not in b"".join(linked.values())
    assert run(linked, tmp_path / "linked") == run(toy, tmp_path / "plain")


def test_the_numbered_names_take_no_room_in_a_compiled_file():
    names = [*NUMBERED.split(), "unnumbered"]
    source = "".join(f"{name} = 1\n" for name in names).encode()
    (code,) = compile_all({"a.py": source}, "armv6m").values()
    assert [name for name in names if name.encode() + b"\0" in code] == ["unnumbered"]


def test_a_global_that_is_read_as_an_attribute_keeps_its_name_but_a_parameter_need_not(tmp_path):
    late = "def tally(_label): return _label\nVALUE = tally(7)\nspare = 8\n"
    app = TOY["rawtoh/app.py"] + "    from rawtoh import late\n    print(late.spare)\n"
    toy = encoded(TOY | {"rawtoh/late.py": late, "rawtoh/app.py": app})
    linked = link(toy).sources
    assert b"_label" not in linked["rawtoh/m1.py"]
    assert run(linked, tmp_path / "linked") == run(toy, tmp_path / "plain")
