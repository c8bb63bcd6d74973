"""This module runs duels: first what members do, and then the steps from one state to the next.

A duel is shown in a live message, which holds its deadline. It goes:
offered → (both bet in secret → one round against one dealer) × 7 → over
"""

from dataclasses import dataclass, replace

from bot.casino import achievements, contest_casino
from bot.casino.achievements import Achievement
from bot.casino.amounts import read_amount
from bot.casino.contests import escrow
from bot.casino.context import Context, Request, only_reads
from bot.casino.economy import limits, wallets
from bot.casino.play import dealing, fairness, hands, tables
from bot.casino.play.views import MovedOn, RoundView, Turn
from bot.casino.refusals import Refusal
from bot.model import Contest, ContestKind, ContestState, Entrant
from bot.store import contests, ledger, live_messages, rounds, shoes
from bot.store.live_messages import LiveMessage
from bot.store.members import Member
from bot.store.rounds import StoredRound, TableSeat
from bot.text.game import chips
from bot.text.messages import Message, _
from engine import Move

HANDS, STACK, MIN_BET, MAX_BET = 7, 1000, 10, 500
OFFER_SECONDS = 120
BET_SECONDS = 30
MOVE_SECONDS = 45
MOST_MISSED = 3
"""A player forfeits once the clock has made this many bets for them in a row."""


@dataclass(frozen=True, slots=True)
class Duellist:
    """A duellist is one player of a duel, as both players may see them."""

    user_id: int | None
    name: str
    stack: int
    has_bet: bool
    """The amount stays secret until the deal."""
    is_out: bool
    place: int | None


@dataclass(frozen=True, slots=True)
class Duel:
    """This is a duel as a front end may see it."""

    id: int
    """This is the id of its live message."""
    casino_id: int
    version: int
    deadline: int
    contest: Contest
    players: tuple[Duellist, ...]
    """The challenger comes first, and is alone while the offer is open to anyone."""
    played: int
    round_view: RoundView | None
    """This is the round in play, or else the one before."""
    commitment: str | None
    """This is the hash of a new shuffle, while bets are taken on its first hand."""
    record: tuple[int, int, int] | None
    """Once it is over, this counts the duels that each has won against the other, and their ties."""


class StakeTooHigh(Refusal):
    """This refuses a stake that one of the two cannot play for, and names the largest that both can."""

    def __init__(self, message: Message, most: int) -> None:
        super().__init__(message)
        self.most = most


def challenge(ctx: Context, who: Request, user_id: int | None, name: str, stake_text: str | None) -> Duel:
    """Offer a duel to a member or, with none, to whoever accepts first. No stake is taken until it is accepted."""
    if current := _current(ctx, who.user_id):
        why = _("You are in a duel already, so no new one began.")
        raise MovedOn(describe(ctx, current, live_messages.of_contest(ctx, current.id)), why)
    escrow.check_allowed(ctx)
    limits.check_channel(ctx, who)
    if user_id == who.user_id:
        raise Refusal(_("You cannot duel yourself. Pick another member."))
    _check_fit(ctx, who.user_id, who.name, 0)
    if user_id and not ctx.has_strangers:  # There any id can be named, so only its member is told, when they accept.
        _check_can_be_challenged(ctx, user_id)
        name = name or ctx.members.get(user_id).name
    stake = _read_stake(ctx, who, user_id, stake_text)
    tables.check_channel_has_room(ctx, who.channels[0])
    contest = Contest(
        casino_id=ctx.casino_id,
        kind=ContestKind.DUEL,
        state=ContestState.OFFERED,
        rules=ctx.settings.rules.full_text,
        hands=HANDS,
        stack=STACK,
        min_bet=MIN_BET,
        max_bet=MAX_BET,
        stake=stake,
        most_gained=stake,
        channel_id=who.channels[0],
        language=who.shared_language,
        starts_at=ctx.now,
    )
    contests.add(ctx, contest)
    contests.add_entry(ctx, contest, who.user_id, who.name)
    if user_id:
        contests.add_entry(ctx, contest, user_id, name)
    message = live_messages.add(ctx, who.guild_id, who.channels[0], contest.id)
    return wait(ctx, contest, message, OFFER_SECONDS)


