"""Members, channels and moments, as Discord's apps show them."""

from bot.text.messages import Text, _, raw


def member_name(user_id: int | None, name: str = "") -> Text:
    if user_id is None:
        return _("A former member")
    return name if any(map(str.isprintable, name)) else raw(f"<@{user_id}>")


def channel(channel_id: int) -> Text:
    return raw(f"<#{channel_id}>")


def role(role_id: int) -> Text:
    return raw(f"<@&{role_id}>")


def countdown(moment: int) -> Text:
    """Such as "in 3 hours", in the reader's own language."""
    return raw(f"<t:{moment}:R>")


def when(moment: int) -> Text:
    return _("{countdown}, on {date}", countdown=countdown(moment), date=raw(f"<t:{moment}:f>"))
