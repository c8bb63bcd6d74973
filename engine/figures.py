"""Give the results of the solver and the lab as plain data, and as tables in a notebook."""

from collections.abc import Mapping
from dataclasses import fields
from html import escape
from typing import Any


class Figures:
    """This is a base for a dataclass of results. A field that takes no part in comparing is detail, and is left out."""

    __slots__ = ()

    def to_dict(self) -> dict[str, Any]:
        """Return the figures in JSON's types, under the names that `--json` gives them."""
        shown = [field.name for field in fields(self) if field.compare]  # type: ignore[arg-type]
        figures = {name.removeprefix("expected_"): plain(getattr(self, name)) for name in shown}
        return {"answer": self.answer} | figures if hasattr(self, "answer") else figures

    def _repr_html_(self) -> str:
        return html_table(self.to_dict())


def plain(value: object) -> Any:
    """Return a result, or a collection of results, in JSON's types."""
    if isinstance(value, Figures):
        return value.to_dict()
    if hasattr(value, "_asdict"):
        return value._asdict()
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    return str(value) if isinstance(value, str) else value


def html_table(value: object) -> str:
    """Return plain data as HTML. Dicts with the same keys become the rows of one table."""
    if isinstance(value, list) and value and isinstance(value[0], dict):
        value = dict(enumerate(value, 1))
    if not isinstance(value, dict) or not value or "low" in value:
        return escape(_text(value))
    rows = list(value.values())
    if all(isinstance(row, dict) and row.keys() == rows[0].keys() for row in rows):
        lines = [_html_row("", list(rows[0]), "th")]
        lines += [_html_row(name, list(row.values()), "td") for name, row in value.items()]
    else:
        lines = [_html_row(name, [item], "td") for name, item in value.items()]
    return f"<table>{''.join(lines)}</table>"


def _html_row(name: object, cells: list[object], tag: str) -> str:
    return f"<tr><th>{escape(str(name))}</th>{''.join(f'<{tag}>{html_table(cell)}</{tag}>' for cell in cells)}</tr>"


def _text(value: object) -> str:
    match value:
        case {"value": middle, "low": low, "high": high}:
            return f"{_text(middle)} ({_text(low)} to {_text(high)})"
        case list() | dict():
            return ", ".join(map(_text, value))
        case float():
            return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
    return "none" if value is None else str(value)
