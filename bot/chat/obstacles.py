"""Why a message goes without its picture. Members just get text, so the log tells the host."""

import logging
from enum import StrEnum
from functools import cache

from bot.casino.settings import Settings

log = logging.getLogger(__name__)


class Obstacle(StrEnum):
    SETTING = "its admins turned them off. /casino settings turns `pictures` on."
    REFUSAL = "Discord refused one. An admin can allow the bot Attach Files in that channel."
    CROWD = "the bot is very busy. They come back by themselves."


def obstacle_to_pictures(settings: Settings, *, is_crowded: bool = False) -> Obstacle | None:
    """Return what is known beforehand to rule a picture out. Only trying tells whether Discord will take one."""
    if not settings.pictures:
        return Obstacle.SETTING
    return Obstacle.CROWD if is_crowded else None


@cache
def log_once(guild_id: int, obstacle: Obstacle) -> None:
    log.info("Server %d gets text in place of pictures: %s", guild_id, obstacle)
