"""Only the demo's own page may drive it."""

import asyncio

import aiohttp
import pytest

from rawtoh_board.demo import site
from rawtoh_board.demo.feed import Feed


def visit(browse, feed=None):
    async def obey(request):
        return "done"

    async def main():
        async with site.serving(0, feed or Feed(), obey) as url, aiohttp.ClientSession() as http:
            await browse(http, url.rstrip("/"))

    asyncio.run(main())


@pytest.mark.parametrize("origin", [None, "null", "https://example.com", "http://127.0.0.1:1"])
def test_other_origins_get_no_socket(origin):
    async def browse(http, url):
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await http.ws_connect(url + "/socket", origin=origin)

    visit(browse)


def test_another_name_for_loopback_gets_nothing():
    async def browse(http, url):
        rebound = {"Host": "example.com", "Origin": "http://example.com"}
        assert (await http.get(url, headers=rebound)).status == 403
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await http.ws_connect(url + "/socket", headers=rebound)

    visit(browse)


def test_only_the_page_is_served_and_it_cannot_be_framed():
    async def browse(http, url):
        policy = (await http.get(url)).headers["Content-Security-Policy"]
        assert "default-src 'self'" in policy and "frame-ancestors 'none'" in policy
        assert (await http.get(url + "/..%2fsite.py")).status == 404

    visit(browse)


def test_a_late_page_is_brought_up_to_date_and_survives_a_bad_request():
    feed = Feed()
    feed.show("leds", "00")
    feed.show("leds", "ff")

    async def browse(http, url):
        async with http.ws_connect(url + "/socket", origin=url) as page:
            assert await page.receive_json() == {"topic": "leds", "value": "ff"}
            await page.send_str("[")
            assert "error" in (await page.receive_json())["value"]
            await page.send_json({"id": 1})
            assert (await page.receive_json())["value"] == {"id": 1, "result": "done"}

    visit(browse, feed)
