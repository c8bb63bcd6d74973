"""An admin's page serves only whoever asked for it, and only for fifteen minutes."""

import pytest

from bot.chat.commands.catalogue import CASINO, MODERATE
from bot.chat.routing import ROUTES
from tests.double import Message, Modal
from tests.double.attachments import Upload
from tests.double.roles import MANAGE_ROLES
from tests.double.wire import Component, Kind
from tests.harness import DAY, MINUTE

REFUSED = "That page has expired, or is not yours. Run its command again."


def controls_of(page):
    """Return its buttons and menus. Cancel is every member's, and only drops their own confirmation."""
    items = (item for row in page.components for item in row["components"])
    return [item for item in items if not item["custom_id"].startswith("cancel:")]


async def use(member, page, item):
    match item["type"]:
        case Component.SELECT:
            return await member.select(page, item["options"][0]["value"], force=True)
        case Component.CHANNEL_SELECT:
            nth = page.items(Component.CHANNEL_SELECT).index(item)
            return await member.pick_channels(page, nth, page.channel, force=True)
    return await member.click(page, next(b for b in page.buttons if b.custom_id == item["custom_id"]), force=True)


async def zone_step(boss):
    page = await boss.slash("casino setup")
    for _ in range(3):
        await boss.click(page, "Next")
    return page


@pytest.fixture
async def role(boss, ann, guild):
    """A role on sale, with enough other roles and enough of Ann's purchases for a second page of each."""
    await guild.bot_role.edit(permissions=guild.bot_role.permissions | MANAGE_ROLES)
    roles = [guild.add_role(f"VIP {number}") for number in range(9)]
    await guild.discord.gateway.flush()
    for each in roles:
        await boss.slash("casino sell", role=each, price="5", duration="1 day")
    for _ in roles:
        shelf = await ann.click(await ann.slash("shop"), "Roles")
        quote = await ann.select(shelf, shelf.options[0].value)
        await ann.click(quote, quote.buttons[0])
    return roles[0]


@pytest.fixture
async def pages(boss, ann, guild, role):
    """Every private page that /casino or /moderate draws, and those that its controls lead to."""
    for number in range(6):  # For a second page of each list.
        await boss.slash("casino grant", member=ann, amount="1")
        await boss.slash("moderate hide", member=guild.member(f"Cheat {number}"))
    huge, file = {"amount": "1m"}, Upload("chips.csv", f"user_id,chips\n{ann.id},5".encode())
    options = {
        **{name: huge | {"member": ann} for name in ("grant", "take", "set")},
        **{name: {"member": ann} for name in ("bar", "unbar", "member", "hide", "unhide", "refund")},
        "sell": {"role": role, "price": "5", "duration": "1 day"},
        "drop": huge,
        "import": {"file": file},
        "settings": {"name": "rules", "value": "simple"},
    }
    waiting = [
        await boss.slash(f"{group.name} {each.name}", **options.get(each.name, {}))
        for group in (CASINO, MODERATE)
        for each in group.commands
    ]
    waiting += [await boss.slash("casino settings"), await boss.slash("casino settings", name="time_zone", value="IST")]
    waiting.append(await zone_step(boss))
    found, followed = [page.snapshot() for page in waiting], set()
    for page in found:
        for item in controls_of(page):
            name = item["custom_id"].partition(":")[0]
            if not (name in followed or item.get("disabled") or name in ("season", "drop")):
                followed.add(name)
                answer = await use(boss, page, item)
                found += [answer.snapshot()] if isinstance(answer, Message) else []
    found.append(await boss.slash("casino tournament"))  # Now that one runs, it offers to call it off.
    found.append(await boss.slash("casino tournament", end="1 day"))
    return found


async def assert_every_control_is_refused(member, pages):
    names = set()
    for page in pages:
        for item in controls_of(page):
            answer = await use(member, page, item)
            assert isinstance(answer, Message), item
            assert (answer.text, answer.private) == (REFUSED, True), item
            names.add(item["custom_id"].partition(":")[0])
    assert names == {name for name, route in ROUTES.items() if route.is_for_admins} - {"search-zone"}  # A form.


async def test_every_control_of_every_page_runs_out(boss, pages):
    for page in pages:
        page.grow_older(15 * MINUTE)
    await assert_every_control_is_refused(boss, pages)


async def test_every_control_of_every_page_refuses_another_admin(guild, pages):
    await assert_every_control_is_refused(guild.member("Rival", admin=True), pages)


async def test_using_a_page_does_not_renew_it(boss):
    page = await zone_step(boss)
    page.grow_older(14 * MINUTE)
    assert "**Europe/Paris**" in (await boss.select(page, "Europe/Paris")).text
    page.grow_older(MINUTE)
    assert (await boss.select(page, "Asia/Tokyo")).text == REFUSED
    assert "**Europe/Paris**" in (await zone_step(boss)).text


async def test_a_form_that_was_left_open_runs_out_with_its_page(boss):
    page = await zone_step(boss)
    form = await boss.click(page, "Search")
    assert isinstance(form, Modal)
    page.grow_older(15 * MINUTE)
    assert (await boss.submit(form, "Europe/Oslo")).text == REFUSED


async def test_a_page_that_a_click_made_has_no_life_of_its_own(boss):
    page = await zone_step(boss)
    page.origin = page.origin._replace(kind=Kind.COMPONENT)
    assert (await boss.click(page, "Next")).text == REFUSED


@pytest.mark.parametrize("leap", [-3 * DAY, 3 * DAY])
async def test_the_hosts_clock_does_not_end_a_page(boss, clock, leap):
    page = await zone_step(boss)
    clock.now += leap
    assert "**Europe/Paris**" in (await boss.select(page, "Europe/Paris")).text
