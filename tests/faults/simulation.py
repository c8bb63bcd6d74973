"""Members and admins at random against the real casino and store, with faults. One seed repeats a whole run.

A step is a few commands that arrive together, in any order. Some are repeats, and some press buttons from long ago.
Replies get lost, commits fail, the disk fills, the clock jumps, the process restarts, the host edits the file and
settles it, and a backup is put back. After each step the books are checked with plain SQL that shares no code with the
casino.
"""

import asyncio
import itertools
import json
import random
import sqlite3
from collections import Counter, deque
from contextlib import closing, suppress
from copy import copy
from dataclasses import replace
from unittest import mock

from bot.casino import dispatcher, jobs, live_messages, restoring
from bot.casino.admin import bars, chips, drops, members, seasons, settings, undo
from bot.casino.admin import shop as admin_shop
from bot.casino.coach import grades, hints
from bot.casino.contests import duels, tournaments
from bot.casino.contests.duels import Duel
from bot.casino.context import Request
from bot.casino.economy import given_roles, imports, leaderboard, shop, wallets
from bot.casino.host import audit, backups, presence
from bot.casino.members import privacy
from bot.casino.news import posts
from bot.casino.play import fairness, hands, history, tables
from bot.casino.play.views import BetOffer, MovedOn, SoloHand, Table
from bot.casino.runner import CasinoRunner
from bot.casino.settings import Settings
from bot.chat.background import chores
from bot.errors import AlreadyClaimed, StoreError
from bot.model import EVERYWHERE, AdminAction, Board, Drop, Look
from bot.store.jobs import JobKind
from bot.store.transaction import Tx
from engine import BlackjackError, Move, Shoe, verify
from engine.hand import Ending
from tests.harness import DAY, HOUR, Clock, assert_sound

GUILDS, MEMBERS = (2, 3), range(1, 13)
AMOUNTS = ["1", "2", "7", "10", "25", "25", "100", "10%", "half", "all", "0", "1.5", "1m", "1.000", "0,1k", None]
GERMANS = MEMBERS[::2]  # To them "1.000" is a thousand. From the others it is ambiguous.
LONG_HANDS = "vegas,decks=1,charlie=5,hit_split_aces=yes,resplit_aces=yes"
RULES = [
    "classic",
    "simple",
    "vegas",
    "vegas",
    "downtown",
    "european",
    "vegas,decks=1,reshuffle_at=10,resplit_aces=yes",
    LONG_HANDS,
    "classic,charlie=5",
]
SETTINGS = {
    "min_bet": ["1", "1", "5"],
    "max_bet": ["50", "10k", "10k"],
    "starting_chips": ["100", "1k", "1.000"],
    "daily_bonus": ["off", "500", "500"],
    "rescue": ["auto", "auto", "20", "off"],
    "time_zone": ["UTC", "Pacific/Kiritimati", "Pacific/Pago_Pago"],
    "rounds_per_day": ["off", "off", "20"],
    "gifts": ["off", "500", "500"],
}
CONFIRMATIONS = {
    privacy.propose: privacy.begin,
    privacy.propose_deletion: privacy.delete,
    seasons.propose: seasons.start,
    undo.propose: undo.start,
    settings.propose_rules: settings.apply_rules,
    chips.adjust_or_ask: chips.confirm,
    drops.offer: drops.confirm,
    shop.quote: shop.buy,
    admin_shop.propose_refund: admin_shop.refund,
}
LOST_IN_A_RESTORE = ("results", "pressed", "taken_drops", "answered", "contest_hands", "tournaments")
"""What the world knows of the database. Screens and confirmations are not: their buttons outlast a restore."""
TOURNAMENT_CHANGES = {tournaments.Change.START: tournaments.start, tournaments.Change.CALL_OFF: tournaments.call_off}
READERS = {tournaments.show, wallets.look, hands.show, history.page, leaderboard.ranking}


