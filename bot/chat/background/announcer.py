"""This module works through the queue of posts: it sends them, and has roles given and taken."""

import asyncio
import logging
from functools import partial

import discord

from bot.casino.contests.tournaments import Tournament
from bot.casino.economy import given_roles
from bot.casino.news import champion_role, posts
from bot.casino.news.announcements import WeekResult
from bot.casino.news.posts import Post
from bot.casino.runner import CasinoRunner
from bot.casino.settings import DisabledReason
from bot.casino.staff_log import StaffEntries, StaffWarning
from bot.chat import membership
from bot.chat.background.given_roles import sync_roles
from bot.chat.delivery import UNDELIVERED, RenderedMessage, own_language, render, will_pass
from bot.chat.pages.announcements import story_page
from bot.chat.pages.staff_log import staff_page
from bot.chat.pages.tournaments import winners_page
from bot.errors import StoreError
from bot.model import EVERYWHERE
from bot.text.language import language

log = logging.getLogger(__name__)

TURN_SECONDS = 1.0
"""A post or a change of role may keep the next one waiting for this long."""

_MOST_AT_ONCE = 10  # Beside the message updater's edits, within Discord's 50 requests a second.
_MOST_UNDER_WAY = 25  # After a global rate limit, all of these go at once.


class Announcer:
    """The announcer does the waiting jobs one by one. A slow one holds up only its own server."""

    def __init__(self, client: discord.Client, casino: CasinoRunner) -> None:
        self._client, self._casino = client, casino
        self._under_way: dict[int, asyncio.Task[None]] = {}  # By server.

    async def post_waiting(self) -> None:
        """Start the next few jobs that are due."""
        await self._client.wait_until_ready()  # Until then, every channel and role would look lost.
        waiting = await self._casino.run(posts.waiting, EVERYWHERE)
        for guild_id, job_id in [job for job in waiting if job[0] not in self._under_way][:_MOST_AT_ONCE]:
            if guild_id in self._under_way or len(self._under_way) >= _MOST_UNDER_WAY:
                continue
            guild = self._client.get_guild(guild_id)
            if await self._casino.run(posts.take, guild_id, job_id) and not (guild and guild.unavailable):
                task = self._under_way[guild_id] = asyncio.create_task(self._run(guild_id, job_id))
                await asyncio.wait([task], timeout=TURN_SECONDS)

    async def close(self) -> None:
        """Cancel the jobs that are under way. They stay in the database."""
        for task in self._under_way.values():
            task.cancel()
        await asyncio.gather(*self._under_way.values(), return_exceptions=True)

    async def _run(self, guild_id: int, job_id: int) -> None:
        try:
            await _do_job(self._client, self._casino, guild_id, job_id)
        except StoreError as error:
            log.error("%s", error)
        except Exception:
            log.exception("A post, role or check of server %d failed.", guild_id)
        finally:
            self._under_way.pop(guild_id, None)


async def _do_job(client: discord.Client, casino: CasinoRunner, guild_id: int, job_id: int) -> None:
    try:
        if holder := await casino.run(given_roles.holder_of_job, guild_id, job_id):
            await sync_roles(client, casino, guild_id, job_id, [holder])
        elif (post := await _read_post(client, casino, guild_id, job_id)) and post.moves_role:
            assert isinstance(post.story, WeekResult)
            holders = await casino.run(champion_role.hand_over, guild_id, post.story.podium.winner_ids)
            await sync_roles(client, casino, guild_id, job_id, holders)
        elif post and (loss := await _send(client, casino, guild_id, job_id, post)):
            log.info("A post of server %d was refused (%s).", guild_id, loss)
            if post.setting:
                await casino.run(posts.lose_channel, guild_id, post, loss)
            if post.setting and isinstance(post.story, Tournament):  # Read again, it goes to its own channel.
                await casino.run(posts.retry_later, guild_id, job_id, 0)
                return
    except UNDELIVERED as error:
        log.warning("A post, role or check of server %d will be tried again (%r).", guild_id, error)
        await casino.run(posts.retry_later, guild_id, job_id)
    else:
        await casino.run(posts.done, guild_id, job_id)


async def _read_post(client: discord.Client, casino: CasinoRunner, guild_id: int, job_id: int) -> Post | None:
    """Return a job's post, once those who have left the server are out of it."""
    await membership.check_top(client, casino, guild_id, partial(casino.run, posts.contenders, guild_id, job_id))
    return await casino.run(posts.read, guild_id, job_id)


async def _send(
    client: discord.Client, casino: CasinoRunner, guild_id: int, job_id: int, post: Post
) -> DisabledReason | None:
    """Send a post or edit the one that it replaces, and return the reason if its channel can no longer be used."""
    guild, story = client.get_guild(guild_id), post.story
    spoken = language(post.settings.language_for_all(own_language(guild) or post.opened_in))
    if isinstance(story, StaffEntries | StaffWarning):
        page = staff_page(story, post.settings.time_zone)
    else:
        page = story_page(story)
    rendered, channel_id = await render(page, spoken, guild_id), post.channel_id
    is_edited = False
    if post.replaces and isinstance(story, Tournament):
        is_edited = await _edit(client, rendered, *post.replaces)
        post_channel_id, post_id = post.replaces
        await casino.run(
            posts.note_tournament_post, guild_id, story.contest.id, post_channel_id, post_id if is_edited else None
        )
        if is_edited:  # An edit notifies nobody, and may be far up the channel, so the winners get a line of their own.
            if not (winners := winners_page(story)):
                return None
            rendered, channel_id = await render(winners, spoken, guild_id), post_channel_id
    if post.only_edits:
        return None
    if post.setting and not is_edited and not (guild and guild.get_channel(channel_id)):
        return DisabledReason.CHANNEL if guild else DisabledReason.POSTING  # It could be another server's.
    if not await casino.run(posts.is_wanted, guild_id, job_id):
        return None
    send = partial(client.get_partial_messageable(channel_id).send, nonce=post.nonce)
    try:
        message = await rendered.deliver(send, is_edit=False)
    except discord.HTTPException as error:
        if will_pass(error):
            raise
        if error.status in (403, 404) and channel_id == post.channel_id:
            return DisabledReason.CHANNEL if error.status == 404 else DisabledReason.POSTING
        log.warning("Discord would not take a post of server %d (%d).", guild_id, error.code)
    else:
        if isinstance(story, Tournament) and not is_edited:
            await casino.run(posts.note_tournament_post, guild_id, story.contest.id, channel_id, message.id)
    return None


async def _edit(client: discord.Client, rendered: RenderedMessage, channel_id: int, message_id: int) -> bool:
    """Edit a post, and return False if it is gone or out of the bot's reach."""
    message = client.get_partial_messageable(channel_id).get_partial_message(message_id)
    try:
        await rendered.deliver(message.edit, is_edit=True)
    except discord.HTTPException as error:
        if will_pass(error):
            raise
        return False
    return True
