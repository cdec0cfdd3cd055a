"""A hub's address, and an HTTP/1.1 request to it."""

from collections import namedtuple

from micropython import const

OVERLAY = True

_MAX_URL = const(200)
_HOST_LETTERS = "abcdefghijklmnopqrstuvwxyz0123456789.-_"

Url = namedtuple("Url", ("secure", "authority", "host", "port", "path"))


def parse_url(text: str, scheme: str) -> Url:
    """`scheme` is "http" or "ws"; its secure twin is accepted too."""
    given, _, rest = text.partition("://")
    secure = given.lower() == scheme + "s"
    if not secure and given.lower() != scheme:
        raise ValueError("the address must start with %ss:// or %s://" % (scheme, scheme))
    if len(text) > _MAX_URL or not all(0x20 < byte < 0x7F for byte in text.encode()):
        raise ValueError("an address is at most 200 ASCII characters, with no spaces")
    rest = rest.partition("#")[0]
    authority = rest.partition("/")[0].partition("?")[0]
    path = rest[len(authority) :]
    path = path if path.startswith("/") else "/" + path
    authority = authority.lower()
    host, colon, port = authority.partition(":")
    if not all(0 < len(label) < 64 for label in host.split(".")) or host.strip(_HOST_LETTERS):
        raise ValueError("the address needs a host name or an IPv4 address")
    if colon and not (port.isdigit() and 0 < int(port) < 65536):
        raise ValueError("the address has an invalid port")
    return Url(secure, authority, host, int(port) if colon else 443 if secure else 80, path)


def request(method: str, url: Url, headers: dict[str, str], body: bytes = b"") -> bytes:
    head = "%s %s HTTP/1.1\r\nHost: %s\r\n" % (method, url.path, url.authority)
    for header in headers.items():
        head += "%s: %s\r\n" % header
    if body:
        head += "Content-Length: %d\r\n" % len(body)
    return (head + "User-Agent: rawtoh-board\r\n\r\n").encode() + body