def rematch(ctx: Context, who: Request, contest_id: int, most: int | None = None, *, asks_first: bool = False) -> Duel:
    """Offer the other player of a past duel a new one, for the same stake or the largest that both may play for.

    With `asks_first`, a stake of most of the member's chips is refused with `LargeBet`. `most` is what they confirm.
    """
    contest = contest_casino.find_contest(ctx, contest_id)
    _own_entry(ctx, who, contest)
    other = next((entry for entry in contests.entries(ctx, contest) if entry.user_id != who.user_id), None)
    if other is None or other.user_id is None:
        raise Refusal(_("That member has deleted their data. Challenge someone with /duel."))
    stake = contest.stake and _stake_for_all(ctx, [who.user_id, other.user_id], most or contest.stake)
    offered = challenge(ctx, who, other.user_id, other.name, str(stake))
    if asks_first:  # It comes last, so that nobody confirms an offer that is then refused.
        escrow.check_not_large(ctx, who.user_id, stake)
    return offered


def accept(ctx: Context, who: Request, contest_id: int, *, asks_first: bool = False) -> Duel:
    """Accept a duel, and take both stakes. They are taken only now, so that an offer which lapses costs nothing.

    With `asks_first`, a stake of most of the member's chips is refused with `LargeBet`.
    """
    contest = contest_casino.find_contest(ctx, contest_id)
    challenger, *invited = contests.entries(ctx, contest)
    if not invited and who.user_id != challenger.user_id:
        contests.add_entry(ctx, contest, who.user_id, who.name)  # Any refusal below takes this back.
        if contest.state is not ContestState.OFFERED:
            raise Refusal(_("That offer has lapsed. Make your own with /duel."))
    contest, message, mine = _in_state(ctx, who, contest_id, ContestState.OFFERED)
    assert challenger.user_id
    if who.user_id == challenger.user_id:
        raise Refusal(_("You cannot accept your own challenge. Wait for your opponent."))
    contests.save_entry(ctx, replace(mine, name=who.name))
    escrow.check_allowed(ctx)
    limits.check_channel(ctx, who)
    if _current(ctx, who.user_id):
        raise Refusal(_("You have another duel under way or on offer. End that one first."))
    members = [_check_fit(ctx, who.user_id, who.name, contest.stake)]
    try:
        members.append(_check_fit(ctx, challenger.user_id, challenger.name, contest.stake))
    except Refusal:
        raise Refusal(_("Your challenger can no longer play for this stake. Decline, or wait.")) from None
    if asks_first:
        escrow.check_not_large(ctx, who.user_id, contest.stake)
    inside = contest_casino.enter(ctx, contest)
    contest_casino.create(ctx, contest)
    for member in members:
        wallets.enter(inside, member.id, member.name)
        escrow.take_stake(ctx, contest, member.id)
        member.rounds_today += contest.hands
    contest.state = ContestState.RUNNING
    return take_bets(ctx, contest, message)


def decline(ctx: Context, who: Request, contest_id: int) -> Duel:
    """Cancel the offer of a duel. Either player may do so."""
    contest, message, _mine = _in_state(ctx, who, contest_id, ContestState.OFFERED)
    return finish(ctx, contest, message, [])


def resign(ctx: Context, who: Request, contest_id: int) -> Duel:
    """End a duel at once, with the other player as its winner."""
    contest, message, mine = _in_state(ctx, who, contest_id, ContestState.RUNNING)
    return finish(ctx, contest, message, [mine])


@only_reads
def stake_at_risk(ctx: Context, who: Request, contest_id: int) -> int:
    """Return the stake that a player would lose by resigning."""
    contest, _message, _mine = _in_state(ctx, who, contest_id, ContestState.RUNNING)
    return contest.stake


def bet(ctx: Context, who: Request, contest_id: int, played: int, amount: str) -> Duel:
    """Make a secret bet on the hand that follows the `played` ones. It can be changed until the other has bet too."""
    contest, message, mine = _in_state(ctx, who, contest_id, ContestState.RUNNING)
    if played != mine.played or round_in_play(ctx, contest):
        raise MovedOn(describe(ctx, contest, message))
    stack = contest.stack_of(mine)
    staked = min(read_amount(amount, stack, min(stack, contest.max_bet), who.input_locale(ctx.settings)), stack)
    limits.check_size(contest_casino.enter(ctx, contest), staked)
    mine.secret_bet, mine.seed_part, mine.missed = staked, str(who.id), 0
    contests.save_entry(ctx, mine)
    if all(entry.secret_bet for entry in contests.entries(ctx, contest)):
        return deal(ctx, contest, message)
    return changed(ctx, contest, message)


