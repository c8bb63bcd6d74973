"""This module writes all that is stored of a member as JSON."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from datetime import date

from bot.casino.achievements import Achievement
from bot.casino.economy.exports import account_name, timestamp
from bot.model import OWN_CASINO_ID, AdminAction, Entrant, LogEntry
from bot.store import (
    boards,
    challenges,
    confirmations,
    contests,
    daily_totals,
    given_roles,
    ids,
    imports,
    ledger,
    log,
    members,
    rounds,
    shoes,
    shop,
    stats,
    tables,
)
from bot.store.rounds import StoredRound
from bot.store.transaction import Tx
from engine.receipt import round_json
from engine.record import Json

_ACTION_PHRASES = {  # The field `deed` is promised in this form, in every language.
    AdminAction.GRANT: "granted {amount:,} chips to",
    AdminAction.TAKE: "took {amount:,} chips from",
    AdminAction.SET: "set to {amount:,} (from {before:,}) the chips of",
    AdminAction.DROP: "dropped {amount:,} chips for each member",
    AdminAction.SELL: "put the role {value} on sale for {amount:,} chips",
    AdminAction.STOP_SELLING: "took the role {value} off sale",
    AdminAction.REFUND: "refunded {amount:,} chips to",
    AdminAction.UNDO: "undid an entry ({value})",
    AdminAction.BAR: "barred",
    AdminAction.UNBAR: "lifted the bar on",
    AdminAction.BAR_ENDED: "the bar ran out on",
    AdminAction.HIDE: "hid from the boards",
    AdminAction.UNHIDE: "put back on the boards",
    AdminAction.SEASON: "started a new season",
    AdminAction.IMPORT: "imported {amount:,} balances",
    AdminAction.TOURNAMENT: "started a tournament with a prize of {amount:,}",
    AdminAction.CHANGE_TOURNAMENT: "changed a tournament",
    AdminAction.CALL_OFF: "called off a tournament",
    AdminAction.SETTING: "changed {setting} to {value}",
}
_PUBLISHED_NAMES = {  # Promised fields whose columns have other names.
    "last_deletion_at": "deleted_at",
    "tombstone_since": "erased_at",
    "stats_deleted_week": "wiped_week",
    "mistakes_in_play": "slips",
    "seed_part": "word",
}


def member_json(tx: Tx, user_id: int) -> Iterator[str]:
    """Yield the member's data in small pieces of text, since all of it can outgrow memory."""
    yield json.dumps(_summary(tx, user_id), ensure_ascii=False, indent=1).removesuffix("\n}")
    yield from _long_list("ledger", _entries(tx, user_id))
    yield from _long_list("rounds", (_round_json(stored, user_id) for stored in rounds.of_member(tx, user_id)))
    yield from _long_list("contests", (_contest_json(tx, entry) for entry in contests.entries_of_member(tx, user_id)))
    yield "\n}\n"


def is_known(tx: Tx, user_id: int) -> bool:
    """Return whether anything is stored of a member, even if only an imported wallet or a duel they were offered."""
    lists = [value for value in _summary(tx, user_id).values() if isinstance(value, list)]
    has_entry = bool(contests.entries_of_member(tx, user_id, limit=1))
    return members.exists(tx, user_id) or ledger.balance(tx, user_id) is not None or has_entry or any(lists)


def _published(row: Json) -> Json:
    return {_PUBLISHED_NAMES.get(name, name): value for name, value in row.items()}


def _long_list(name: str, items: Iterator[Json]) -> Iterator[str]:
    yield f',\n "{name}": ['
    for index, item in enumerate(items):
        yield f"{',' if index else ''}\n  {json.dumps(item, ensure_ascii=False)}"
    yield "\n ]"


