"""Numbers that need more than their digits grouped. A plain `int` is a `Text` already."""

from dataclasses import dataclass

from bot.text.language import Language, Say
from bot.text.messages import Text, layout, pgettext


@dataclass(frozen=True, slots=True)
class _Number:
    value: float
    pattern: str

    def said(self, language: Language, say: Say) -> str:
        return language.number(self.value, self.pattern)


def signed(net: int, *, is_brief: bool = False) -> Text:
    size = brief(abs(net)) if is_brief else abs(net)
    return layout("+{}" if net > 0 else "−{}", size) if net else 0


def brief(chips: int) -> Text:
    """`1.23M`, where room is short. It is cut, never rounded up."""
    if chips < 100_000:
        return chips
    unit = min(10 ** ((len(str(chips)) - 1) // 3 * 3), 10**12)
    shown = 10 ** max(0, 3 - len(str(chips // unit)))
    number = _Number(chips * shown // unit / shown, "0.##")
    return {
        10**3: pgettext("thousands, in a picture", "{number}K", number=number),
        10**6: pgettext("millions, in a picture", "{number}M", number=number),
        10**9: pgettext("billions, in a picture", "{number}B", number=number),
        10**12: pgettext("trillions, in a picture", "{number}T", number=number),
    }[unit]


def percent(share: float, decimals: int = 1) -> Text:
    return pgettext(
        "a percentage", "{number}%", number=_Number(round(100 * share, decimals), f"0.{'0' * decimals}".rstrip("."))
    )


def average(chips: float) -> Text:
    """Chips that are a mean, and so need not be whole."""
    return _Number(round(chips, 2), "+#,##0.00;-#,##0.00") if round(chips, 2) else 0
