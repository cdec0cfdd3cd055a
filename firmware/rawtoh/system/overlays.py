"""Code that is needed only now and then leaves the heap in between.

A module says `OVERLAY = True` to take part. It keeps no state, and only other overlays import
it at their top. Whoever is still running it keeps it alive, so unloading is always safe.
"""

import gc
import os
import sys

from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any


def swap_in(name: str) -> Any:
    """The next step's code, in the room that the last step's had."""
    unload()
    __import__("rawtoh." + name)
    return sys.modules["rawtoh." + name]


def unload() -> None:
    # An ESP32 never frees machine code, so there the signer must stay once it is loaded.
    signer_too = os.uname().sysname == "rp2"
    for name, module in list(sys.modules.items()):
        if hasattr(module, "OVERLAY") or (signer_too and name.startswith("rawtoh.crypto")):
            del sys.modules[name]
            package, _, member = name.rpartition(".")
            if hasattr(sys.modules.get(package), member):
                delattr(sys.modules[package], member)
    gc.collect()