def _summary(tx: Tx, user_id: int) -> Json:
    member = members.load(tx, user_id)
    named = {"last_round_id": member.last_round_id, "shoe_id": member.shoe_id, "next_shoe_id": member.next_shoe_id}
    numbers = {name: row_id and ids.number(row_id) for name, row_id in named.items()}
    return {
        "server": None if tx.casino_id == OWN_CASINO_ID else str(tx.casino_id),
        "member": _published(asdict(member))
        | numbers
        | {"id": str(user_id), "last_offer_id": str(member.last_offer_id)},
        "achievements": [each.name for each in Achievement(member.achievements)],
        "chips": ledger.balance(tx, user_id),
        "next_player_seed": _next_player_seed(tx, user_id),
        "totals": _totals(tx, user_id, stats.ALL_TIME),
        "weeks": [
            {"monday": str(date.fromordinal(week)), **_totals(tx, user_id, week)} for week in stats.weeks(tx, user_id)
        ],
        "days": [
            each._asdict() | {"day": str(date.fromordinal(each.day))} for each in daily_totals.of_member(tx, user_id)
        ],
        "habits": [mistake._asdict() for mistake in stats.mistakes(tx, user_id)],
        "challenges": [asdict(attempt) for attempt in challenges.attempts(tx, user_id)],
        "practice": [_published(drill._asdict()) for drill in challenges.drills(tx, user_id)],
        "seasons": [
            {"season": won.season, "place": won.place, "chips": won.chips} for won in boards.seasons_won(tx, user_id)
        ],
        "champion_roles": [str(held.role_id) for held in given_roles.of_member(tx, user_id) if held.is_champion],
        "given_roles": [
            {"role": str(held.role_id), "paid_until": held.paid_until, "is_given": bool(held.is_given)}
            for held in given_roles.of_member(tx, user_id)
        ],
        "purchases": [
            {"at": timestamp(at), "item": str(item), "chips": price, "seconds": seconds, "state": state}
            for _id, _user_id, item, price, seconds, at, state in shop.purchases_of(tx, user_id)
        ],
        "admin_log": [
            {
                "at": timestamp(entry.at),
                "deed": _phrase(entry),
                "reason": entry.reason,
                "by_me": entry.actor_id == user_id,
            }
            for entry in log.about(tx, user_id)
        ],
        "tables_opened": [
            {"channel": str(table.message.channel_id), "bet": table.bet} for table in tables.opened_by(tx, user_id)
        ],
        "waiting_imports": [{"chips": chips, "name": name} for chips, name in imports.of_member(tx, user_id)],
        "waiting_confirmations": [
            {
                "kind": waiting.kind,
                "expires": timestamp(waiting.expires_at),
                "detail": json.dumps(waiting.details) if asker_id == user_id else None,
            }
            for asker_id, waiting in confirmations.about(tx, user_id)
        ],
    }


def _next_player_seed(tx: Tx, user_id: int) -> str | None:
    upcoming = shoes.load(tx, members.load(tx, user_id).next_shoe_id)
    return upcoming.player_seed if upcoming else None


def _totals(tx: Tx, user_id: int, period: int) -> Json:
    return asdict(stats.load(tx, user_id, period)) | {"streak": stats.streak(tx, user_id, period)}


def _phrase(entry: LogEntry) -> str:
    return _ACTION_PHRASES[entry.action].format_map(entry._asdict())


def _entries(tx: Tx, user_id: int) -> Iterator[Json]:
    for _, at, source, target, chips, _ in ledger.transfers(tx, user_id):
        yield {"at": timestamp(at), "from": account_name(source), "to": account_name(target), "chips": chips}


def _contest_json(tx: Tx, entry: Entrant) -> Json:
    contest = contests.load(tx, entry.contest_id)
    assert contest
    assert entry.user_id
    inside = Tx(tx.db, contest.own_casino_id, tx.now)
    mine = {name: value for name, value in _published(asdict(entry)).items() if not name.endswith("id")}
    played = [_round_json(stored, entry.user_id) for stored in rounds.of_member(inside, entry.user_id)]
    return {
        "kind": contest.kind,
        "began": timestamp(contest.starts_at),
        "stake": contest.stake,
        **mine,
        "next_player_seed": _next_player_seed(inside, entry.user_id),
        "rounds": played,
    }


def _round_json(stored: StoredRound, user_id: int) -> Json:
    seat = stored.seat_of(user_id) or 0
    about: Json = {
        "round": stored.number,
        "seat": seat,
        "rules": str(stored.shoe.rules),
        "place": stored.seats[seat].place,
        "earlier_net": stored.seats[seat].earlier_net,
        "marks": [made.flags for made in stored.moves if made.seat == seat],
        "word": stored.seats[seat].seed_part,
        "commitment": stored.shoe.commitment,
        "player_seed": stored.shoe.player_seed,
    }
    if not stored.is_dealt:
        return about | {"bet": stored.seats[seat].bet}
    view = stored.played.view()
    if stored.ended_at is None:
        return about | {"open": str(view)}
    return about | {"at": timestamp(stored.ended_at)} | round_json(view)
