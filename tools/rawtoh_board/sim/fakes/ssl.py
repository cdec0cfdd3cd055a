"""The interpreter's real TLS, which also minds the board's date, heap and slowness."""

import errno

import tls
import world

PROTOCOL_TLS_CLIENT = tls.PROTOCOL_TLS_CLIENT
CERT_NONE = tls.CERT_NONE
CERT_REQUIRED = tls.CERT_REQUIRED

# The real check uses the computer's date. By the board's, take every certificate to be
# halfway through the 90 days of one from Let's Encrypt.
_HALF_LIFE_S = 45 * 86_400


class _OutOfDate:
    def write(self, data: bytes) -> None:
        early = world.clock_error_s < 0
        why = "validity starts in the future" if early else "validity has expired"
        raise ValueError("\nThe certificate %s\n" % why)

    def close(self) -> None:
        pass


class SSLContext:
    def __init__(self, protocol: int) -> None:
        self._context = tls.SSLContext(protocol)
        self.verify_mode = CERT_NONE

    def load_verify_locations(self, cadata: bytes) -> None:
        self._context.load_verify_locations(cadata)

    def wrap_socket(self, sock: object, **options: object) -> object:
        if world.tls_out_of_memory:
            raise OSError(errno.ENOMEM, "")
        if self.verify_mode == CERT_REQUIRED and abs(world.clock_error_s) > _HALF_LIFE_S:
            return _OutOfDate()
        world.block(world.tls_handshake_ms * 1000)
        self._context.verify_mode = self.verify_mode
        return self._context.wrap_socket(sock, **options)
