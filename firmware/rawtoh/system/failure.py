"""Trouble that a user can be told about: what went wrong, and what to do."""

import asyncio
import errno

from micropython import const

from rawtoh.protocol.text import one_line

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from collections.abc import Awaitable
    from typing import TypeVar

    T = TypeVar("T")

_ENOSPC = const(28)
_CHECK_NETWORK = "check that the hub is up and that this network can reach it"


class Failure(Exception):
    def __init__(self, cause: str, advice: str = _CHECK_NETWORK) -> None:
        super().__init__(cause + "; " + advice)
        self.cause = cause
        self.advice = advice


def describe(error: BaseException) -> str:
    if isinstance(error, OSError):
        if error.errno == _ENOSPC:
            return "the flash is full; delete files that you put there"
        if error.errno in errno.errorcode:  # type: ignore
            return errno.errorcode[error.errno]  # type: ignore
    return one_line("%s: %s" % (type(error).__name__, error))


async def within(limit_ms: int, step: str, work: Awaitable[T]) -> T:
    """Give a step on the network its deadline, and name it if it fails."""
    try:
        return await asyncio.wait_for_ms(work, limit_ms)  # type: ignore
    except asyncio.TimeoutError:
        raise Failure("%s timed out after %d s" % (step, limit_ms // 1000))
    except OSError as error:
        raise Failure("%s failed (%s)" % (step, describe(error)))
