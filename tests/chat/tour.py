"""A tour of every command and control, from the first release's database. It knows buttons by their ids alone."""

from tests.double import Modal, Permission
from tests.double.attachments import Upload
from tests.double.roles import MANAGE_ROLES
from tests.harness import DAY, HOUR, eventually, sql
from tests.releases.stage import QUIET

MISTAKES = [
    *(("bet", {"amount": text}) for text in ("0", "-5", "1.5", "1.000", "9" * 50, "1m", "?", "1e3", "1,0000")),
    *(("break", {"duration": text}) for text in ("3", "2 y")),
    *(("casino settings", {"name": name, "value": "?"}) for name in ("rules", "time_zone", "channels", "hints")),
    *(("casino settings", {"name": "rules", "value": text}) for text in ("1=1", "decks=9", "reshuffle_at=400")),
    ("casino settings", {"name": "min_bet", "value": "1m"}),
    ("casino settings", {"value": "1"}),
    *(("moderate hide", options) for options in ({}, {"user_id": "?"}, {"user_id": "1" * 18})),
    ("hand", {}),
]


class Tour:
    def __init__(self, stage, messages):
        self.stage, self.messages = stage, messages
        self.commands = set()
        self.seen = []
        """Each message as it was, each form, and each list of suggestions."""

    async def take(self):
        stage = self.stage
        boss, ann, bob = map(stage.member, ("Boss", "Ann", "Bob"))
        await self.play_alone(ann)
        await self.play_at_a_table(ann, bob)
        for command, options in MISTAKES:
            await self.slash(boss, command, **options)
        for name in ("Cat", "Dan", "Kim"):
            await self.slash(stage.member(name), "bet", amount="1")
        for name in ("Ann", "Dan", "Eve", "Jon"):
            await self.slash(ann, "chips", member=stage.member(name))
            await self.explore(ann, await self.slash(ann, "stats", member=stage.member(name)), depth=1)
        for _ in range(2):
            stage.clock.now += DAY
            await self.slash(ann, "daily")
        for amount in ("5", "501", "1m"):
            await self.slash(ann, "give", member=bob, amount=amount)
        for by in ("chips", "profit", "win_rate", "skill"):
            await self.slash(ann, "leaderboard", by=by, period="week")
        await self.slash(ann, "leaderboard", period="last_week")
        for deed in ("grant", "take", "set"):
            await self.slash(boss, f"casino {deed}", member=bob, amount="7", reason="1")
        await self.drop_and_undo(boss, bob)
        await self.moderate(boss, bob)
        self.seen.append(await ann.autocomplete("bet", focused="amount"))
        self.seen.append(await boss.autocomplete("casino settings", focused="value", name="rules"))
        await self.play_by_thumb(stage.member("Jon"))
        self.seen.append(await boss.autocomplete("casino settings", focused="value", name="channels"))
        await self.slash(ann.guild.member("Qqq"), "daily")  # For a second page of the board.
        for command in ("help", "strategy", "rules", "history", "leaderboard", "fair", "privacy"):
            await self.explore(ann, await self.slash(ann, command))
        await self.note(ann.select(await self.slash(ann, "leaderboard"), "week", wait=False))
        await self.note(boss.select(await self.slash(boss, "help"), "admins", wait=False))
        await self.play_in_a_dm(stage.discord.bot_dm().guest(ann.guild.member("Qqqq"), has_installed=False), bob)
        await self.answer_questions(ann)
        await self.set_up(boss)
        one, other = map(ann.guild.member, ("Q", "Qq"))
        await self.duel(one, other)
        await self.play_a_tournament(boss, one)
        await self.stake_everything_in_contests(boss, *map(ann.guild.member, ("QQQ", "QQQq")))
        await self.explore(bob, await self.slash(bob, "break", duration="1 d"))
        for rules in ("simple", "downtown", "european,max_hands=3,resplit_aces=yes,double_after_split=no"):
            await self.explore(boss, await self.slash(boss, "casino settings", name="rules", value=rules))
        await self.go_shopping(boss, bob)
        await self.move_in(boss, bob)
        for command in ("casino settings", "casino season", "casino economy", "moderate log"):
            await self.explore(boss, await self.slash(boss, command), depth=4)
        await self.slash(stage.member("Boss", QUIET), "moderate log")
        await self.slash(stage.member("Ann", QUIET), "bet", channel=stage.guilds[QUIET].add_channel())

    async def set_up(self, boss):
        boss.guild.channel.permissions &= ~Permission.ATTACH_FILES
        page = await self.slash(boss, "casino setup")
        await self.press(boss, await self.press(boss, page, "preview-steady"), "steady")
        page = await self.slash(boss, "casino setup")
        await self.press(boss, await self.note(boss.select(page, "vegas", wait=False)), "setup")
        await self.click(boss, page, page.buttons[-1])
        for nth in (0, 1):
            await self.note(boss.pick_channels(page, nth, boss.guild.channel, wait=False))
            await self.press(boss, page, "apply")
        await self.click(boss, page, page.buttons[-1])
        staff = boss.guild.add_channel()
        await self.note(boss.pick_channels(page, 0, staff, wait=False))
        await self.slash(boss, "casino grant", member=boss, amount="1")
        await self.press(boss, page, "apply")
        self.stage.clock.now += 5
        await eventually(lambda: staff.messages)
        self.seen.append(staff.messages[0].snapshot())
        await self.click(boss, page, page.buttons[-1])
        form = await self.note(boss.click(page, page.buttons[0], wait=False))
        await self.press(boss, await self.note(boss.submit(form, "IST", wait=False)), "setup")
        for _ in range(2):
            await self.click(boss, page, page.buttons[-1])
        boss.guild.channel.permissions |= Permission.ATTACH_FILES
        await self.click(boss, page, page.buttons[-1])
        await self.press(boss, await self.slash(boss, "casino settings", name="time_zone", value="UTC"), "zone")

    async def moderate(self, boss, bob):
        for action in ("bar", "bar", "hide", "hide", "member", "unhide", "unhide", "unbar", "unbar"):
            await self.slash(boss, f"moderate {action}", member=bob)
        await self.slash(boss, "moderate bar", member=bob, duration="1 d", reason="1")
        others = [boss.guild.member("Q" * length) for length in range(4, 9)]
        for member in others:
            await self.slash(boss, "moderate hide", member=member)
        await self.explore(boss, await self.slash(boss, "moderate list"), depth=1)
        await self.slash(boss, "moderate log", member=bob, action="bars")
        await self.slash(boss, "moderate unbar", member=bob)

    async def go_shopping(self, boss, bob):
        guild = boss.guild
        await guild.bot_role.edit(permissions=guild.bot_role.permissions | MANAGE_ROLES)
        role = guild.add_role("Q")
        await guild.discord.gateway.flush()
        await self.slash(boss, "casino sell", role=role, price="5", duration="1 d")
        await self.slash(boss, "casino set", member=bob, amount="900", reason="1")
        for look in ("onyx", "ruby"):
            page = await self.note(bob.select(await self.slash(bob, "shop"), look, wait=False))
            await self.click(bob, page, page.buttons[0])
        page = await self.press(bob, await self.slash(bob, "shop"), "shop")
        roles = page.snapshot()
        for _ in range(8):  # For a second page of purchases, and of roles.
            await self.press(bob, await self.note(bob.select(roles, str(role.id), wait=False)), "buy")
            await self.slash(boss, "casino sell", role=guild.add_role("Qq"), price="9")
        await self.click(boss, page := await self.slash(boss, "casino shop"), page.buttons[-1])
        await self.click(boss, page := await self.slash(boss, "casino refund", member=bob), page.buttons[-1])
        await self.press(boss, await self.note(boss.select(page, page.options[0].value, wait=False)), "refund")
        await self.note(boss.select(await self.slash(boss, "casino shop"), str(role.id), wait=False))

    async def drop_and_undo(self, boss, bob):
        await self.press(boss, await self.slash(boss, "casino grant", member=bob, amount="1m"), "grant")
        await self.press(bob, await self.slash(boss, "casino drop", amount="5"), "take-drop")
        await self.press(boss, await self.slash(boss, "casino drop", amount="1m", end="1 h"), "drop")
        await self.press(boss, await self.slash(boss, "casino undo"), "undoable")
        for _ in range(3):
            page = await self.slash(boss, "casino undo")
            await self.press(boss, await self.note(boss.select(page, page.options[0].value, wait=False)), "undo")

    async def move_in(self, boss, bob):
        file = Upload("q", f"q,qq\n{bob.id},-5".encode())
        columns = {"member_column": "q", "chips_column": "qq"}
        for options in ({}, columns, columns | {"fix": True}):
            answer = await self.slash(boss, "casino import", file=file, **options)
        await self.press(boss, answer, "import")

    async def play_alone(self, ann):
        eve, fay = map(self.stage.member, ("Eve", "Fay"))
        for member, commands in ((fay, "hand hit hint insurance split stay"), (eve, "bet split hint double stay stay")):
            for command in commands.split():
                await self.slash(member, command)
        await self.press(eve, self.messages["pair"], "move")
        await self.press(ann, self.messages["pair"], "move")
        hand = self.messages["result"]
        for turn in range(60):
            if turn % 9 == 4 and "hint" in names(hand):
                await self.press(ann, hand, "hint")
            moves = [button for button in hand.buttons if button.custom_id.startswith(("move", "again", "daily"))]
            hand = await self.click(ann, hand, moves[turn % len(moves)])
        for command in ("insurance", "surrender", "stay", "stay"):
            await self.slash(ann, command)

    async def play_by_thumb(self, jon):
        home = await self.slash(jon, "blackjack")
        await self.note(jon.submit(await self.note(jon.select(home, "break", wait=False)), "1 d", wait=False))
        for name in ("ask-amount", "open"):
            await self.press(jon, home, name)
        for command in ("insurance", "stay", "stay"):
            await self.slash(jon, command)
        await self.slash(self.stage.member("Boss"), "casino set", member=jon, amount="0", reason="1")
        bonus = await self.press(jon, await self.slash(jon, "blackjack"), "daily")
        await self.press(jon, await self.click(jon, bonus, bonus.buttons[-2]), "large-bet")
        for command in ("insurance", "stay", "stay"):
            await self.slash(jon, command)
        await self.slash(self.stage.member("Boss"), "casino set", member=jon, amount="0", reason="1")
        for command in ("blackjack", "chips", "bet", "table"):
            await self.slash(jon, command)
        await self.press(jon, await self.slash(jon, "blackjack"), "rescue")

    async def play_in_a_dm(self, member, other):
        await self.slash(member, "blackjack")
        await self.slash(member, "chips", member=other)
        await self.slash(member, "duel", member=other, stake="5")
        for command, options in (("break", {"duration": "1 d"}), ("privacy", {})):
            await self.explore(member, await self.slash(member, command, **options))

    async def answer_questions(self, ann):
        await self.explore(ann, await self.slash(ann, "practice"))
        for _ in range(2):
            self.stage.clock.now += DAY
            page = await self.slash(ann, "challenge")
            for name in ("answer", "challenge") * 10:
                await self.press(ann, page, name)
        await self.explore(ann, page, depth=1)

    async def duel(self, ann, bob):
        picker = await self.note(ann.select(await self.slash(ann, "blackjack"), "duel", wait=False))
        menu = picker if not picker.options else ann.guild.channel.messages[-1]
        await self.press(bob, await self.note(ann.pick(menu, bob, wait=False)), "decline")
        duel = await self.press(bob, await self.slash(ann, "duel", member=bob, stake="5"), "accept")
        await self.slash(ann, "duel", member=bob)
        await self.slash(ann, "bet", amount="1")
        await self.explore(ann, await self.slash(ann, "hand"), depth=1)
        while "rematch" not in names(duel):
            for member, bet in ((ann, "duel-bet"), (bob, "ask-duel-bet")):
                await self.painted()
                if bet in names(duel):
                    await self.press(member, duel, bet)
                elif moves := [each for each in duel.buttons if each.custom_id.endswith((":stay", ":decline"))]:
                    await self.click(member, duel, moves[0])
            await self.painted()
        await self.explore(ann, await self.press(ann, duel, "contest-hands"), depth=1)
        await self.press(ann, await self.press(bob, duel, "rematch"), "decline")
        await self.press(ann, await self.slash(ann, "duel"), "decline")
        duel = await self.press(ann, await self.slash(ann, "duel", member=bob, stake="9999"), "offer-duel")
        await self.press(bob, duel, "accept")
        await self.painted()
        await self.press(bob, await self.press(bob, duel, "ask-resign"), "resign")
        await self.painted()

    async def stake_everything_in_contests(self, boss, ann, bob):
        await self.slash(boss, "casino set", member=bob, amount="5", reason="1")
        duel = await self.slash(ann, "duel", member=bob, stake="5")
        await self.press(bob, await self.press(bob, duel, "accept"), "large-accept")
        await self.painted()
        await self.press(ann, await self.press(ann, duel, "ask-resign"), "resign")
        await self.painted()
        await self.slash(boss, "casino set", member=bob, amount="5", reason="1")
        again = await self.press(bob, await self.press(bob, duel, "rematch"), "large-rematch")
        await self.press(ann, again, "decline")
        await self.press(boss, await self.slash(boss, "casino tournament", stake="5"), "tournament")
        await self.press(bob, await self.press(bob, await self.slash(bob, "tournament"), "enter"), "large-enter")
        await self.press(boss, await self.slash(boss, "casino tournament"), "call-off")

    async def play_a_tournament(self, boss, ann):
        await self.slash(ann, "tournament")
        plan = await self.slash(boss, "casino tournament", hands=3, stake="5", end="1 h", weekly=True)
        await self.press(boss, plan, "tournament")
        for options in ({"end": "50 min"}, {"weekly": False}, {"weekly": True, "hands": 2}):
            await self.press(boss, await self.slash(boss, "casino tournament", **options), "change-tournament")
        page = await self.press(ann, await self.slash(ann, "tournament"), "enter")
        for _ in range(9):
            page = await self.click(ann, page, page.buttons[0])
            page = await self.click(ann, page := await self.slash(ann, "tournament"), page.buttons[0])
        self.stage.clock.now += HOUR
        await eventually(lambda: not sql(self.stage.path, "SELECT 1 FROM jobs WHERE due_at <= ?", self.stage.clock.now))
        self.seen.append(ann.guild.channel.messages[-1].snapshot())
        await self.explore(ann, await self.slash(ann, "tournament"), depth=1)
        await self.press(boss, await self.slash(boss, "casino tournament"), "call-off")
        await self.explore(ann, await self.slash(ann, "stats"), depth=1)

    async def play_at_a_table(self, ann, bob):
        table = await self.press(ann, await self.slash(ann, "table", bet="10"), "table")
        await self.press(bob, table, "commitment")
        await self.press(bob, await self.slash(bob, "table"), "ask-new-table")
        for member, name in (
            (bob, "deal"),
            (bob, "join"),
            (bob, "join"),
            (bob, "leave"),
            (bob, "ask-bet"),
            (ann, "deal"),
        ):
            await self.painted()
            await self.press(member, table, name)
        await self.stake_everything_at_a_table(*map(ann.guild.member, ("QQ", "QQq")))
        while open_tables := sql(self.stage.path, "SELECT max(deadline) FROM live_messages")[0][0]:
            await self.painted()
            self.seen.append(table.snapshot())
            self.stage.clock.now = open_tables
            await eventually(
                lambda: not sql(self.stage.path, "SELECT 1 FROM live_messages WHERE deadline <= ?", open_tables)
            )
        self.seen.append(table.snapshot())
        self.stage.discord.fail_next(403, 50013, route="callback")
        await self.press(ann, table, "receipt")

    async def stake_everything_at_a_table(self, opener, guest):
        invitation = await self.slash(opener, "table", bet="all")
        table = await self.press(opener, await self.press(opener, invitation, "table"), "large-table")
        await self.press(guest, await self.press(guest, table, "join"), "large-join")

    async def explore(self, member, message, depth=2):
        """Press each button and pick from each menu, and the same on the pages that they lead to."""
        page = message.snapshot()
        if depth and page.options:
            picked = await self.note(member.select(page, page.options[1].value, wait=False))
            await self.explore(member, picked, 0 if picked.options else 1)  # A menu may lead back to itself.
        for button in page.buttons if depth else ():
            if not button.disabled:
                await self.explore(member, await self.click(member, page, button), depth - 1)

    async def slash(self, member, command, /, **options):
        self.commands.add(command)
        return await self.note(member.slash(command, wait=False, **options))

    async def press(self, member, message, name):
        return await self.click(member, message, message.buttons[names(message).index(name)])

    async def click(self, member, message, button):
        answer = await self.note(member.click(message, button, wait=False, force=True))
        if isinstance(answer, Modal):
            answer = await self.note(member.submit(answer, "25", wait=False))
        return answer

    async def note(self, asking):
        asked = await asking
        answer = await asked.answer()
        await eventually(self.stage.is_idle)
        self.seen += [answer] if isinstance(answer, Modal) else [message.snapshot() for message in asked.messages]
        return answer

    async def painted(self):
        await eventually(lambda: not sql(self.stage.path, "SELECT 1 FROM live_messages WHERE shown != version"))


def names(message):
    return [button.custom_id.partition(":")[0] for button in message.buttons]
