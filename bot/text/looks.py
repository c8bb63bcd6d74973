"""This module names the felts and the card backs."""

from bot.model import FELTS, Look
from bot.text.messages import Message, _, pgettext

NAMES = {
    Look.GREEN: pgettext("a felt", "Classic green"),
    Look.LAGOON: pgettext("a felt", "Lagoon"),
    Look.BURGUNDY: pgettext("a felt", "Burgundy"),
    Look.FOREST: pgettext("a felt", "Forest"),
    Look.MIDNIGHT: pgettext("a felt", "Midnight"),
    Look.ROYAL: pgettext("a felt", "Royal"),
    Look.ONYX: pgettext("a felt", "Onyx"),
    Look.BLUE: pgettext("a card back", "Classic blue"),
    Look.RUBY: pgettext("a card back", "Ruby"),
    Look.TIDE: pgettext("a card back", "Tide"),
    Look.HARLEQUIN: pgettext("a card back", "Harlequin"),
    Look.LOTUS: pgettext("a card back", "Lotus"),
    Look.MOON: pgettext("a card back", "Moon"),
    Look.SUN: pgettext("a card back", "Sun"),
}


def full_name(look: Look) -> Message:
    """Return a look's name together with what it is, such as "Felt: Onyx"."""
    return _("Felt: {name}", name=NAMES[look]) if look in FELTS else _("Card back: {name}", name=NAMES[look])
