from typing import Annotated

import typer


def command(
    port: Annotated[str | None, typer.Option(help="The serial port. Default: find it.")] = None,
) -> None:
    """Open the board's serial console without resetting it. Ctrl-C leaves.

    Commands piped in run in turn, up to the first that fails.
    """
    from rawtoh_board.device.terminal import run

    if not run(port):
        raise typer.Exit(1)
