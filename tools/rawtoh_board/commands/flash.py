from pathlib import Path
from typing import Annotated

import typer


def command(
    board: Annotated[
        str | None,
        typer.Option(
            help="A built-in profile or a TOML file. Default: the profile already on the board,"
            " else the built-in one for its chip."
        ),
    ] = None,
    port: Annotated[
        str | None, typer.Option(help="The serial port, or a Pico's boot drive. Default: find it.")
    ] = None,
    firmware: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Write this MicroPython .bin or .uf2."),
    ] = None,
    mirror: Annotated[
        str, typer.Option(help="Where MicroPython's images are downloaded from.")
    ] = "https://micropython.org/resources/firmware",
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Agree to every question.")] = False,
) -> None:
    """Install or upgrade the firmware on a board. The key, Wi-Fi and settings are kept."""
    from rawtoh_board.device.flashing import Options, flash
    from rawtoh_board.profile import load_profile

    flash(port, Options(load_profile(board) if board else None, firmware, mirror, yes))
