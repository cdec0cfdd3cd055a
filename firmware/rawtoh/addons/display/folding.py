"""From any text to the codes of glyphs, by a table that stays on flash.

tools/rawtoh_board/build/font.py makes the table, and describes it.
"""

from struct import unpack

from micropython import const

from rawtoh.protocol.text import code_points
from rawtoh.system.build import FOLDER
from rawtoh.system.steps import LONG_STEP

from .text import FIRST_CODE, Font

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any, BinaryIO

    from rawtoh.addons.lights.stage import Stage
    from rawtoh.system.steps import Steps

OVERLAY = True

_MAX_CHARACTERS = const(200)
_QUICK_CHARACTERS = const(64)
_RANGE_BYTES = const(8)
_FOLD_BYTES = const(3)
_SPACE = const(32)
_TILDE = const(126)


def loading(stage: Stage, method: str, params: Any) -> Steps:
    if method == "display.countdown":
        from . import countdown  # noqa: F401

        yield
    yield from stage.loading("alert" if method == "display.show_text" else "show", params)
    if type(params) is dict and len(str(params.get("text"))) > _QUICK_CHARACTERS:
        yield LONG_STEP


def _font_file(suffix: str) -> BinaryIO:
    return open(FOLDER + "/addons/display/letters." + suffix, "rb")


def load_font() -> Font:
    font = Font()
    with _font_file("glyphs") as file:
        font.alphabet = file.readline()[:-1].decode()
        font.glyphs = file.read()
    return font


def fold(text: str, font: Font) -> bytes:
    """A run of spaces, or of characters that the font lacks, is drawn once."""
    placeholder = FIRST_CODE + len(font.alphabet) - 1
    codes = bytearray()
    last = _SPACE
    with _font_file("folds") as file:
        ranges = [unpack("<II", file.read(_RANGE_BYTES)) for _ in range(file.read(1)[0])]
        for point in code_points(text[:_MAX_CHARACTERS]):
            folded = (point,) if _SPACE <= point <= _TILDE else _look_up(file, ranges, point)
            for code in folded or (placeholder,):
                if code and not (code == last and code in (_SPACE, placeholder)):
                    codes.append(code)
                    last = code
    return bytes(codes).rstrip(b" ")


def _look_up(file: BinaryIO, ranges: list[tuple], point: int) -> bytes | None:
    at = 1 + len(ranges) * _RANGE_BYTES
    for start, length in ranges:
        if start <= point < start + length:
            file.seek(at + (point - start) * _FOLD_BYTES)
            return file.read(_FOLD_BYTES)
        at += length * _FOLD_BYTES
    return None
