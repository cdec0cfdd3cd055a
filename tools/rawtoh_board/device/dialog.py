"""Questions and progress on the terminal."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from getpass import getpass

from rich.progress import Progress

from rawtoh_board.errors import UserError


def interactive() -> bool:
    return sys.stdin.isatty()


def say(text: str, end: str = "\n") -> None:
    """Print text that may hold a neighbour's network name, so no control characters."""
    text = "".join(c if c.isprintable() or c == "\n" else "?" for c in text)
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), end=end, flush=True)


def ask(question: str) -> str:
    say(question, end=" ")
    answer = read_line()
    if answer is None:
        raise UserError("Stopped for want of an answer; see --help for how to run without prompts.")
    return answer.strip()


def pick(question: str, choices: list[str]) -> str:
    """One of `choices`, of which the first letter will do."""
    while True:
        answer = ask(f"{question} [{'/'.join(choices)}]").lower()
        for choice in choices:
            if answer and choice.startswith(answer):
                return choice


def confirm(question: str, *, default: bool) -> bool:
    answer = ask(f"{question} [{'Y/n' if default else 'y/N'}]").lower()
    return answer in ("y", "yes") if answer else default


def require_consent(question: str, given: bool) -> None:
    if given:
        say(f"{question} Yes (--yes).")
    elif not confirm(question, default=False):
        raise UserError("Nothing was changed; if the board does not restart, plug it in afresh.")


def secret(title: str, variable: str) -> str:
    """From the environment, else typed unseen, else the next line of standard input."""
    if variable in os.environ:
        return os.environ[variable]
    value = getpass(f"{title} (hidden): ") if interactive() else read_line()
    if value is None:
        raise UserError(f"{title}: put it in {variable}, or on a line of standard input.")
    return value


def read_line() -> str | None:
    line = sys.stdin.readline()
    return line.removeprefix("\ufeff").rstrip("\r\n") if line else None


@contextmanager
def progress(title: str, total: float | None) -> Iterator[Callable[[float], None]]:
    with Progress() as bar:
        task = bar.add_task(title, total=total)
        yield lambda done: bar.update(task, completed=done)
