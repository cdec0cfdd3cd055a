"""Reading the serial console's replies."""

import json


class ConsoleError(Exception):
    pass


def is_reply(line):
    return line == "ok" or line.startswith(("ok ", "error: "))


def result_of(reply):
    if reply.startswith("error: "):
        raise ConsoleError(reply.removeprefix("error: "))
    return json.loads(reply[3:]) if reply != "ok" else None
