"""The list of commands."""

from collections.abc import Iterable, Mapping

from bot.chat.pages.page import Field, Page
from bot.text.messages import Text, _, layout, lines


def help_page(sections: Iterable[tuple[Text, Mapping[str, Text]]], admin_commands: Iterable[str]) -> Page:
    """A section is its title, and each command's description by its name."""
    page = Page(
        _("Start with **/bet 100**, then press the buttons. Chips are for play, and buy nothing."), _("Blackjack")
    )
    for title, commands in sections:
        page.fields.append(Field(title, lines(*(layout("**/{}** {}", *command) for command in commands.items()))))
    page.fields.append(Field(_("Admins"), layout("**/casino** {}", ", ".join(admin_commands))))
    return page