def play(ctx: Context, who: Request, contest_id: int, move: Move, turn: Turn, *, is_tapped: bool = False) -> Duel:
    """Make a move in the duel's open round, unless the turn that the button was drawn for has passed."""
    contest, message, _mine = _in_state(ctx, who, contest_id, ContestState.RUNNING)
    stored = round_in_play(ctx, contest)
    seat = stored.seat_of(who.user_id) if stored else None
    if stored is None or seat is None or stored.id != turn.round_id or hands.is_past(turn, stored, seat):
        raise MovedOn(describe(ctx, contest, message))
    if is_tapped:
        hands.check_shared_tap(stored, seat, move)
    hands.make_move(contest_casino.enter(ctx, contest), stored, seat, move)
    return stepped(ctx, contest, message, stored)


def end_all(ctx: Context, user_id: int | None = None) -> None:
    """Make a member forfeit their duels. With no member, call every duel off."""
    for contest in contests.unfinished(ctx, ContestKind.DUEL, user_id):
        message = live_messages.of_contest(ctx, contest.id)
        leaving = [entry for entry in contests.entries(ctx, contest) if user_id in (None, entry.user_id)]
        if message and leaving:
            finish(ctx, contest, message, leaving)


@only_reads
def check_is_player(ctx: Context, who: Request, contest_id: int) -> None:
    """Refuse anyone who is not one of the duel's players."""
    _own_entry(ctx, who, contest_casino.find_contest(ctx, contest_id))


def _current(ctx: Context, user_id: int) -> Contest | None:
    """Return the duel that a member plays or has offered."""
    for contest in contests.unfinished(ctx, ContestKind.DUEL, user_id):
        entries = contests.entries(ctx, contest)
        if user_id in [entry.user_id for entry in (entries[:1] if contest.state is ContestState.OFFERED else entries)]:
            return contest
    return None


def _own_entry(ctx: Context, who: Request, contest: Contest) -> Entrant:
    if entry := contests.entry_of(ctx, contest, who.user_id):
        return entry
    raise Refusal(_("That duel is between two others. Start your own with /duel."))


def _in_state(ctx: Context, who: Request, contest_id: int, state: ContestState) -> tuple[Contest, LiveMessage, Entrant]:
    """Return a duel, its message and the member's entry, or refuse if it has left this state."""
    contest, message = contest_casino.find_contest(ctx, contest_id), live_messages.of_contest(ctx, contest_id)
    mine = _own_entry(ctx, who, contest)
    if message is None or contest.state is not state:
        raise MovedOn(describe(ctx, contest, message))
    return contest, message, mine


def _read_stake(ctx: Context, who: Request, opponent_id: int | None, text: str | None) -> int:
    """Return the stake that the challenger typed, or refuse one that either player may not play for."""
    if text is None or text.strip() == "0":
        return 0
    escrow.check_stakes_allowed(ctx)
    _member, held = wallets.enter(ctx, who.user_id, who.name)
    most = _stake_for_all(ctx, [who.user_id, opponent_id] if opponent_id else [who.user_id], held)
    stake = read_amount(text, held, most or held, who.input_locale(ctx.settings))
    try:
        _check_fit(ctx, who.user_id, who.name, stake)
    except Refusal as refusal:
        raise StakeTooHigh(refusal.message, most) if stake > most else refusal from None
    if stake > most:
        raise StakeTooHigh(_("That member cannot play for {stake} now.", stake=chips(stake)), most)
    return stake


def _stake_for_all(ctx: Context, user_ids: list[int], wanted: int) -> int:
    """Return the largest stake, up to the one wanted, that all these members may play for. It may be 0."""
    most = min(wanted, ctx.settings.max_bet)
    for user_id in user_ids:
        member, held = _peek(ctx, user_id)
        most = min(most, held, ctx.settings.gifts - member.gifts_today)
        try:
            limits.check_account_age(ctx, user_id)
        except Refusal:
            return 0
    return most if most >= ctx.settings.min_bet else 0


def _check_can_be_challenged(ctx: Context, user_id: int) -> None:
    if _current(ctx, user_id):
        raise Refusal(_("That member has a duel under way or on offer. Accept theirs, or ask again later."))
    member, _held = _peek(ctx, user_id)
    if member.is_barred or ctx.now < member.break_until or _lacks_rounds(ctx, member):
        raise Refusal(_("That member cannot play a duel now. Pick another."))  # A break is the member's own affair.


def _peek(ctx: Context, user_id: int) -> tuple[Member, int]:
    """Return a member, with today's counts, and their chips. Being challenged opens no wallet for them."""
    if ledger.balance(ctx, user_id) is None:
        member = ctx.members.get(user_id)
        today = member if ctx.now < member.day_ends else replace(member, rounds_today=0, gifts_today=0)
        return today, ctx.settings.starting_chips if member.tombstone_since is None else 0
    return wallets.enter(ctx, user_id, "")


