"""What a player or an admin can do. Each use case is one function and one transaction; none knows of Discord."""

from bot.casino.house import Casino, Request, Visit
from bot.casino.refusals import Refusal
from bot.casino.settings import Settings
from bot.casino.snapshot import reading
from bot.store.database import AlreadyClaimed, Superseded
from bot.store.errors import StoreError

__all__ = ["AlreadyClaimed", "Casino", "Refusal", "Request", "Settings", "StoreError", "Superseded", "Visit", "reading"]
