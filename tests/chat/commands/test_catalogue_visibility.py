"""Who sees which commands."""

import pytest

from tests.double import ClientRefusal


@pytest.mark.parametrize("command", ["casino economy", "moderate log"])
async def test_only_managers_see_the_staffs_commands(ann, command):
    with pytest.raises(ClientRefusal, match="may not use"):
        await ann.slash(command)


async def test_no_command_shows_in_direct_messages(bot, discord):
    assert {str(command["contexts"]) for command in discord.commands[None].values()} == {"[0]", "[0, 1]"}
