"""Posting what the casino has to tell a channel."""

import logging
from functools import partial

import discord

from bot.casino.contests import posts
from bot.casino.context import EVERYWHERE
from bot.casino.runner import Casino
from bot.chat.delivery import pack
from bot.chat.pages.tournament import public_page
from bot.text.language import Language

log = logging.getLogger(__name__)

_MOST_AT_ONCE = 10  # Beside the croupier's edits, within Discord's 50 requests a second.


async def post_waiting(client: discord.Client, casino: Casino, language: Language) -> None:
    for guild_id, job_id in (await casino.run(posts.waiting, EVERYWHERE))[:_MOST_AT_ONCE]:
        if post := await casino.run(posts.take, guild_id, job_id):
            channel = client.get_partial_messageable(post.tournament.contest.channel_id)
            parcel = await pack(public_page(post.tournament), language, with_picture=False)
            try:
                await parcel.deliver(partial(channel.send, nonce=post.nonce), is_edit=False)
            except discord.HTTPException as error:
                if error.status >= 500 or error.status == 429:  # It will pass, and the job comes due again.
                    continue
                log.info(
                    "A tournament of server %d could not be posted (%d). /tournament shows it.", guild_id, error.code
                )
            await casino.run(posts.done, guild_id, job_id)
