"""What a server's admins can do. Discord decides who they are, and each deed is logged."""

import json
from dataclasses import dataclass
from typing import NamedTuple

from bot.casino import confirmations, deadlines, limits, wallets
from bot.casino.amounts import read_chips
from bot.casino.house import Request, Visit, only_reads
from bot.casino.refusals import Refusal
from bot.casino.settings import Settings, read_changes
from bot.casino.wallets import Wallet
from bot.store import boards, guilds, ledger, log, members
from bot.store.boards import Winner
from bot.store.ledger import Book
from bot.store.log import HOST, Entry

__all__ = ["HOST", "Book", "Entry"]

LONGEST_REASON = 200
LOG_PAGE = 8


class RulesOffer(NamedTuple):
    proposal_id: int
    settings: Settings
    """As they would be."""


@dataclass(frozen=True, slots=True)
class Economy:
    wallets: int
    books: dict[Book, int]
    winners: list[Winner]


@only_reads
def settings(visit: Visit, who: Request) -> Settings:
    return visit.settings


def change_setting(visit: Visit, who: Request, name: str, text: str) -> Settings:
    changes, after = _with_change(visit, name, text)
    guilds.save_settings(visit, changes)
    log.add(visit, who.user_id, f"changed {name} to {after.text(name)}")
    visit.settings = after
    deadlines.refresh_shoes(visit)
    return after


def propose_rules(visit: Visit, who: Request, text: str) -> RulesOffer:
    _, after = _with_change(visit, "rules", text)
    return RulesOffer(confirmations.propose(visit, who, "rules", text), after)


def apply_rules(visit: Visit, who: Request, proposal_id: int) -> Settings:
    return change_setting(visit, who, "rules", confirmations.take(visit, who, "rules", proposal_id))


def adjust(visit: Visit, who: Request, deed: str, user_id: int, name: str, amount: str, reason: str) -> Wallet:
    """`grant`, `take` or `set` chips. A stake on the table is left to its hand."""
    member, chips = wallets.enter(visit, user_id, name)
    asked = chips if deed == "take" and amount.strip().lower() == "all" else read_chips(amount)
    gain, told = {
        "grant": (asked, f"granted {asked:,} chips to"),
        "take": (-asked, f"took {asked:,} chips from"),
        "set": (asked - chips, f"set to {asked:,} (from {chips:,}) the chips of"),
    }[deed]
    if not asked and deed != "set":
        raise Refusal(f"That would {deed} no chips. Choose 1 or more.")
    if chips + gain < 0:
        raise Refusal(f"That member has {chips:,} chips, not counting any on the table. Take that many or fewer.")
    if gain > 0:
        limits.check_ceiling(chips + gain)
    ledger.transfer(visit, gain, Book.ADMIN, user_id)
    members.save(visit, member)
    log.add(visit, who.user_id, told, user_id, _tidy(reason))
    return wallets.look(visit, who, user_id)


def set_barred(visit: Visit, who: Request, user_id: int, is_barred: bool, reason: str) -> None:
    member = members.load(visit, user_id)
    if member.is_barred == is_barred:
        raise Refusal("That member is barred already." if is_barred else "That member is not barred.")
    member.is_barred = is_barred
    members.save(visit, member)
    log.add(visit, who.user_id, "barred" if is_barred else "lifted the bar on", user_id, _tidy(reason))


@only_reads
def read_log(visit: Visit, who: Request, page: int) -> tuple[list[Entry], bool]:
    """A page of entries, newest first, and whether there are more."""
    entries = log.latest(visit, LOG_PAGE + 1, page * LOG_PAGE)
    return entries[:LOG_PAGE], len(entries) > LOG_PAGE


@only_reads
def economy(visit: Visit, who: Request) -> Economy:
    return Economy(ledger.count_wallets(visit), ledger.books(visit), boards.winners(visit))


def _with_change(visit: Visit, name: str, text: str) -> tuple[str, Settings]:
    """The server's stored changes with one more, and the settings that they give."""
    changes = read_changes(visit.guild.changed_settings if visit.guild else "{}")
    if text.strip().lower() == "default":
        changes.pop(name, None)
    else:
        changed = visit.settings.changed(name, text)
        changes[name] = changed.rules.full_text if name == "rules" else changed.text(name)
    stored = json.dumps(changes)
    after = visit.defaults.overridden(stored)
    if name in ("min_bet", "max_bet") and after.min_bet > after.max_bet:
        raise Refusal(f"min_bet ({after.min_bet:,}) would be over max_bet ({after.max_bet:,}). Change the other first.")
    return stored, after


def _tidy(reason: str) -> str:
    if len(reason) > LONGEST_REASON:
        raise Refusal(f"A reason is at most {LONGEST_REASON} characters. Shorten it.")
    return " ".join(reason.split())
