"""The list of commands."""

from collections.abc import Iterable, Mapping

from bot.chat.pages.page import Field, Page
from bot.text.messages import Text, _, layout, lines


def help_page(sections: Iterable[tuple[Text, Mapping[str, Text]]], admin_commands: Iterable[str]) -> Page:
    """A section is its title, and each command's description by its name."""
    page = Page(
        _("Start with **/blackjack** or **/bet 100**, then press the buttons. Chips are for play, and buy nothing."),
        _("Blackjack"),
    )
    page.content = _(
        "To play, type /blackjack. Hands are embeds: if you see none, turn on Show Embeds in Discord's chat settings."
    )
    for title, commands in sections:
        page.fields.append(Field(title, lines(*(layout("**/{}** {}", *command) for command in commands.items()))))
    page.fields.append(Field(_("Admins"), layout("**/casino** {}", ", ".join(admin_commands))))
    return page