def _lacks_rounds(ctx: Context, member: Member) -> bool:
    return 0 < ctx.settings.rounds_per_day < member.rounds_today + HANDS


def _check_fit(ctx: Context, user_id: int, name: str, stake: int) -> Member:
    """Return the member, or refuse if they may not play a whole duel for this stake."""
    member = escrow.check_can_enter(ctx, user_id, name, stake)
    if _lacks_rounds(ctx, member):
        raise Refusal(_("A duel is {hands} hands, and that is more than you have left today.", hands=HANDS))
    if stake:
        limits.check_size(ctx, stake)
        room = max(0, ctx.settings.gifts - member.gifts_today)
        if stake > room:
            raise Refusal(
                _("Winnings count as gifts, and you can get {room} more today. Stake that or less.", room=chips(room))
            )
    return member


def look(ctx: Context, message: LiveMessage) -> Duel:
    """Return the duel that a live message shows."""
    return describe(ctx, _contest_of(ctx, message), message)


def describe(ctx: Context, contest: Contest, message: LiveMessage | None) -> Duel:
    """Return the duel as a front end may see it, without the secret bets."""
    inside, entries = contest_casino.enter(ctx, contest), contests.entries(ctx, contest)
    latest, shoe = rounds.load(inside, contest.round_id), shoes.load(inside, contest.shoe_id)
    is_new_shoe = (
        shoe and shoe.position == 0 and contest.state is ContestState.RUNNING and not round_in_play(ctx, contest)
    )
    one, other = entries[0], entries[-1]
    return Duel(
        id=message.id if message else 0,
        casino_id=ctx.casino_id,
        version=message.version if message else 0,
        deadline=message.deadline if message else 0,
        contest=contest,
        players=tuple(_duellist(contest, entry) for entry in entries),
        played=max(one.played, other.played),
        round_view=RoundView.of(latest) if latest else None,
        commitment=shoe.commitment if shoe and is_new_shoe else None,
        record=contests.duel_record(ctx, one.user_id, other.user_id) if one.place else None,
    )


def round_in_play(ctx: Context, contest: Contest) -> StoredRound | None:
    """Return the duel's unfinished round, if it has one."""
    latest = rounds.load(contest_casino.enter(ctx, contest), contest.round_id)
    return latest if latest and latest.ended_at is None else None


def take_bets(ctx: Context, contest: Contest, message: LiveMessage) -> Duel:
    """Open the betting on the next hand. The shoe changes only here, so that no bet comes before its commitment."""
    inside = contest_casino.enter(ctx, contest)
    shoe = shoes.load(inside, contest.shoe_id)
    if shoe is None or shoe.is_retired or shoe.is_restored:
        if shoe:
            shoes.retire(inside, shoe)
        contest.shoe_id = shoes.create(inside, ctx.new_seed(), inside.settings.rules).id
    contests.save(ctx, contest)
    return wait(ctx, contest, message, BET_SECONDS)


def deal(ctx: Context, contest: Contest, message: LiveMessage) -> Duel:
    """Deal the next hand with the secret bets, or end the duel if a player has walked away or may no longer bet."""
    inside, entries = contest_casino.enter(ctx, contest), contests.entries(ctx, contest)
    if walked_away := [entry for entry in entries if entry.missed >= MOST_MISSED or _may_not_bet(ctx, entry)]:
        return finish(ctx, contest, message, walked_away)
    shoe = shoes.load(inside, contest.shoe_id)
    assert shoe
    if shoe.is_restored:  # Its seed may be known. The bets are made again, after the new shoe's commitment.
        for entry in entries:
            contests.save_entry(ctx, replace(entry, secret_bet=None))
        return take_bets(ctx, contest, message)
    fairness.seed_shared_shoe(inside, shoe, message.message_id, [entry.seed_part for entry in entries])
    stored = rounds.create(inside, shoe, message.id)
    for number, entry in enumerate(entries, start=1):
        assert entry.user_id
        member, stack = wallets.enter(inside, entry.user_id, entry.name)
        place = TableSeat(number, stack - contest.stack if entry.played else None)
        dealing.take_seat(inside, stored, member, entry.secret_bet or contest.min_bet, place=place)
        entry.secret_bet = None
        contests.save_entry(ctx, entry)
    contest.round_id = stored.id
    contests.save(ctx, contest)
    dealing.deal(inside, stored)
    return stepped(ctx, contest, message, stored)