async def simulate(path, seed, commands, hand_edits=True):
    """Return how often each thing happened."""
    world = World(path, seed, hand_edits)
    try:
        with mock.patch.object(jobs, "SLICE_SECONDS", 0):  # A step to a slice, whatever the machine's speed.
            await world.run(commands)
    except Exception as error:
        raise AssertionError(f"Seed {seed} fails after {world.seen['commands']:,} commands: {error!r}") from error
    return world.seen


def open_another_table(ctx, who, amount):
    return tables.open_table(ctx, who, amount, is_insisting=True)


class World:
    def __init__(self, path, seed, hand_edits):
        self.path, self.random, self.clock = path, random.Random(seed), Clock()
        self.ids, self.seeds = itertools.count(1), (f"{seed}:{number}" for number in itertools.count())
        self.seen = Counter()
        self.screens = {(guild, user): deque(maxlen=3) for guild in GUILDS for user in MEMBERS}
        self.lobbies = {guild: deque(maxlen=2) for guild in GUILDS}
        self.duels = {guild: {} for guild in GUILDS}  # The latest that was seen of each.
        self.tournaments, self.contest_hands = dict.fromkeys(GUILDS, 0), {}
        self.confirmations, self.answered = [], deque(maxlen=50)
        self.pressed, self.taken_drops = set(), set()
        self.drops = {guild: deque([0], maxlen=2) for guild in GUILDS}
        self.results, self.unchecked = {}, []  # The nets that members were shown, by server, member and round.
        self.break_until = Counter()
        self.deleted = set()  # The members who have deleted their data since the backup.
        self.slips = random.Random(f"{seed}:slips") if hand_edits else None
        self.backup, self.back_up_at = None, 500  # What was known when it was made, and when the next is, in commands.
        self.exposed_shoes, self.dealt_from_them = [], set()
        self.confirmations.append((GUILDS[1], 1, settings.propose_rules, LONG_HANDS))

    async def run(self, commands):
        while self.seen["commands"] < commands:
            async with CasinoRunner(self.path, Settings(), self.clock, self.seeds.__next__) as self.casino:
                self.seen["starts"] += 1
                with closing(sqlite3.connect(self.path)) as self.db:
                    while self.seen["commands"] < commands and not self.chance(0.05 if self.backup else 0.002):
                        await self.step()
                        if self.slips and self.slips.random() < 0.02:
                            await self.edit_and_settle()
                        self.check(self.unchecked)
                        self.unchecked.clear()
                        if self.seen["commands"] >= self.back_up_at and not self.backup:
                            self.back_up()
            if self.backup:
                self.restore()
        with closing(sqlite3.connect(self.path)) as self.db:
            self.check(self.results)
        assert_sound(self.path)

    def back_up(self):
        """Ever more rarely, since a copy takes as long as the file is large."""
        self.back_up_at += min(self.back_up_at, 10_000)
        backups.copy(self.path, self.path.with_suffix(".backup"))
        self.deleted.clear()
        self.confirmations.append((GUILDS[0], MEMBERS[-1], privacy.propose_deletion))  # Too rare to wait for.
        known = {name: copy(getattr(self, name)) for name in LOST_IN_A_RESTORE}
        self.backup = known, self.db.execute("SELECT * FROM accounts").fetchall()

    def restore(self):
        self.seen["restores"] += 1
        (known, accounts), self.backup = self.backup, None
        vars(self).update(known)
        aside = self.path.with_suffix(".aside")
        with restoring.begin(self.path, self.path.with_suffix(".backup")) as plan:
            found = plan.find_carry_over([], self.clock.now)
            with closing(sqlite3.connect(plan.staged)) as self.db:
                assert self.db.execute("SELECT * FROM accounts").fetchall() == accounts, "A restore changed a balance."
                self.exposed_shoes = [shoe for (shoe,) in self.db.execute("SELECT id FROM shoes WHERE NOT is_retired")]
                self.dealt_from_them = self.dealt_from_exposed_shoes()
            assert set(found.deletions) == self.deleted, "A restore took the wrong members for deleted."
            assert not plan.carry_over(found, self.casino)
            plan.finish(aside)
        aside.unlink()
        self.break_until = Counter({member: end for member, end in self.break_until.items() if end > self.clock.now})
        with closing(sqlite3.connect(self.path)) as self.db:
            for member in self.deleted:
                self.seen["deletions carried over"] += 1
                self.forget(member)
                assert not self.db.execute(_TRACES, member).fetchall(), "A restore undid a deletion."
            self.check(self.results)

    async def edit_and_settle(self):
        """The host changes the file by hand, and settles the difference while the casino is open."""
        guild = self.slips.choice(GUILDS)
        if self.db.execute("SELECT 1 FROM jobs WHERE casino_id = ? AND closes", (guild,)).fetchall():
            return
        edit = self.slips.choice(_HAND_EDITS)
        self.db.execute(edit, {"guild": guild, "pick": self.slips.randrange(12)})
        self.db.commit()
        held = self.db.execute(_WALLETS).fetchall()
        for settlement in audit.plan_all(Tx(self.db, EVERYWHERE, 0)):
            if settlement.casino_id == guild:  # The other may be half way through a job.
                self.seen["settlements"] += 1
                await self.casino.run(audit.settle, guild, settlement)
        assert self.db.execute(_WALLETS).fetchall() == held, "A settlement changed a wallet."

    def forget(self, member):
        self.pressed = {button for button in self.pressed if button[0] != member}
        self.results = {key: net for key, net in self.results.items() if key[:2] != member}
        self.unchecked = [key for key in self.unchecked if key in self.results]

    def dealt_from_exposed_shoes(self):
        """Those that were in play when the backup was made. Their seeds may have been shown before it was put back."""
        return set(self.db.execute(_DEALT_FROM, (json.dumps(self.exposed_shoes),)))

    def chance(self, share):
        return self.random.random() < share

    async def step(self):
        pick = self.random.choice
        self.clock.now += pick([HOUR, DAY, 9 * DAY, -HOUR]) if self.chance(0.01) else pick([0, 0, 1, 2, 5])
        batch = [self.command() for _ in range(self.random.randint(1, 8))]
        if self.chance(0.2):  # A double click.
            who, *rest = pick(batch)
            batch.append((replace(who, id=next(self.ids)), *rest))
        if self.chance(0.1):  # The same interaction again: at once, or long after.
            batch.append(pick([*batch, *self.answered]))
        self.random.shuffle(batch)
        work = [self.do(*command) for command in batch]
        fault = pick([_fail_commit, _fill_disk]) if self.chance(0.03) else None
        if fault:
            work.insert(0, self.casino.run(fault, EVERYWHERE))
        self.closed = {guild for (guild,) in self.db.execute("SELECT casino_id FROM jobs WHERE closes")}
        outcomes = await asyncio.gather(*work, return_exceptions=True)
        if fault:
            await self.casino.run(_free_disk, EVERYWHERE)
        for command, outcome in zip(batch, outcomes[bool(fault) :], strict=True):
            self.note(command, outcome, may_fail=bool(fault))
        await self.housework()

    async def do(self, who, use_case, *args):
        return (await self.casino.answer(use_case, who, *args)).result()

    def request(self, guild, user):
        return Request(
            next(self.ids),
            guild,
            user,
            f"Member {user}",
            (guild,),
            language="de" if user in GERMANS else "en",
            guild_id=guild,
        )

    def command(self):
        pick = self.random.choice
        if self.confirmations and self.chance(0.3):
            guild, user, *rest = self.confirmations.pop()
            return self.request(guild, user), *rest
        guild, user, other = pick(GUILDS), pick(MEMBERS), pick(MEMBERS)
        name, amount = pick(list(SETTINGS)), pick(AMOUNTS[:-1])
        rare = [
            (30, wallets.claim_daily),
            (20, wallets.claim_rescue),
            (30, wallets.give, other, "Friend", amount),
            (10, wallets.look, other),
            (20, hands.show),
            (10, hints.ask),
            (5, history.page),
            (5, leaderboard.ranking, pick(list(Board)), pick(list(leaderboard.Period))),
            (10, fairness.show),
            (25, tables.open_table, amount),
            (10, open_another_table, amount),
            (10, chips.adjust_or_ask, AdminAction.GRANT, other, "Friend", pick(["500", "500", "1.000", "25k"]), "Luck"),
            (5, chips.adjust, pick([AdminAction.TAKE, AdminAction.SET]), other, "Friend", amount, "Spite"),
            (8, bars.set_barred, other, self.chance(0.1), ""),
            (3, members.set_hidden, other, "Friend", self.chance(0.2), ""),
            (5, settings.change, name, pick(SETTINGS[name])),
            (3, settings.propose_rules, pick(RULES)),
            (2, seasons.propose),
            (8, drops.offer, pick(["50", "50", "2k"]), pick([None, None, 77]), "3 days", ""),
            (35, drops.take, pick(self.drops[guild]), pick([(), (77,), (77,)])),
            (10, undo.propose, pick([entry for (entry,) in self.db.execute(_UNDOABLE, (guild,))] or [0])),
            (15, shop.quote, pick([Look.RUBY, Look.LAGOON, 77, 77, 77])),
            (6, admin_shop.sell, 77, pick(["5", "40"]), pick(["1 hour", "1 hour", None])),
            (5, admin_shop.propose_refund, pick([one for (one,) in self.db.execute(_BOUGHT, (guild,))] or [0])),
            (6, privacy.propose, "2 min"),
            (4, privacy.propose_deletion),
            (10, duels.challenge, other, "Friend", pick([None, "7", "25", "100"])),
            (
                6,
                tournaments.propose,
                tournaments.TournamentOptions(3, end="5 min", stake=pick([None, "7"]), weekly=self.chance(0.3))
                if self.chance(0.7)
                else tournaments.TournamentOptions(),
            ),
        ]
        if self.chance(0.2) and (competing := pick([self.duel, self.duel, self.tournament])(guild, user)):
            return competing
        if self.chance(0.2):
            return self.request(guild, user), *self.random.choices(rare, [weight for weight, *_ in rare])[0][1:]
        return self.request(guild, user), *self.play(guild, other if self.chance(0.02) else user)

    def play(self, guild, user):
        """What the member's screen invites. It may be an old screen, or somebody else's."""
        pick, screens = self.random.choice, self.screens[guild, user]
        screen = (pick(screens) if self.chance(0.1) else screens[-1]) if screens else None
        round_view = screen and screen.round_view
        if round_view and not round_view.view.is_over and self.chance(0.9):
            move = self.move(round_view.view, round_view.seat_of(user) or 0)
            return hands.play, move, round_view.turn if self.chance(0.7) else None
        if isinstance(screen, SoloHand) and screen.bet_range and screen.bet_range.rescue and self.chance(0.7):
            return (wallets.claim_rescue,)
        if isinstance(screen, Table) and screen.round_id and not round_view and self.chance(0.7):
            return pick([tables.deal_now, tables.deal_now, tables.join, tables.leave]), screen.id, screen.round_id
        if self.lobbies[guild] and self.chance(0.4):
            table = pick(self.lobbies[guild])
            return tables.join, table.id, table.round_id, pick(AMOUNTS)
        if isinstance(screen, SoloHand) and self.chance(0.5):
            offers = [
                BetOffer(user, each.round_id) for each in (round_view, round_view, screens[0].round_view or round_view)
            ]
            offers.append(BetOffer(user, page_id=self.seen["commands"] // 200 + 1))
            return hands.take_offer, pick(offers), pick([None, None, "5"])
        return hands.bet, pick(AMOUNTS)

    def move(self, view, seat):
        """Any, but a hand seldom grows to a Charlie by chance."""
        legal, mine = view.legal_moves[seat], view.seats[seat]
        if view.rules.charlie and Move.HIT in legal and self.chance(0.8):
            hand = mine.hands[mine.active]
            if Move.SPLIT in legal:
                return Move.SPLIT
            if hand.is_soft or hand.total < 17:
                return Move.HIT
        return self.random.choice(legal or list(Move))

    def duel(self, guild, user):
        if not self.duels[guild]:
            return None
        pick = self.random.choice
        duel = pick(list(self.duels[guild].values()))
        seat = pick([0, 1])
        who, round_view = self.request(guild, duel.players[seat].user_id or user), duel.round_view
        if duel.contest.state == "offered":
            return who, duels.decline if self.chance(0.1) else duels.accept, duel.contest.id
        if self.chance(0.01):
            return who, duels.resign, duel.contest.id
        if round_view and not round_view.view.is_over:
            return who, duels.play, duel.contest.id, self.move(round_view.view, seat), round_view.turn
        return who, duels.bet, duel.contest.id, duel.played, pick(["10", "250", "all"])

    def tournament(self, guild, user):
        who, contest_id = self.request(guild, user), self.tournaments[guild]
        if not contest_id or self.chance(0.05):
            return who, tournaments.show
        if (contest_id, user) not in self.contest_hands:
            return who, tournaments.enter, contest_id
        who, round_view = replace(who, contest_id=contest_id), self.contest_hands[contest_id, user]
        if round_view and not round_view.view.is_over:
            return who, hands.play, self.move(round_view.view, 0), None
        return who, hands.bet, self.random.choice(["10", "250"])

    def note(self, command, outcome, may_fail):
        who, use_case, *args = command
        self.seen["commands"] += 1
        if isinstance(outcome, StoreError) and may_fail:
            self.seen["failed commits"] += 1
            return
        was_answered = any(who.id == earlier.id for earlier, *_ in self.answered)
        if isinstance(outcome, AlreadyClaimed):
            self.seen["repeats"] += 1
            return
        assert not was_answered or use_case in READERS, "An interaction acted twice."
        self.answered.append(command)
        if isinstance(outcome, BlackjackError):
            self.seen["stale buttons" if isinstance(outcome, MovedOn) else "refusals"] += 1
            if use_case in (duels.accept, duels.bet, duels.play, duels.resign) and "no longer stored" in str(outcome):
                self.duels[who.casino_id].pop(args[0], None)  # It began after the backup that was put back.
            outcome = getattr(outcome, "game", None) or getattr(outcome, "duel", None)
        elif isinstance(outcome, BaseException):
            raise outcome
        else:
            self.seen[f"{use_case.__module__.rpartition('.')[2]}.{use_case.__name__}"] += 1
            self.accepted(who, use_case, args, outcome)
        if self.chance(0.05):
            self.seen["lost replies"] += 1
        elif who.contest_id:
            self.contest_hands[who.contest_id, who.user_id] = outcome and outcome.round_view
        elif isinstance(outcome, SoloHand | Table | Duel):
            self.show(who.casino_id, who.user_id, outcome)

    def accepted(self, who, use_case, args, outcome):
        member = who.casino_id, who.user_id
        assert who.casino_id not in self.closed, "A command saw half of a job."
        if use_case in (hands.bet, hands.take_offer, tables.open_table, open_another_table, tables.join):
            assert self.clock.now >= self.break_until.pop(member, 0), "A bet was taken during a break."
        if "1.000" in args:
            self.seen["German thousands"] += 1
            assert who.user_id in GERMANS, "An ambiguous amount was guessed at."
            assert use_case is not hands.bet or outcome.round_view.players[0].bet == 1000, "An amount was misread."
        if use_case is hands.take_offer or (use_case is hands.play and args[1]):
            button = member, args[0 if use_case is hands.take_offer else 1]
            assert button not in self.pressed, "A button acted twice."
            self.pressed.add(button)
        elif isinstance(outcome, Drop):
            self.drops[who.casino_id].append(outcome.id)
        elif use_case in (wallets.claim_daily, wallets.claim_rescue):
            if use_case is wallets.claim_rescue:
                assert outcome.bet_range.chips - outcome.amount < outcome.bet_range.least, "A rescue was not needed."
            if self.chance(0.4):  # Few members go broke by chance just after their bonus.
                self.confirmations.append((*member, wallets.claim_rescue))
                self.confirmations.append((*member, chips.adjust, AdminAction.SET, who.user_id, "", "0", ""))
        elif use_case is drops.take:
            assert (member, args[0]) not in self.taken_drops, "A drop was taken twice."
            self.taken_drops.add((member, args[0]))
            if self.chance(0.3):
                self.confirmations.append((*member, drops.take, *args))
        elif use_case in CONFIRMATIONS and not isinstance(outcome, wallets.Wallet):
            self.confirmations.append((*member, CONFIRMATIONS[use_case], getattr(outcome, "confirmation_id", outcome)))
        elif use_case is tournaments.propose and (outcome.is_new or self.chance(0.5)):
            self.confirmations.append(
                (*member, TOURNAMENT_CHANGES.get(outcome.change, tournaments.change), outcome.confirmation_id)
            )
        elif use_case in (tournaments.show, tournaments.enter):
            self.tournaments[who.casino_id] = outcome.contest.id
            if outcome.mine:
                self.contest_hands.setdefault((outcome.contest.id, who.user_id), None)
        elif use_case is privacy.begin:
            self.break_until[member] = outcome
            self.confirmations.append((*member, hands.bet, "1"))
        elif use_case is privacy.delete:
            self.deleted.add(member)
            self.forget(member)
        elif use_case is settings.apply_rules and outcome.rules.hit_split_aces:
            self.confirmations += [(who.casino_id, user, fairness.show) for user in MEMBERS[:4]]
        elif use_case is fairness.show:
            self.look_at_shoes(member, outcome)

    def look_at_shoes(self, member, shoes):
        """Aces are too rare to wait for, so one who has no shoe in play picks a seed that deals a pair of them."""
        if shoes.receipt:
            verify(shoes.receipt.text)
            self.confirmations.append((*member, fairness.retire, shoes.current.shoe_id if shoes.current else 0))
        found = self.db.execute("SELECT server_seed FROM shoes WHERE id = ?", (shoes.upcoming.shoe_id,)).fetchone()
        if found and not shoes.current:
            word = next(word for word in map(str, itertools.count()) if _deals_aces(found[0], word))
            self.confirmations.append((*member, hands.bet, "10"))
            self.confirmations.append((*member, fairness.set_seed, shoes.upcoming.shoe_id, word))

    def show(self, guild, user, game):
        """`user` is None for a table's own message."""
        if isinstance(game, Duel):
            self.duels[guild][game.contest.id] = game
            if game.contest.state == "over":
                self.seen["duels ended"] += 1
                del self.duels[guild][game.contest.id]
                if game.players[0].user_id and self.chance(0.2):
                    self.confirmations.append((guild, game.players[0].user_id, duels.rematch, game.contest.id))
            return
        round_view = game.round_view or game.last
        for viewer in {user, *(player.user_id for player in getattr(game, "players", ()))} - {None}:
            self.screens[guild, viewer].append(game)
        if isinstance(game, Table) and game.round_id and not game.round_view:
            self.lobbies[guild].append(game)
        if round_view and round_view.view.is_over:
            being_erased = self.db.execute(_BEING_ERASED, (guild,)).fetchall()  # A table names them until it is done.
            for player, seat in zip(round_view.players, round_view.view.seats, strict=True):
                if player.user_id and (player.user_id,) not in being_erased:
                    key = guild, player.user_id, round_view.round_id
                    if key not in self.results:
                        self.count_rare_hands(seat)
                    assert self.results.setdefault(key, seat.net) == seat.net, "A result changed."
                    self.unchecked.append(key)

    def count_rare_hands(self, seat):
        for hand in seat.hands:
            self.seen["charlies"] += hand.ending is Ending.CHARLIE
            self.seen["split aces hit"] += hand.is_split and hand.cards[0].value == 1 and len(hand.cards) > 2

    async def housework(self):
        run = self.casino.run
        for table_id, guild, *_, is_due, is_behind in await run(live_messages.watch, EVERYWHERE):
            if is_due and self.chance(0.9):
                await self.paint(guild, table_id)
            if is_due:
                self.seen["deadlines"] += 1
                await asyncio.gather(*(run(live_messages.fire, guild, table_id) for _ in range(2)))
            if self.chance(0.005):
                await run(self.random.choice([live_messages.lose, live_messages.renew]), guild, table_id)
            if is_behind and self.chance(0.3):
                await self.paint(guild, table_id)
        if self.chance(0.01):
            await grades.grade_pending(self.casino, self.random.choice(GUILDS), None, 3)
        if self.chance(0.005):
            await run(leaderboard.update_members, self.random.choice(GUILDS), {self.random.choice(MEMBERS): None})
            await run(presence.roll_call, EVERYWHERE, 1, set(GUILDS))
            await run(presence.tidy, EVERYWHERE)
            await self.start_import(GUILDS[0], [(user, 800) for user in self.random.sample(MEMBERS, 3)])
        for job_id, guild, kind in self.db.execute(
            "SELECT id, casino_id, kind FROM jobs WHERE due_at <= ? AND kind NOT LIKE 'post%'", (self.clock.now,)
        ).fetchall():
            if kind == JobKind.CHECK_WINNERS:
                await run(posts.done, guild, job_id)
            elif kind == JobKind.WRITE_JOURNAL:
                await chores.write_journal(self.casino)
            elif holder := await run(given_roles.holder_of_job, guild, job_id):
                await self.sync_role(guild, job_id, holder)
            elif self.chance(0.7):
                self.seen["slices"] += 1
                await run(dispatcher.next_slice, guild, job_id)

    async def sync_role(self, guild, job_id, holder):
        """Stand in for Discord, which is slow, and may refuse the role or find that the member has it already."""
        if self.chance(0.7):
            return
        await self.casino.run(given_roles.decide, guild, job_id, holder, self.chance(0.2), 0)
        if self.chance(0.9):  # Or the process dies here, and the job is run again.
            notes = given_roles.note_held, given_roles.note_not_held, given_roles.note_refused
            await self.casino.run(self.random.choice(notes), guild, holder)
            await self.casino.run(posts.done, guild, job_id)

    async def paint(self, guild, table_id):
        table, _ = await self.casino.run(live_messages.peek, guild, table_id)
        if table:
            self.show(guild, None, table)
            await self.casino.run(live_messages.shown, guild, table_id, table.version, 77)

    async def start_import(self, guild, balances):
        import_id = await self.casino.run(imports.begin, guild)
        await self.casino.run(imports.stage, guild, import_id, balances, {balances[0][0]: "Imported"})
        if self.chance(0.2):  # Its process was killed.
            return
        with suppress(BlackjackError):
            if self.chance(0.6):  # From Discord, where it waits for its admin.
                confirmation_id = await self.do(self.request(guild, 1), imports.propose, import_id, len(balances), 2400)
                self.confirmations.append((guild, 1, imports.confirm, confirmation_id))
            else:
                await self.casino.run(imports.start, guild, import_id, len(balances), 2400)

    def check(self, results):
        ask = self.db.execute
        assert not ask("SELECT 1 FROM accounts GROUP BY casino_id HAVING sum(balance)").fetchall(), "Chips were minted."
        assert not ask("SELECT 1 FROM accounts WHERE id >= 0 AND balance < 0").fetchall(), "A wallet is negative."
        staked = Counter()
        for guild, bet, seat, moves in ask(_OPEN_SEATS):
            made = [move for mover, move, *_ in json.loads(moves) if mover == seat]
            staked[guild] += bet * (1 + made.count("double") + made.count("split")) + bet // 2 * made.count("insure")
        held = Counter(dict(ask("SELECT casino_id, balance FROM accounts WHERE id = 0")))
        assert held == staked, "The table does not hold the open stakes."
        assert not ask(_WRONG_ESCROW).fetchall(), "The escrow does not hold the stakes and prizes."
        assert not ask(_WRONG_TAKINGS).fetchall(), "The shop does not hold the prices of what was bought."
        assert self.dealt_from_exposed_shoes() <= self.dealt_from_them, "A restored shoe dealt another round."
        for guild, user, round_id in results:
            stored = ask("SELECT net FROM seats WHERE round_id = ? AND user_id = ?", (round_id, user)).fetchall()
            assert stored == [(self.results[guild, user, round_id],)], "A result that was shown is not stored."


_BEING_ERASED = "SELECT json_extract(state, '$.user_id') FROM jobs WHERE casino_id = ? AND kind = 'delete member'"
_DEALT_FROM = "SELECT id FROM rounds WHERE shoe_id IN (SELECT value FROM json_each(?)) AND position NOTNULL"
_OPEN_SEATS = """
    SELECT casino_id, bet, (SELECT count(*) FROM seats WHERE round_id = mine.round_id AND id < mine.id), moves
    FROM seats AS mine INDEXED BY one_open_hand JOIN rounds ON rounds.id = round_id WHERE net IS NULL"""

_WALLETS = "SELECT * FROM accounts WHERE id > 0"
_TRACES = """
    SELECT 1 FROM accounts WHERE (casino_id, id) = (?1, ?2)
    UNION ALL SELECT 1 FROM seats WHERE (casino_id, user_id) = (?1, ?2)
    UNION ALL SELECT 1 FROM purchases WHERE (casino_id, user_id) = (?1, ?2)
    UNION ALL SELECT 1 FROM transfers WHERE casino_id = ?1 AND ?2 IN (source, target)
    UNION ALL SELECT 1 FROM members WHERE (casino_id, id) = (?1, ?2) AND name != ''"""
_HAND_EDITS = (
    "UPDATE accounts SET balance = balance / 2 + 300 WHERE casino_id = :guild AND id = :pick",
    "UPDATE accounts SET balance = 5 WHERE casino_id = :guild AND id = -:pick",
    """DELETE FROM transfers WHERE id = (SELECT id FROM transfers WHERE casino_id = :guild AND entry_id ISNULL
                                         ORDER BY id DESC LIMIT 1 OFFSET :pick)""",
)

_UNDOABLE = """
    SELECT id FROM log WHERE casino_id = ? AND action IN ('grant', 'take', 'set', 'drop', 'import', 'season')
    ORDER BY id DESC LIMIT 4"""

_BOUGHT = "SELECT id FROM purchases WHERE casino_id = ? ORDER BY id DESC LIMIT 4"
_WRONG_TAKINGS = """
    SELECT 1 FROM accounts WHERE id = -10 AND balance != (
        SELECT total(price) FROM purchases WHERE casino_id = accounts.casino_id AND state IN ('waiting', 'paid'))"""

_WRONG_ESCROW = """
    SELECT 1 FROM accounts WHERE id = -8 AND casino_id NOT IN (SELECT casino_id FROM contests WHERE state = 'paying')
    AND balance != (SELECT total(prize + stake * (SELECT count(*) FROM entries WHERE contest_id = contests.id))
                    FROM contests WHERE casino_id = accounts.casino_id AND state IN ('running', 'ending'))"""


def _deals_aces(server_seed, word):
    """From one deck, to a player who is alone."""
    first, _hole, second = Shoe.seeded(1, server_seed, word).cards[:3]
    return first.value == second.value == 1


def _fail_commit(ctx):
    """SQLite checks a deferred key at COMMIT, after the whole batch has run."""
    ctx.db.execute("PRAGMA defer_foreign_keys = ON")
    ctx.db.execute("INSERT INTO accounts VALUES (-1, 1, 0)")


def _fill_disk(ctx):
    ctx.db.execute("PRAGMA max_page_count = 1")  # SQLite raises it to the file's present size.


def _free_disk(ctx):
    ctx.db.execute("PRAGMA max_page_count = 1000000000")
