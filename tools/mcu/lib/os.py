"""Files in the working directory, through ARM Linux's system calls. `urandom` is predictable."""

import random
import struct
from collections import namedtuple

from mcu import linux

_OPEN, _CLOSE, _UNLINK, _RENAME, _MKDIR, _STAT64, _GETDENTS64 = 5, 6, 10, 38, 39, 195, 217


def remove(path: str) -> None:
    linux(_UNLINK, "./" + path)


def rename(old: str, new: str) -> None:
    linux(_RENAME, "./" + old, "./" + new)


def mkdir(path: str) -> None:
    linux(_MKDIR, "./" + path, 0o777)


def stat(path: str) -> tuple[int, ...]:
    status = bytearray(104)
    linux(_STAT64, "./" + path, status)
    mode, size = struct.unpack_from("I", status, 16)[0], struct.unpack_from("I", status, 48)[0]
    return mode & 0xF000, 0, 0, 0, 0, 0, size, 0, 0, 0


def listdir(path: str = "") -> list[str]:
    folder = linux(_OPEN, "./" + path)
    names, entries = [], bytearray(512)
    while size := linux(_GETDENTS64, folder, entries, len(entries)):
        at = 0
        while at < size:
            names.append(entries[at + 19 : entries.find(b"\0", at + 19)].decode())
            at += struct.unpack_from("H", entries, at + 16)[0]
    linux(_CLOSE, folder)
    return sorted(name for name in names if name not in (".", ".."))


def urandom(size: int) -> bytes:
    return bytes(random.getrandbits(8) for _ in range(size))


def uname() -> tuple[str, ...]:
    fields = namedtuple("uname", "sysname nodename release version machine")
    return fields("rp2", "rp2", "1.23.0", "v1.23.0", "qemu with RP2040")