def stepped(ctx: Context, contest: Contest, message: LiveMessage, stored: StoredRound) -> Duel:
    """Go on after a deal or a move: wait for more moves, take the next bets, or end the duel."""
    if stored.ended_at is None:
        return wait(ctx, contest, message, MOVE_SECONDS)
    if all(contest.has_hands_for(entry) for entry in contests.entries(ctx, contest)):
        return take_bets(ctx, contest, message)
    return finish(ctx, contest, message, [])


def finish(ctx: Context, contest: Contest, message: LiveMessage, forfeiting: list[Entrant]) -> Duel:
    """End a duel and pay its winner. If both players forfeit, it is called off and the stakes go back."""
    inside = contest_casino.enter(ctx, contest)
    if stored := round_in_play(ctx, contest):
        dealing.force(inside, stored, [0, 1])
    shoes.retire_some(inside)
    entries, out = contests.entries(ctx, contest), {entry.id for entry in forfeiting}
    contest.is_called_off = len(out) == len(entries) or not contest.entrants
    standing = {entry.id: (entry.id not in out, entry.score) for entry in entries}
    leaders = [entry for entry in entries if contest.is_called_off or standing[entry.id] == max(standing.values())]
    pot = contest.pot
    for entry in entries:
        entry.is_out, entry.secret_bet = entry.id in out, None
        entry.from_stakes = pot // len(leaders) if entry in leaders else 0
        if not contest.is_called_off:
            entry.place = 1 if entry in leaders else 2
        escrow.pay(ctx, contest, entry)
    escrow.close(ctx, contest)
    if not out and contest.entrants:
        _honour(inside, contest, entries)
    message.close()
    return changed(ctx, contest, message)


def wait(ctx: Context, contest: Contest, message: LiveMessage, seconds: int) -> Duel:
    """Give the players this many seconds to act."""
    message.allow(ctx.now, seconds)
    return changed(ctx, contest, message)


def changed(ctx: Context, contest: Contest, message: LiveMessage) -> Duel:
    """Note that the duel's message needs an edit, and return the duel."""
    live_messages.save_change(ctx, message)
    return describe(ctx, contest, message)


def expire(ctx: Context, message: LiveMessage) -> None:
    """Act on a deadline that has passed: an offer lapses, and a silent player bets the least or stays."""
    contest = _contest_of(ctx, message)
    if contest.state is ContestState.OFFERED:
        finish(ctx, contest, message, [])
    elif stored := round_in_play(ctx, contest):
        dealing.force(contest_casino.enter(ctx, contest), stored, stored.seats_to_move)
        stepped(ctx, contest, message, stored)
    else:
        for entry in contests.entries(ctx, contest):
            if entry.secret_bet is None:
                entry.missed += 1
                contests.save_entry(ctx, entry)
        deal(ctx, contest, message)


def renew(ctx: Context, message: LiveMessage) -> None:
    """Start the duel's clock again, after a deadline that the bot itself missed."""
    contest = _contest_of(ctx, message)
    wait(ctx, contest, message, OFFER_SECONDS if contest.state is ContestState.OFFERED else MOVE_SECONDS)


def lose(ctx: Context, message: LiveMessage) -> None:
    """Handle a message that can no longer be edited. Deleting it is no way out of a duel: /duel shows it again."""
    (expire if _contest_of(ctx, message).state is ContestState.OFFERED else renew)(ctx, message)


def _contest_of(ctx: Context, message: LiveMessage) -> Contest:
    return contest_casino.find_contest(ctx, message.contest_id or 0)


def _duellist(contest: Contest, entry: Entrant) -> Duellist:
    return Duellist(
        entry.user_id, entry.name, contest.stack_of(entry), bool(entry.secret_bet), entry.is_out, entry.place
    )


def _may_not_bet(ctx: Context, entry: Entrant) -> bool:
    member = ctx.members.get(entry.user_id or 0)
    return member.is_barred or ctx.now < member.break_until


def _honour(inside: Context, contest: Contest, entries: list[Entrant]) -> None:
    """Award the achievements of a duel that was played to its end."""
    last = rounds.load(inside, contest.round_id)
    assert last
    before_last = [entry.score - seat.net for entry, seat in zip(entries, last.played.seats, strict=True)]
    for entry, score_before in zip(entries, before_last, strict=True):
        assert entry.user_id
        achievements.award(inside, entry.user_id, Achievement.FIRST_DUEL)
        if entry.score > min(each.score for each in entries):
            achievements.award(inside, entry.user_id, Achievement.DUEL_WON)
            if score_before < max(before_last):
                achievements.award(inside, entry.user_id, Achievement.COMEBACK)
