"""The emulated Pico W reaches only the loopback ports that a test opens to it."""

import socket
import struct

import pytest
from rp2040py.external.cyw43 import nat, net

from pico.board import PicoW

LOOPBACK = bytes([127, 0, 0, 1])
ENDS = nat.GUEST_IP, LOOPBACK


@pytest.fixture
def board(tmp_path):
    (tmp_path / "empty.uf2").touch()
    board = PicoW(tmp_path / "empty.uf2")
    board.chip.core.waiting = True  # it has no program
    yield board
    board.close()


def send(board, protocol, segment):
    packet = net.pack_ipv4(*ENDS, protocol, segment)
    frame = net.pack_ethernet(nat.GATEWAY_MAC, bytes(6), net.ETHERTYPE_IPV4, packet)
    board.radio.bus.nat_bridge.handle_outbound_ethernet_frame(frame)
    board.run(0.05)


def test_tcp_reaches_a_port_only_once_it_is_opened(board):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        port = server.getsockname()[1]
        syn = net.pack_tcp(*ENDS, 5000, port, seq=1, ack=0, flags=net.TCP_SYN, window=1000)
        send(board, net.IP_PROTO_TCP, syn)
        with pytest.raises(BlockingIOError):
            server.accept()
        board.network.open_ports.add(port)
        send(board, net.IP_PROTO_TCP, syn)
        server.accept()[0].close()


def test_udp_never_leaves(board):
    with socket.socket(type=socket.SOCK_DGRAM) as server:
        server.bind(("127.0.0.1", 0))
        server.setblocking(False)
        send(board, net.IP_PROTO_UDP, net.pack_udp(*ENDS, 5000, server.getsockname()[1], b"hello"))
        with pytest.raises(BlockingIOError):
            server.recv(100)


def test_the_radio_lets_its_driver_send_however_much_it_has_received(board):
    bus = board.radio.bus
    for sent in range(300):
        bus.queue_rx_ethernet_frame(bytes(60))
        sequence, data_channel = sent & 0xFF, 2
        bus._write_wlan(struct.pack("<2H2B6x", 12, ~12 & 0xFFFF, sequence, data_channel))
        credit = bus._rx_queue[-1][9]
        assert 0 < (credit - sequence - 1) & 0xFF <= 20
