"""A member's own data: all of it to take away, and its deletion. docs/privacy.md states what is kept."""

import json
from dataclasses import asdict
from pathlib import Path

from bot.casino import confirmations, days, deadlines
from bot.casino.books import account_name, timestamp
from bot.casino.house import Request, Visit, reading
from bot.store import boards, ledger, log, members, proposals, rounds, shoes, tables, tallies
from bot.store.members import Member
from bot.store.rounds import StoredRound
from engine import replay
from engine.receipt import round_json
from engine.record import Json

KEPT_SECONDS = days.YEAR
"""How long the little that outlasts a deletion does."""


def download(path: Path, who: Request) -> str:
    """As JSON. It blocks its thread."""
    with reading(path, who.guild_id) as tx:
        member = members.load(tx, who.user_id)
        upcoming = shoes.load(tx, member.next_shoe_id)
        data = {
            "server": str(who.guild_id),
            "member": asdict(member) | {"id": str(member.id)},
            "chips": ledger.balance(tx, member.id),
            "next_player_seed": upcoming.player_seed if upcoming else None,
            "totals": asdict(tallies.load(tx, member.id)),
            "habits": [habit._asdict() for habit in tallies.habits(tx, member.id)],
            "seasons": [
                {"season": won.season, "place": won.place, "chips": won.chips}
                for won in boards.winners(tx)
                if won.user_id == member.id
            ],
            "admin_log": [
                {
                    "at": timestamp(entry.at),
                    "deed": entry.deed,
                    "reason": entry.reason,
                    "by_me": entry.actor_id == member.id,
                }
                for entry in log.about(tx, member.id)
            ],
            "ledger": [
                {"at": timestamp(at), "from": account_name(source), "to": account_name(target), "chips": chips}
                for _, at, source, target, chips, _ in ledger.transfers(tx, member.id)
            ],
            "rounds": [_round_json(stored, member.id) for stored in rounds.of_member(tx, member.id)],
        }
    return json.dumps(data, ensure_ascii=False, indent=1)


def propose_deletion(visit: Visit, who: Request) -> int:
    return confirmations.propose(visit, who, "deletion")


def delete(visit: Visit, who: Request, proposal_id: int) -> None:
    confirmations.take(visit, who, proposal_id)
    if stored := rounds.open_round(visit, who.user_id):
        deadlines.clear(visit, stored, who.user_id)
    old = members.load(visit, who.user_id)
    shoes.delete(visit, old.next_shoe_id)
    ledger.erase_wallet(visit, old.id)
    for records in (rounds, tables, tallies, boards, log, proposals):
        records.erase_member(visit, old.id)
    # Just enough that deleting is no way around a limit, or to more starting chips or a second bonus.
    kept = Member(
        old.id,
        may_retire_at=old.may_retire_at,
        daily_at=old.daily_at,
        daily_due=old.daily_due,
        day_ends=old.day_ends,
        rounds_today=old.rounds_today,
        gifts_today=old.gifts_today,
        break_until=old.break_until,
        is_barred=old.is_barred,
        erased_at=visit.now,
    )
    members.save(visit, kept)


def _round_json(stored: StoredRound, user_id: int) -> Json:
    seat = stored.seat_of(user_id) or 0
    about: Json = {"round": stored.id, "seat": seat, "rules": str(stored.shoe.rules), "word": stored.seats[seat].word}
    about |= {"commitment": stored.shoe.commitment, "player_seed": stored.shoe.player_seed}
    if not stored.is_dealt:
        return about | {"bet": stored.seats[seat].bet}
    view = replay(stored.record()).view()
    return about | (
        {"open": str(view)} if stored.ended_at is None else {"at": timestamp(stored.ended_at)} | round_json(view)
    )
