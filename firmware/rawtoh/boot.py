"""What runs once, from power to the add-ons."""

import gc

from micropython import const

from rawtoh.system import overlays
from rawtoh.system.log import log

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from rawtoh.board import Board
    from rawtoh.settings.schema import Table

OVERLAY = True

_ROOMY_BYTES = const(300 * 1024)


def boot(board: Board) -> None:
    _prepare_heap(board)
    _pace_collections(board, 0)
    plan = _take_stock(board)
    _pace_collections(board, sum(plan["costs"].values()))
    overlays.unload()
    from rawtoh.runtime.plans import begin

    begin(board.loader, plan, board.safe_mode)
    log("boot", "rawtoh-board %s; type help" % board.firmware)
    if board.settings_error:
        log("boot", board.settings_error)
    if board.safe_mode:
        log("boot", "safe mode after repeated crashes: add-ons are off until a reboot")


def _prepare_heap(board: Board) -> None:
    from rawtoh.system.chips import this_chip

    overlays.frees_machine_code = this_chip().frees_machine_code
    board.roomy = not 0 < gc.mem_alloc() + gc.mem_free() < _ROOMY_BYTES


def _pace_collections(board: Board, cost: int) -> None:
    from rawtoh.system.chips import garbage_limit

    gc.threshold(garbage_limit(board.roomy, cost))


def _take_stock(board: Board) -> Table:
    from rawtoh.settings.plan import load

    plan = load()
    if plan["idle_levels"]:
        from rawtoh.runtime.plans import rest_pins

        rest_pins(plan["idle_levels"])
    from rawtoh.system import boot_record, build

    board.chip, board.settings_error = plan["chip"], plan.get("problem")
    board.firmware, board.loader.built_in_events = build.VERSION, build.EVENTS
    board.reset_cause, board.last_crash, board.safe_mode = boot_record.note_boot()
    return plan
