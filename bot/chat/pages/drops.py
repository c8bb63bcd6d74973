"""This module builds the pages of a drop: chips that an admin posts for each member to take once."""

from bot.casino.admin.drops import DropPrompt
from bot.casino.settings import Settings
from bot.chat import controls
from bot.chat.pages.page import EVEN, WIN, Button, Page, Style, confirmation
from bot.chat.pages.tournaments import local_time
from bot.model import Drop
from bot.text.formats import channel, role, when
from bot.text.game import chips
from bot.text.messages import _, lines


def drop_page(drop: Drop) -> Page:
    """Show the drop to the channel, with the button that takes it."""
    takers = _("Everyone can take it once.")
    if drop.role_id:
        takers = _("Everyone with the role {role} can take it once.", role=role(drop.role_id))
    take = Button(_("Take {chips}", chips=chips(drop.amount)), controls.TAKE_DROP.id(drop.id), Style.GREEN)
    text = lines(takers, _("Ends {when}.", when=when(drop.ends_at)))
    return Page(text, _("A drop of {chips}", chips=chips(drop.amount)), [take], colour=WIN)


def drop_prompt_page(prompt: DropPrompt, channel_id: int, settings: Settings) -> Page:
    """Ask an admin to confirm a drop, with its end as it was understood, and a warning if it is large."""
    title, warning = _("A drop of {chips}", chips=chips(prompt.amount)), None
    if prompt.in_circulation is not None:
        title = _("Drop that many?")
        warning = _(
            "**Each** member who takes it gets **{chips}**. The whole server has {total} now.",
            chips=chips(prompt.amount),
            total=chips(prompt.in_circulation),
        )
    end = local_time(_("End"), prompt.ends_at, settings)
    text = lines(warning, end, _("It goes to {channel}.", channel=channel(channel_id)))
    return Page(text, title, confirmation(_("Post it"), controls.CONFIRM_DROP, prompt.confirmation_id))


def posted_page(drop: Drop) -> Page:
    """Tell the admin where the drop is posted."""
    return Page(
        _(
            "The drop has begun in {channel}. /casino undo ends it and takes its chips back.",
            channel=channel(drop.channel_id),
        )
    )


def ended_page() -> Page:
    """Replace a drop's message once the drop is over."""
    return Page(_("This drop has ended."), colour=EVEN)


def taken_page(amount: int, held: int) -> Page:
    """Tell a member what they took, and what they now hold."""
    return Page(_("You get **{chips}**, and have {total}.", chips=chips(amount), total=held))
