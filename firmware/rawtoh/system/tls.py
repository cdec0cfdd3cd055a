"""TLS that always checks the chain, the name and the dates."""

import errno
import socket
import ssl

from micropython import const

from rawtoh.system import build
from rawtoh.system.failure import Failure

TYPE_CHECKING = const(False)
if TYPE_CHECKING:
    from typing import Any


class CertificateRefused(Failure):
    def __init__(self, host: str, error: ValueError) -> None:
        why = " ".join(str(error).split())
        self.for_its_dates = "expired" in why or "future" in why
        if self.for_its_dates:
            advice = "renew it, or if it is in date, let NTP through"
        else:
            advice = "check the address; a private CA needs `rawtoh-board setup --ca FILE`"
        super().__init__("the certificate of %s was refused: %s" % (host, why), advice)


def _trust(context: Any, path: str) -> None:
    with open(path, "rb") as file:
        context.load_verify_locations(cadata=file.read())


def wrap(sock: socket.socket, host: str) -> Any:
    """The handshake runs in the first write, which raises ValueError for a bad certificate."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.verify_mode = ssl.CERT_REQUIRED
    _trust(context, build.FOLDER + "/roots.pem")
    try:
        _trust(context, "ca.pem")
    except ValueError:
        raise Failure("ca.pem holds no usable certificate", "replace or delete it")
    except OSError as error:
        if error.errno != errno.ENOENT:
            raise
    return context.wrap_socket(sock, server_hostname=host, do_handshake_on_connect=False)
