from pathlib import Path
from typing import Annotated

import typer

from rawtoh_board.paths import MANIFEST


def command(
    host: Annotated[
        str, typer.Option(help="Address to listen on; 0.0.0.0 lets boards on the LAN in.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free port.")] = 0,
    manifest: Annotated[
        Path, typer.Option(help="Subscribe to this manifest's events.", show_default=False)
    ] = MANIFEST,
) -> None:
    """Run a local stand-in for Rawtoh. It forgets its boards when it stops."""
    import asyncio
    import contextlib

    from rawtoh_board.hub import terminal

    with contextlib.suppress(KeyboardInterrupt):
        asyncio.run(terminal.run(host, port, manifest))
