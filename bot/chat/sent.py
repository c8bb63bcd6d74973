"""A message that an interaction made or edited, and what its token can still do to it."""

import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

import discord

from bot.chat.delivery import UNDELIVERED

_TOKEN_SECONDS = 14 * 60


@dataclass(slots=True)
class Sent:
    interaction: discord.Interaction
    id: int
    is_private: bool
    is_follow_up: bool = False
    _token_ends: float = field(default_factory=lambda: time.monotonic() + _TOKEN_SECONDS)

    @property
    def has_token(self) -> bool:
        """A token holds whatever the bot may do in the channel, and is outside the rate limits."""
        return time.monotonic() < self._token_ends

    @property
    def edit(self) -> Callable[..., Awaitable[object]]:
        if self.is_follow_up:
            return partial(self.interaction.followup.edit_message, self.id)
        return self.interaction.edit_original_response

    async def delete(self) -> None:
        """As far as Discord allows: once the token has ended, only a public one, in a channel that the bot can see."""
        interaction = self.interaction
        with suppress(*UNDELIVERED):
            if self.has_token and self.is_follow_up:
                await interaction.followup.delete_message(self.id)
            elif self.has_token:
                await interaction.delete_original_response()
            elif not self.is_private and interaction.channel_id and interaction.app_permissions.view_channel:
                await (
                    interaction.client.get_partial_messageable(interaction.channel_id)
                    .get_partial_message(self.id)
                    .delete()
                )
