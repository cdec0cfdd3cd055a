"""Puts MicroPython's own modules in sys.modules, and so must be imported before them.

A file could take the place of each, so every import of one would search the flash: 6 ms on a Pico.
"""

import sys

_path = sys.path[:]
sys.path[:] = [".frozen"]
_names = "array binascii collections errno hashlib io json machine os select socket struct time"
for _name in _names.split():
    sys.modules[_name] = __import__(_name)
sys.path[:] = _path
del _path, _names, _name  # pyright: ignore
