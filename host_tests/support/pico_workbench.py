"""An emulated Pico W with a strip, a button and a hub that speaks TLS."""

from collections import deque

from pico import command_line, network
from pico.board import PicoW
from rawtoh_board.hub import Hub
from support.certificates import root_pem, server_context
from support.replies import is_reply, result_of

HUB_NAME = "hub.example"
STRIP_PIN, BUTTON_PIN = 16, 15


class Workbench:
    def __init__(self, image, folder):
        self.folder = folder
        self.board = PicoW(image)
        self.strip = self.board.strip(STRIP_PIN)
        self.hub = None
        self.hub_log = deque(maxlen=10)
        self._registrations = 0
        self.board.drive(BUTTON_PIN, True)
        self.board.power_on()

    def flash(self, *options):
        return command_line.run(self.board, "flash", "--yes", *options)

    def start_hub(self, chain, events=()):
        self.serve_chain(chain)
        context = server_context(chain, HUB_NAME)
        context.sni_callback = lambda link, *_: setattr(link, "context", self._context)
        self.hub = Hub(ssl_context=context, subscribe=events)
        self.hub.listeners.append(
            lambda entry: self.hub_log.append(f"{self.board.loop.time():.1f} s: {entry.text[:80]}")
        )
        self.board.wait(self.hub.start())
        self.board.network.open_ports.add(self.hub.port)

    def serve_chain(self, chain):
        self._context = server_context(chain, HUB_NAME)

    def set_up(self, *trusted_chains):
        roots = self.folder / "roots.pem"
        roots.write_bytes(b"".join(map(root_pem, trusted_chains)))
        api_url, ws_url = self.hub.urls(HUB_NAME)
        return command_line.run(
            self.board,
            *("setup", "--wifi", network.NAME, "--ca", roots),
            *("--api-url", api_url, "--ws-url", ws_url),
            RAWTOH_WIFI_PASSWORD="password",
            RAWTOH_TOKEN=self.hub.issue_token(),
        )

    def power_cycle(self):
        self._registrations = self.hub.registrations
        self.board.power_on()

    def wait_online(self):
        """For a sign-in since the last wait."""
        self.board.until(lambda: self.hub.registrations > self._registrations, 60)
        self._registrations = self.hub.registrations
        self.board.wait(self.hub.wait_online())

    def call(self, method, **params):
        return self.board.wait(self.hub.call(method, params))

    def console(self, line):
        usb = self.board.usb
        usb.output.clear()
        usb.write(line.encode() + b"\r")

        def reply():
            lines = usb.output.decode(errors="replace").replace("\r", "").split("\n")[1:-1]
            return next(filter(is_reply, lines), None)

        return result_of(self.board.until(reply, 60))

    def tap(self):
        for level in False, True:
            self.board.drive(BUTTON_PIN, level)
            self.board.run(0.08)

    def close(self):
        if self.hub:
            self.board.wait(self.hub.stop())
        self.board.close()
