"""The double against a throwaway discord.py bot: it shows what Discord would, and refuses what Discord would."""

import asyncio
import io
import os
import signal
import sys
from contextlib import asynccontextmanager, contextmanager
from typing import Literal

import aiohttp
import discord as dpy
import pytest
from discord import app_commands, ui
from discord.ext import commands
from discord.http import Route

from tests.double import BotProcess, ClientRefusal, Double, Permission, certificates, schema


class Form(ui.Modal, title="Bet"):
    amount = ui.Label(text="Amount", component=ui.TextInput(max_length=5))
    note = ui.TextInput(label="Note", default="none")

    async def on_submit(self, interaction):
        await interaction.response.edit_message(content=f"{self.amount.component.value} {self.note.value}")


class Controls(ui.View):
    @ui.button(label="Hit me")
    async def hit(self, interaction, _):
        await interaction.response.edit_message(content=interaction.message.content + "!")

    @ui.button(label="Form")
    async def form(self, interaction, _):
        await interaction.response.send_modal(Form())

    @ui.button(label="Off", disabled=True)
    async def off(self, interaction, _):
        await interaction.response.defer()
        await interaction.followup.send("No", ephemeral=True)

    @ui.select(options=[dpy.SelectOption(label="Red", value="r")])
    async def colour(self, interaction, select):
        await interaction.response.edit_message(content=select.values[0])


class Bot(commands.AutoShardedBot):
    def __init__(self):
        super().__init__(
            commands.when_mentioned,
            intents=dpy.Intents(guilds=True),
            guild_ready_timeout=0,
            connector=certificates.connector(),
        )
        self.held = asyncio.Queue()

    async def setup_hook(self):
        admin = app_commands.Group(name="admin", description="Admin", default_permissions=dpy.Permissions(32))
        self.tree.add_command(admin)

        @self.tree.command()
        async def hold(interaction):
            self.held.put_nowait(interaction)

        @self.tree.command()
        async def play(interaction):
            embed = dpy.Embed(title="Hand").add_field(name="You", value="20")
            await interaction.response.send_message("go", embed=embed, view=Controls())

        @admin.command()
        async def grant(
            interaction, member: dpy.Member, amount: app_commands.Range[int, 1], loud: bool, why: Literal["fun"] = "fun"
        ):
            await interaction.response.send_message(f"{member.display_name} {amount} {loud} {why}", ephemeral=True)

        @admin.command(name="set")
        async def change(interaction, name: str, value: str): ...

        @change.autocomplete("value")
        async def suggest(interaction, typed):
            return [app_commands.Choice(name=interaction.namespace.name, value=typed + "gas")]

        await self.tree.sync()

    async def catch(self, member, **where):
        """An unanswered interaction, as the member and as the bot hold it."""
        handle = await member.slash("hold", wait=False, **where)
        return handle, await asyncio.wait_for(self.held.get(), 5)

    async def post(self, member, **where):
        """A public message, as the member sees it and as the bot token reaches it."""
        message = await member.slash("play", **where)
        return message, self.get_partial_messageable(message.channel.id).get_partial_message(message.id)

    async def call_back(self, handle, kind, **data):
        route = Route("POST", f"/interactions/{handle.id}/{handle.token}/callback")
        await self.http.request(route, json={"type": kind, "data": data})


@asynccontextmanager
async def running(discord):
    with discord.point_here():
        async with Bot() as bot:
            await bot.login(discord.token)
            task = asyncio.create_task(bot.connect())
            await discord.connected(within=5)
            yield bot
        await task


@pytest.fixture
async def discord():
    async with Double(shards=2) as double:
        yield double


@pytest.fixture
def ann(discord):
    return discord.guild().member("Ann")


@pytest.fixture
async def bot(discord, ann):
    async with running(discord) as bot:
        yield bot


@contextmanager
def refused(status, code, reason=None):
    with pytest.raises(dpy.HTTPException, match=reason) as caught:
        yield
    assert (caught.value.status, caught.value.code) == (status, code)


def picture(name="a.png"):
    return dpy.File(io.BytesIO(b"\r\n\x00" + name.encode() + b"\r\n"), name, description="Cards")


async def test_members_use_commands_buttons_selects_and_modals(discord, bot, ann):
    message = await ann.slash("play")
    stale = message.snapshot()
    assert (message.text, message.labels, message.private) == ("go\nHand\nYou\n20", ["Hit me", "Form", "Off"], False)
    assert await ann.click(message, "Hit") is message
    assert (await ann.click(stale, "Hit")).content == "go!"
    assert (stale.content, message.edits, message.options) == ("go", 2, [("Red", "r")])
    assert (await ann.select(message, "r")).content == "r"
    assert (await ann.submit(await ann.click(message, "Form"), "50")).content == "50 none"
    assert (await ann.click(message, "Off", force=True)).private

    boss = discord.guild().member("Boss", admin=True)  # On the other shard, and after the bot connected.
    reply = await boss.slash("admin grant", member=boss, amount=5, loud=True, why="fun")
    assert (reply.content, reply.private) == ("Boss 5 True fun", True)
    assert await boss.autocomplete("admin set", focused="value", name="rules", value="ve") == [("rules", "vegas")]
    assert (discord.identifies, discord.syncs, discord.violations) == (2, 1, [])


