import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.properties import check_dns, check_http, dns, http, read_response

REPLIES = [
    b"HTTP/1.1 200 OK\r\nContent-Length: 4\r\n\r\nbody",
    b"HTTP/1.0 200 OK\r\n\r\nbody",
    b"HTTP/1.1 200\nTRANSFER-ENCODING: Chunked\n\n1;a=b\r\nb\r\n3\r\nody\r\n0\r\n\r\n",
    b"HTTP/1.1 103 Early Hints\r\nLink: x\r\n\r\nHTTP/1.1 200 OK\r\ncontent-length:4\r\n\r\nbody",
]


@pytest.mark.parametrize("reply", REPLIES)
def test_a_reply_is_read_however_it_is_split(reply):
    for size in range(1, len(reply) + 1):
        response = read_response(reply, size)
        assert (response.status, response.body) == (200, b"body")


@pytest.mark.parametrize(
    "reply",
    [
        b"",
        b"SSH-2.0-OpenSSH\r\n",
        b"HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nbody",
        b"HTTP/1.1 200 OK\r\nContent-Length: -1\r\n\r\n",
        b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n",
    ],
)
def test_a_broken_reply_is_refused(reply):
    assert read_response(reply, 256) is None


@pytest.mark.parametrize("filler", [b"a", b"a: b\r\n", b"\r\nHTTP/1.1 100 Continue\r\n"])
def test_endless_headers_are_refused_at_8_kb(filler):
    response = http.Response(False)
    response.feed(b"HTTP/1.1 100 Continue\r\n")
    with pytest.raises(ValueError, match="too long"):
        for _ in range(8200 // len(filler) + 1):
            response.feed(filler)


def test_a_long_error_page_is_cut_short():
    page = b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 900000\r\n\r\n" + b"<p>" * 300_000
    response = read_response(page, 256)
    assert response.status == 502 and len(response.body) < 4500


@given(st.sampled_from(REPLIES), st.integers(0, 90), st.integers(0, 3), st.binary(max_size=4))
def test_a_damaged_reply_reads_the_same_whole_or_trickled(reply, at, cut, insert):
    check_http(reply[:at] + insert + reply[at + cut :])


def test_addresses():
    url = http.Url("WSS://Hub.Example:8443?a=b#c", "ws")
    assert (url.secure, url.host, url.port, url.path) == (True, "hub.example", 8443, "/?a=b")
    assert http.Url("http://10.0.0.2/hub/", "http").port == 80


@pytest.mark.parametrize(
    "address",
    [
        "hub.example",
        "http://hub.example",
        "ws://",
        "ws://a..b",
        "ws://a:0",
        "ws://a:x",
        "ws://user@a",
        "ws://[::1]",
        "ws://a/\r\nHost: b",
        "ws://é",
        "ws://a/" + "b" * 200,
    ],
)
def test_a_bad_address_is_refused(address):
    with pytest.raises(ValueError, match="address"):
        http.Url(address, "ws")


QUESTION = dns.question("rpc.example", b"id")
ALIAS = b"\xc0\x0c\0\5\0\1\0\0\0\x3c\0\4\1a\xc0\x10"
ANSWER = (
    b"id\x81\x80\0\1\0\2\0\0\0\0"
    + QUESTION[12:]
    + ALIAS
    + b"\1a\xc0\x10\0\1\0\1\0\0\0\0\0\4\1\2\3\4"
)


def test_dns_follows_an_alias_and_ignores_what_is_not_its_answer():
    assert QUESTION[12:] == b"\3rpc\7example\0\0\1\0\1"
    assert dns.address(QUESTION, ANSWER) == "1.2.3.4"
    assert dns.address(QUESTION, b"ID" + ANSWER[2:]) is None
    assert dns.address(QUESTION, QUESTION) is None
    assert all(dns.address(QUESTION, ANSWER[:size]) is None for size in range(len(ANSWER)))


@given(st.integers(0, len(ANSWER)), st.binary(max_size=3))
def test_a_damaged_dns_answer_is_harmless(at, insert):
    check_dns(ANSWER[:at] + insert + ANSWER[at + 1 :])
