"""Imports the firmware from one file, where the flash is too small for two slots of many.

The host installs this as the package's own `__init__`, beside code.bin: the .mpy files end to end,
after an index. An entry of the index is a path's CRC-32, and where its file starts.
"""

import io
import sys
from binascii import crc32

import vfs
from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

_ALIGNMENT = const(8)
_READ_BYTES = const(128)
_A_FILE = (0x8000,) * 10  # as os.stat would say

_folder: str = __path__  # type: ignore  # noqa: F821
_pack = _folder + "/code.bin"
with open(_pack, "rb") as _file:
    _index = _file.read(int.from_bytes(_file.read(2), "big"))
del _file


def _start(path: str) -> int:
    """0 if it is not in the pack. The importer asks for a folder and a .py file first."""
    at = _index.find(crc32(path).to_bytes(4, "big")) if path.endswith(".mpy") else -1  # type: ignore
    return 0 if at < 0 else (_index[at + 4] << 8 | _index[at + 5]) * _ALIGNMENT


class _Reader(io.IOBase):  # type: ignore
    """Finding a file takes a Pico up to 5 ms. This one stays open until the overlays leave."""

    OVERLAY = True

    def ioctl(self, *_: int) -> int:
        return _READ_BYTES  # the importer asks only how much to read at once, and for a close


class _Pack:
    def mount(self, *_: bool) -> None:
        pass

    def stat(self, path: str) -> tuple:
        if not _start(path):
            raise OSError
        return _A_FILE

    def open(self, path: str, mode: str) -> Any:
        start = _start(path)
        if not start:
            return open(_folder + path, mode)
        reader: Any = sys.modules.get(_pack)
        if not reader:
            reader, file = _Reader(), open(_pack, mode)  # noqa: SIM115
            reader.seek, reader.readinto = file.seek, file.readinto
            sys.modules[_pack] = reader
        reader.seek(start)  # a .mpy file says how long it is, so the importer stops in time
        return reader


__path__ = "/~"  # type: ignore # short, since a board keeps the path of each module for good
vfs.mount(_Pack(), __path__)  # type: ignore
