"""The `rawtoh-board` command."""

import functools
import sys
from collections.abc import Callable
from importlib import import_module

import typer

from rawtoh_board.errors import UserError

_COMMANDS = ("demo", "flash", "setup", "console", "profile", "manifest", "sim", "hub", "bench")

app = typer.Typer(
    help="Make an ESP32 or Pico W a module of Rawtoh.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they would print local variables, passwords among them
)


def _reporting_errors(command: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(command)
    def run(*args: object, **kwargs: object) -> None:
        try:
            command(*args, **kwargs)
        except UserError as error:
            print(f"error: {error}", file=sys.stderr)
            raise typer.Exit(1) from None

    return run


for _name in _COMMANDS:
    app.command(_name)(_reporting_errors(import_module(f"rawtoh_board.commands.{_name}").command))