async def test_the_client_refuses_what_a_member_cannot_do(bot, ann):
    boss, message = ann.guild.member("Boss", admin=True), await ann.slash("play")
    form, good = await ann.click(message, "Form"), {"member": ann, "amount": 1, "loud": False}
    attempts = [
        ("not synced", ann.slash("nothing")),
        ("no option", ann.slash("play", extra=1)),
        ("may not", ann.slash("admin grant", **good)),
        ("needs a subcommand", boss.slash("admin")),
        ("needs", boss.slash("admin grant")),
        ("amount", boss.slash("admin grant", **good | {"amount": 0})),
        ("amount", boss.slash("admin grant", **good | {"amount": "1"})),
        ("why", boss.slash("admin grant", **good, why="other")),
        ("disabled", ann.click(message, "Off")),
        ("one button", ann.click(message, "Split")),
        ("not among", ann.select(message, "g")),
        ("6 characters", ann.submit(form, "123456")),
    ]
    for reason, attempt in attempts:
        with pytest.raises(ClientRefusal, match=reason):
            await attempt


async def test_an_interaction_is_acknowledged_once_and_in_time(discord, bot, ann):
    handle, interaction = await bot.catch(ann)
    with refused(404, 10015):
        await interaction.followup.send("early")
    await interaction.response.send_message("one")
    await handle.redeliver()
    with refused(400, 40060):
        await (await bot.held.get()).response.send_message("sent twice, so no mistake")
    assert not discord.violations
    with refused(400, 40060):
        await bot.call_back(handle, 4, content="two")
    discord.expire_tokens()
    with refused(401, 50027):
        await interaction.edit_original_response(content="old")

    discord.deadline = 0.02
    discord.delay_next(0.06, route="callback")  # On Windows a sleep can end 16 ms early.
    with refused(404, 10062):
        await (await bot.catch(ann))[1].response.send_message("late")
    assert [violation.code for violation in discord.violations] == [40060]
    assert [message.content for message in ann.guild.channel.messages] == ["one"]


def row(*items):
    return {"type": 1, "components": list(items)}


def button(custom_id="a", label="A"):
    return {"type": 2, "style": 1, "label": label, "custom_id": custom_id}


def menu(count):
    return {"type": 3, "custom_id": "m", "options": [{"label": "A", "value": str(n)} for n in range(count)]}


def form(title="T", label="L", count=1):
    fields = [row({"type": 4, "style": 1, "label": label, "custom_id": str(n)}) for n in range(count)]
    return {"custom_id": "f", "title": title, "components": fields}


def command(name="a", description="A", **more):
    return {"name": name, "description": description, **more}


LIMITS = [  # What is limited, the callback type, the most allowed, and a body of a given size.
    ("content", 4, 2000, lambda n: {"content": "x" * n}),
    ("embeds", 4, 10, lambda n: {"embeds": [{"title": "x"}] * n}),
    ("title", 4, 256, lambda n: {"embeds": [{"title": "x" * n}]}),
    ("description", 4, 4096, lambda n: {"embeds": [{"description": "x" * n}]}),
    ("footer", 4, 2048, lambda n: {"embeds": [{"footer": {"text": "x" * n}}]}),
    ("author", 4, 256, lambda n: {"embeds": [{"author": {"name": "x" * n}}]}),
    ("fields", 4, 25, lambda n: {"embeds": [{"fields": [{"name": "x", "value": "x"}] * n}]}),
    ("field name", 4, 256, lambda n: {"embeds": [{"fields": [{"name": "x" * n, "value": "x"}]}]}),
    ("field value", 4, 1024, lambda n: {"embeds": [{"fields": [{"name": "x", "value": "x" * n}]}]}),
    ("in all", 4, 6000, lambda n: {"embeds": [{"description": "x" * size} for size in (3000, n - 3000)]}),
    ("rows", 4, 5, lambda n: {"components": [row(button(str(i))) for i in range(n)]}),
    ("a row", 4, 5, lambda n: {"components": [row(*(button(str(i)) for i in range(n)))]}),
    ("unique", 4, 1, lambda n: {"components": [row(button())] * n}),
    ("label", 4, 80, lambda n: {"components": [row(button(label="x" * n))]}),
    ("custom id", 4, 100, lambda n: {"components": [row(button("x" * n))]}),
    ("select options", 4, 25, lambda n: {"components": [row(menu(n))]}),
    ("whole row", 4, 0, lambda n: {"components": [row(menu(1), *[button()] * n)]}),
    ("modal title", 9, 45, lambda n: form(title="x" * n)),
    ("input label", 9, 45, lambda n: form(label="x" * n)),
    ("modal components", 9, 5, lambda n: form(count=n)),
]


