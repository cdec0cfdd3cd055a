"""The computer's files and randomness, under a board's name."""

from collections import namedtuple

import world
from desktop import files

_Uname = namedtuple("_Uname", ("sysname", "nodename", "release", "version", "machine"))


def uname() -> _Uname:
    port = "rp2" if world.is_rp2() else "esp32"
    return _Uname(port, port, "1.29.0", "v1.29.0", "Simulated board with " + world.chip.upper())


urandom = files.urandom


def __getattr__(name: str) -> object:
    return getattr(files, name)
