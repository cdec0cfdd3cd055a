"""What each console command does. Every reply ends in one `ok` or `error: ` line."""

from micropython import const

from rawtoh.console.words import split
from rawtoh.protocol import strict_json
from rawtoh.protocol.jsonrpc import RpcError
from rawtoh.protocol.text import is_utf8, one_line
from rawtoh.system import storage, wifi
from rawtoh.system.failure import Failure, describe
from rawtoh.system.log import log_exception
from rawtoh.system.radio import station

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any

OVERLAY = True

_NO_RESULT = object()


async def _help(board: Any) -> object:
    for name, _, _, usage, summary in _COMMANDS:
        print("  %-30s %s" % (name + " " + usage, summary))
    return _NO_RESULT


async def _status(board: Any) -> object:
    from rawtoh.system import identity

    link = board.link
    status = board.info()
    status["state"] = link.state
    status["error"] = link.failure and link.failure.cause
    status["advice"] = link.failure and link.failure.advice
    status["instance_id"] = status["hub"] = None
    if link.state != "unenrolled":
        _, status["instance_id"], hub = identity.load()
        status["hub"] = hub.authority
    status["ip"] = station.ifconfig()[0] if station.isconnected() else None
    try:
        status["wifi"] = wifi.saved_network()["name"]
    except Failure:
        status["wifi"] = None
    return status


async def _scan(board: Any) -> object:
    if not station.isconnected():
        await board.link.pause()
    try:
        found = sorted(wifi.scan(), key=lambda network: -network[3])
    finally:
        board.link.resume()
    networks = []
    for name, _, _, rssi, security, _ in found:
        if name and is_utf8(name) and all(name.decode() != seen["name"] for seen in networks):
            networks.append({"name": name.decode(), "rssi": rssi, "secure": bool(security)})
    return networks


async def _wifi(board: Any, name: str, password: str = "") -> object:
    if not 0 < len(name.encode()) <= 32:
        raise ValueError("a Wi-Fi name is 1 to 32 bytes long")
    if len(password.encode()) > 64:
        raise ValueError("a Wi-Fi password is at most 63 characters, or 64 hex digits")
    await board.link.pause()
    try:
        await wifi.join(name, password)
        storage.save("wifi", {"name": name, "password": password})
    except BaseException:
        wifi.power_off()  # the link goes back to the saved network
        raise
    finally:
        board.link.resume()
    return {"name": name, "ip": station.ifconfig()[0]}


async def _enroll(board: Any, token: str, *urls: str) -> object:
    from rawtoh.link.enrollment import Enrollment

    link = board.link
    enrollment = Enrollment(token, *urls)
    # A small heap has room for only one TLS connection, and the radio has one master.
    if enrollment.api.secure or link.state != "online":
        await link.pause()
    try:
        await wifi.join_saved()
        instance = await enrollment.redeem()
        await link.restart()
    finally:
        link.resume()
    return instance


async def _connect(board: Any) -> object:
    link = board.link
    if link.state in ("unenrolled", "revoked"):
        raise link.failure
    if link.state != "online":
        await link.restart()
    return _NO_RESULT


async def _call(board: Any, method: str, params: bytes = b"null") -> object:
    return await board.registry.call(method, strict_json.loads(params))


def _setting(text: bytes) -> object:
    """JSON where it is that, so that `60` is a number and `GRB` needs no quotes."""
    try:
        return strict_json.loads(text.lower() if text.isalpha() else text)
    except ValueError:
        if text[0] in b"{[":
            raise
        return " ".join(split(text, len(text))[0])


async def _config(board: Any, key: str = "", value: bytes = b"") -> object:
    if value:
        from rawtoh.system import settings

        if key.partition(".")[0] in ("chip", "image", ""):
            raise ValueError("only `rawtoh-board flash` changes the chip or the whole profile")
        changes = {} if value == b"default" else {key: _setting(value)}
        board.settings, board.settings_error = settings.change(key, changes), None
        board.load_addons()
    shown = board.settings
    for name in key.split(".") if key else ():
        if not (isinstance(shown, dict) and name in shown):
            if value:
                return None
            raise ValueError("there is no setting %s; config alone shows them all" % key)
        shown = shown[name]
    return shown


async def _time(board: Any, seconds: str = "") -> object:
    from rawtoh.system import clock

    if seconds:
        if not seconds.isdigit():
            raise ValueError("the time is a count of seconds since 1970")
        clock.set_to(int(seconds))
    return clock.now()


async def _entropy(board: Any, digits: str) -> object:
    from rawtoh.system import entropy

    entropy.stir(digits.encode())
    return _NO_RESULT


async def _forget(board: Any, confirmation: str = "") -> object:
    if confirmation.lower() != "yes":
        raise ValueError("this erases the key and the Wi-Fi settings; to confirm, type: forget yes")
    await board.link.pause()
    wifi.power_off()
    try:
        for name in "identity", "wifi", "clock":
            storage.erase(name)
    finally:
        await board.link.restart()
    return _NO_RESULT


async def _leave(board: Any) -> object:
    return _NO_RESULT


async def _reboot(board: Any) -> object:
    board.reboot_wanted = True
    return _NO_RESULT


# Name, handler, the numbers of arguments that it takes, usage, summary.
_COMMANDS = (
    ("help", _help, (0,), "", "this list"),
    ("status", _status, (0,), "", "the link's state, the last error and what to do"),
    ("scan", _scan, (0,), "", "list Wi-Fi networks"),
    ("wifi", _wifi, (1, 2), "NAME [PASSWORD]", "join a network, and save it if that works"),
    ("enroll", _enroll, (1, 3), "TOKEN [API_URL WS_URL]", "make a key and join a hub"),
    ("connect", _connect, (0,), "", "try the hub now"),
    ("call", _call, (1, 2), "METHOD [JSON]", "call a method without a hub"),
    ("config", _config, (0, 1, 2), "[KEY [VALUE]]", "show or change a setting"),
    ("time", _time, (0, 1), "[UNIX_SECONDS]", "show or set the clock"),
    ("entropy", _entropy, (1,), "HEX", "add randomness to the next key"),
    ("forget", _forget, (0, 1), "[yes]", "erase the key and the Wi-Fi settings"),
    ("reboot", _reboot, (0,), "", "restart the board"),
    ("repl", _leave, (0,), "", "stop the firmware and enter Python"),
)


def _parse(line: bytes | None) -> tuple[Any, list]:
    if line is None:
        raise ValueError("the line is too long; the limit is 16384 bytes")
    if not is_utf8(line):
        raise ValueError("the line is not UTF-8; set the terminal to UTF-8")
    words, rest = split(line, 1)
    for name, handler, counts, usage, _ in _COMMANDS:
        if name == words[0].lstrip("\ufeff").lower():
            takes_json = handler in (_call, _config)
            arguments, rest = split(rest, 1 if takes_json else counts[-1])
            if rest:
                arguments.append(rest)  # type: ignore
            if len(arguments) not in counts:
                raise ValueError(
                    "usage: %s %s (put quotes round words with spaces)" % (name, usage)
                )
            return handler, arguments
    # Not repeated, since it may be a password that was pasted alone.
    raise ValueError("unknown command; type help")


async def execute(board: Any, line: bytes | None) -> bool:
    """Run one line. False if the firmware should now stop."""
    if line is not None and not line.strip():
        return True
    try:
        handler, arguments = _parse(line)
        result = await handler(board, *arguments)
        print("ok" if result is _NO_RESULT else "ok " + strict_json.dumps(result).decode())
        return handler not in (_leave, _reboot)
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
