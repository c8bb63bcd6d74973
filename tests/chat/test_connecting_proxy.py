"""The bot behind the proxy in HTTPS_PROXY."""

import base64
import logging
import os
from unittest import mock

import aiohttp
import pytest

from bot.chat.connecting import logged_in, proxy_options
from bot.cli.logs import SecretsHidden
from tests.double.proxy import Proxy

pytestmark = pytest.mark.filterwarnings("ignore:.*(BasicAuth|proxy_auth).* deprecated")  # discord.py takes no other.


async def test_requests_and_the_gateway_all_go_through_the_proxy(discord, guild, running):
    async with Proxy(discord, "ann:p@ss/é") as proxy:
        with mock.patch.dict(os.environ, HTTPS_PROXY=f"http://ann:p%40ss%2F%C3%A9@{proxy.address}"):
            async with running():
                assert "1,000" in (await guild.member("Ann").slash("chips")).text
                assert len(discord.client_ports()) >= 2
                assert discord.client_ports() <= proxy.ports


async def test_a_refused_password_is_kept_out_of_the_log(discord, running):
    async with Proxy(discord, "ann:right") as proxy:
        with (
            mock.patch.dict(os.environ, HTTPS_PROXY=f"http://ann:hunter2@{proxy.address}"),
            pytest.raises(aiohttp.ClientHttpProxyError) as raised,
        ):
            async with logged_in(discord.token):
                pass
    line = SecretsHidden(discord.token).format(logging.makeLogRecord({"msg": f"{raised.value} {raised.value!r}"}))
    assert "407" in line
    assert "hunter2" not in line
    assert base64.b64encode(b"ann:hunter2").decode() not in line


async def test_the_double_shuts_out_a_proxy_of_this_machine(discord, monkeypatch):
    for name in ("HTTPS_PROXY", "https_proxy"):
        monkeypatch.setenv(name, f"http://{discord.address}")
        assert not (os.environ | discord.child_env())[name]
    with discord.point_here():
        assert proxy_options() == {}
