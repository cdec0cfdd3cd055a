"""An add-on for the simulator, which tells how much of the processor it has used."""

from micropython import const

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from rawtoh.runtime.addon import Addon


def setup(addon: Addon) -> None:
    import ffi  # type: ignore

    clock = ffi.open(None).func("l", "clock", "")

    @addon.method
    def microseconds() -> int:
        """User and system time so far."""
        return clock()
