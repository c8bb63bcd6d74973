"""Who sees which commands."""

import pytest

from tests.double import ClientRefusal


@pytest.mark.parametrize("command", ["casino economy", "moderate log"])
async def test_only_managers_see_the_staffs_commands(ann, command):
    with pytest.raises(ClientRefusal, match="may not use"):
        await ann.slash(command)