async def test_each_limit_takes_its_most_and_refuses_one_more(discord, bot, ann):
    discord.validate = False  # The limits must hold without the OpenAPI description.
    for reason, kind, most, body in LIMITS:
        handle, _ = await bot.catch(ann)
        with refused(400, 50035, reason):
            await bot.call_back(handle, kind, **body(most + 1))
        await bot.call_back(handle, kind, **body(most))
    assert len(discord.violations) == len(LIMITS)

    handle, interaction = await bot.catch(ann)
    for kind in (6, 7, 8):
        with refused(400, 50035, "does not fit"):
            await bot.call_back(handle, kind)
    with refused(400, 50006):
        await interaction.response.send_message(" ")
    with refused(400, 50035, "alt text"):
        await interaction.response.send_message(file=dpy.File(io.BytesIO(b"x"), "a.png", description="x" * 1025))
    bot.tree._from_interaction = lambda interaction: None
    handle = await ann.guild.member("Boss", admin=True).autocomplete("admin set", focused="value", wait=False)
    with refused(400, 50035, "choices"):
        await bot.call_back(handle, 8, choices=[{"name": "a", "value": "a"}] * 26)


async def test_commands_over_their_limits_are_refused(discord, bot, ann):
    wordy = [{"name": "x" * 100, "value": "x" * 100}] * 25
    faulty = {
        "bad name": command("Bet"),
        "description": command(description="x" * 101),
        "options of": command(options=[command(f"o{n}", type=3) for n in range(26)]),
        "come first": command(options=[command("a", type=3), command("b", type=3, required=True)]),
        "too deeply": command(options=[command(type=2, options=[command(type=2)])]),
        "8000": command(options=[command(name, type=3, choices=wordy) for name in "ab"]),
    }
    for reason, body in faulty.items():
        with refused(400, 50035, reason):
            await bot.http.bulk_upsert_global_commands(bot.application_id, [body])
    with refused(400, 30032):
        await bot.http.bulk_upsert_global_commands(bot.application_id, [command(f"c{n}") for n in range(101)])
    with refused(403, 50001):
        await bot.tree.sync(guild=dpy.Object(5))
    bot.tree.copy_global_to(guild=dpy.Object(ann.guild.id))
    await bot.tree.sync(guild=dpy.Object(ann.guild.id))
    assert "play" in discord.commands[ann.guild.id]
    assert (await ann.slash("play")).content == "go"


@pytest.mark.skipif(not schema.SPEC, reason="needs Discord's OpenAPI description")
async def test_the_openapi_description_catches_what_the_limits_miss(bot, ann):
    with refused(400, 50035, "color"):
        await bot.call_back((await bot.catch(ann))[0], 4, embeds=[{"title": "x", "color": -1}])


async def test_a_placeholder_keeps_its_privacy_and_edits_keep_what_they_leave_out(discord, bot, ann):
    handle, interaction = await bot.catch(ann)
    await interaction.response.defer()
    with refused(400, 50035):
        await interaction.followup.send("A deprecated way to fill it.")
    assert discord.violations.pop()
    await interaction.edit_original_response(content=f"{ann.mention} @everyone", attachments=[picture()])
    message = await handle.answer()
    assert (handle.callback_type, message.private, message.pings) == (5, False, {ann.id})
    sent = await interaction.edit_original_response(embed=dpy.Embed(title="More"))
    assert message.text == f"{ann.mention} @everyone\nMore"
    assert [file[:3] for file in message.files] == [("a.png", b"\r\n\x00a.png\r\n", "Cards")]
    await interaction.edit_original_response(attachments=[*sent.attachments, picture("b.png")])
    assert [file.name for file in message.files] == ["a.png", "b.png"]
    await interaction.edit_original_response(attachments=[])
    assert message.files == []

    only_ann = dpy.AllowedMentions(users=[ann], everyone=False)
    await interaction.followup.send(f"{ann.mention} <@5>", ephemeral=True, allowed_mentions=only_ann)
    assert [(one.private, one.pings) for one in handle.messages] == [(False, {ann.id}), (True, {ann.id})]
    await interaction.delete_original_response()
    with refused(404, 10008):
        await interaction.edit_original_response(content="gone")
    ann.guild.channel.permissions &= ~Permission.ATTACH_FILES
    _, interaction = await bot.catch(ann)
    assert not interaction.app_permissions.attach_files
    await interaction.response.send_message(file=picture())
    assert ann.guild.channel.messages[-1].files
    _, interaction = await bot.catch(ann)
    ann.guild.channel.delete()
    with refused(404, 10003):
        await interaction.response.send_message("gone")
    assert not discord.violations


