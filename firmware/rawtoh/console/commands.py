"""Runs one console line. Every reply ends in one line that starts `ok` or `error: `."""

from micropython import const

from rawtoh.protocol import strict_json
from rawtoh.protocol.jsonrpc import RpcError
from rawtoh.protocol.text import one_line
from rawtoh.system import overlays
from rawtoh.system.failure import Failure, describe
from rawtoh.system.log import log_exception

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

OVERLAY = True


async def execute(board: Any, line: bytes | None) -> bool:
    """False if the firmware should now stop."""
    if line is not None and not line.strip():
        return True
    try:
        name, module, arguments = overlays.swap_in("console.grammar").parse(line)
        result = ...
        if module:
            result = await getattr(overlays.swap_in("console." + module), name)(board, *arguments)
        # A command with nothing to say returns the ellipsis, since null is a result.
        print("ok" if result is ... else "ok " + strict_json.dumps(result).decode())
        board.reboot_wanted = name == "reboot"
        return bool(module)
    except RpcError as error:
        problem = "%s (%d)" % (error.message, error.code)
    except (Failure, ValueError) as error:
        problem = str(error)
    except OSError as error:
        problem = describe(error)
    except Exception as error:
        log_exception("console", error)
        problem = describe(error)
    print("error: " + one_line(problem, 400))
    return True