async def test_the_bot_token_needs_the_channels_permissions(discord, bot, ann):
    discord.edit_window = 0.01
    parent = ann.guild.add_channel()
    message, partial = await bot.post(ann, channel=ann.guild.add_thread(parent))
    await partial.edit(content="@everyone")
    assert (await message.until(lambda now: now.edits == 1)).pings == {"everyone"}
    rights = parent.permissions
    for lost in ("VIEW_CHANNEL", "SEND_MESSAGES_IN_THREADS", "EMBED_LINKS", "ATTACH_FILES"):
        parent.permissions = rights & ~Permission[lost]
        with refused(403, 50001 if lost == "VIEW_CHANNEL" else 50013):
            await partial.edit(embed=dpy.Embed(title="x"), attachments=[picture()])
    message.delete()
    with refused(404, 10008):
        await partial.edit(content="x")
    parent.delete()
    with refused(404, 10003):
        await partial.edit(content="x")


async def test_a_sixth_edit_waits_for_the_window(discord, bot, ann):
    message, partial = await bot.post(ann)
    discord.edit_window = 0.3
    url = f"https://{discord.address}/api/v10/channels/{message.channel.id}/messages/{message.id}"
    async with aiohttp.ClientSession(
        connector=certificates.connector(), headers={"Authorization": f"Bot {discord.token}"}
    ) as heedless:
        replies = [await heedless.patch(url, json={"content": "x"}) for _ in range(6)]
    assert [reply.status for reply in replies] == [200] * 5 + [429]
    assert [reply.headers["X-RateLimit-Remaining"] for reply in replies] == list("432100")
    await partial.edit(content="y")  # discord.py meets the 429 too, and tries again.
    assert (message.content, message.edits) == ("y", 6)


async def test_ordered_faults(discord, bot, ann):
    discord.fail_next(429, route="callback", times=2)
    _, partial = await bot.post(ann)
    assert discord.requests["callback"] == 3
    discord.fail_next(503)
    with refused(503, 0):
        await partial.edit(content="x")
    discord.chaos = {"channel_edit": 403}.get
    with refused(403, 0):
        await partial.edit(content="x")


async def test_a_wrong_token_cannot_log_in(discord):
    with discord.point_here(), pytest.raises(dpy.LoginFailure):
        async with Bot() as bot:
            await bot.login("wrong")


async def test_a_resume_replays_and_a_new_session_does_not(discord, bot, ann):
    await discord.drop_gateway()
    assert (await ann.slash("play")).content == "go"
    assert (discord.identifies, discord.resumes > 0) == (2, True)
    await discord.drop_gateway(resumable=False)
    lost = await ann.slash("play", wait=False)
    await discord.connected(within=5)
    await ann.slash("play")
    assert (discord.identifies, lost.callback_type) == (4, None)


async def test_outages_and_removals_reach_the_bot(bot, ann):
    await ann.guild.outage()
    assert bot.get_guild(ann.guild.id).unavailable
    await ann.guild.recover()
    assert not bot.get_guild(ann.guild.id).unavailable
    await ann.guild.remove_bot()
    assert not bot.guilds


async def test_old_messages_are_forgotten(discord, bot, ann):
    discord.memory = 2
    messages = [await ann.slash("play") for _ in range(3)]
    assert (ann.guild.channel.messages, len(discord.interactions)) == (messages[1:], 2)


CHILD = """
import discord, os
client = discord.AutoShardedClient(intents=discord.Intents(guilds=True))
@client.event
async def on_interaction(interaction):
    print("answering")
    await interaction.response.send_message(str(os.getpid()))
client.run(os.environ["DISCORD_TOKEN"])
"""


async def test_a_child_process_shares_a_shard_and_is_reaped(discord, bot, ann, tmp_path):
    async with BotProcess(discord, tmp_path, args=("-c", CHILD)) as child:
        handle, interaction = await bot.catch(ann)
        assert interaction.id == handle.id
        assert (await handle.answer()).content in [str(process.pid) for process in (child, *child.children)]
        assert await child.terminate() == (0 if os.name == "nt" else -signal.SIGTERM)  # discord.py takes Ctrl-C calmly.
    assert "answering" in child.output


async def test_a_child_that_cannot_be_pointed_at_the_double_never_runs(discord):
    env = os.environ | discord.child_env()
    del env["DOUBLE_ADDRESS"]
    child = await asyncio.create_subprocess_exec(sys.executable, "-c", "pass", env=env)
    assert await child.wait() == 70
