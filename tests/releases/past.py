"""Plays three servers' past through the double, and leaves hands, tables, contests and pages open on them."""

import json

from bot.casino.news import announcements
from bot.store.jobs import JobKind
from tests.double.attachments import Upload
from tests.harness import DAY, HOUR, blackjack, eventually, sql
from tests.releases.stage import CHAMPION, CHANNELS, CLUB, FRESH, IDS, PATRON, QUIET, button

SETTINGS = {  # The language comes last, so that no step has to read a translation.
    "rules": "downtown,decks=1,blackjack_pays=6:5,charlie=5,hit_split_aces=yes",
    "min_bet": "5",
    "max_bet": "250",
    "starting_chips": "300",
    "daily_bonus": "40",
    "time_zone": "Asia/Tokyo",
    "rounds_per_day": "90",
    "channels": f"<#{CHANNELS[QUIET]}>",
    "gifts": "off",
    "hints": "off",
    "pictures": "off",
    "private_hands": "on",
    "contests": "off",
    "min_account_age": "30",
    "announcements": f"<#{CHANNELS[QUIET]}>",
    "champion_role": f"<@&{CHAMPION}>",
    "staff_log": f"<#{CHANNELS[QUIET]}>",
    "rescue": "25",
    "disabled_commands": "strategy",
    "language": "de",
    "force_language": "on",
}
POSTED_AT_ONCE = set(announcements.KINDS) - {JobKind.UPDATE_TOURNAMENT_POST}


async def settled(stage):
    """Wait until the bot has done all that is due, and has shown it."""

    def has_work():
        jobs = sql(stage.path, "SELECT kind, due_at FROM jobs")
        is_due = any(kind in POSTED_AT_ONCE or due_at <= stage.clock.now for kind, due_at in jobs)
        return is_due or sql(stage.path, "SELECT 1 FROM live_messages WHERE shown != version")

    await eventually(lambda: stage.is_idle() and not has_work())


async def press(stage, member, message, part):
    answer = await member.click(message, button(message, part))
    await settled(stage)
    return answer


async def finish(member, hand):
    while button(hand, "move:"):
        await member.click(hand, button(hand, ":decline") or button(hand, ":stay"))
    return hand


async def hand_offering(member, move, amount="10"):
    while not button(hand := await member.slash("bet", amount=amount), f":{move}"):
        await finish(member, hand)
    return hand


async def configure(boss, settings):
    for name, value in settings.items():
        answer = await boss.slash("casino settings", name=name, value=value)
        if confirmation := {"rules": "rules:", "time_zone": "zone:"}.get(name):
            await boss.click(answer, button(answer, confirmation))


async def pass_days(stage, count):
    for _ in range(count):
        stage.clock.now += DAY
        await settled(stage)


def move_in(folder):
    """Import balances, before the bot starts.

    The command has the real clock, so a running bot would take its import for abandoned.
    """
    (folder / "old.csv").write_text(f"user_id,chips\n{IDS['Bob']},2500\n{IDS['Kim']},77\n")
    imported = blackjack("import", "old.csv", "--guild", CLUB, cwd=folder)
    assert imported.returncode == 0, imported.stderr


async def play_the_past(stage):
    """Use every account of the house, restriction and setting, and return receipts by their files' names."""
    receipts = {"charlie-receipt.json": await play_on_the_quiet_server(stage)}
    boss, ann, bob, cat, dan = map(stage.member, ("Boss", "Ann", "Bob", "Cat", "Dan"))
    news = {"announcements": f"<#{CHANNELS[CLUB]}>", "champion_role": f"<@&{CHAMPION}>"}
    await configure(boss, {"rules": "vegas", "staff_log": f"<#{CHANNELS[CLUB]}>"} | news)
    await boss.slash("casino grant", member=ann, amount="700", reason="A prize")
    await boss.slash("casino take", member=bob, amount="30", reason="A fine")
    await press(stage, boss, await undo_preview(boss), "undo:")
    await boss.slash("casino set", member=cat, amount="1,234", reason="A mistake")
    for deed, member in (("bar", dan), ("unbar", dan), ("bar", stage.member("Kim"))):
        await boss.slash(f"moderate {deed}", member=member, reason="A quarrel")
    await hand_offering(cat, "stay")
    await press(stage, boss, await boss.slash("casino season"), "season:")
    for _ in range(2):
        await pass_days(stage, 1)
        await ann.slash("daily")
    await ann.slash("give", member=bob, amount="45")
    hand = await hand_offering(ann, "hit")
    await press(stage, ann, hand, "hint:")
    await finish(ann, await press(stage, ann, hand, ":hit"))
    for _ in range(20):
        await finish(ann, await ann.slash("bet", amount="15"))
    await finish(bob, await hand_offering(bob, "double", "100"))
    await boss.slash("casino set", member=bob, amount="900", reason="A fresh start")
    await boss.slash("moderate hide", member=cat)
    await finish(dan, await dan.slash("bet", amount="60"))
    await get_ahead(stage, bob)
    await pass_days(stage, 3)  # Into a new week, which crowns a champion.
    await press(stage, dan, await press(stage, dan, await dan.slash("privacy"), "ask-delete"), "delete:")
    await press(stage, cat, await cat.slash("break", duration="3 weeks"), "break:")
    await answer_the_challenge(stage, ann)
    await go_shopping(stage, ann)
    await go_broke(stage, stage.member("Uwe"))
    await play_in_the_bots_own_casino(stage)
    await boss.slash("moderate bar", member=stage.member("Vic"), duration="2 weeks", reason="A quarrel")
    await pass_days(stage, 1)
    for member in (ann, bob, cat):
        await member.slash("stats")
    return receipts | {"receipt.json": await retire_shoe(stage, ann)}


async def play_on_the_quiet_server(stage):
    """Change every setting, play until a hand wins as a Charlie, and return its shoe's receipt."""
    boss, ann = stage.member("Boss", QUIET), stage.member("Ann", QUIET)
    await configure(boss, {name: value for name, value in SETTINGS.items() if "language" not in name})
    while True:
        hand = await hand_offering(ann, "hit", "5")
        while button(hand, ":hit"):
            await ann.click(hand, button(hand, ":hit"))
        await finish(ann, hand)
        last = "SELECT moves, net FROM rounds JOIN seats ON round_id = rounds.id ORDER BY round_id DESC LIMIT 1"
        ((moves, net),) = sql(stage.path, last)
        if net > 0 and [move for _seat, move, *_marks in json.loads(moves)] == ["hit"] * 3:
            break
    receipt = await retire_shoe(stage, ann)
    await hand_offering(ann, "stay", "5")
    await configure(boss, {name: value for name, value in SETTINGS.items() if "language" in name})
    return receipt


async def go_shopping(stage, member):
    """Buy two looks and a role, and have the last look refunded."""
    boss = stage.member("Boss")
    await boss.slash("casino sell", role=boss.guild.roles[PATRON], price="60", duration="4 weeks")
    await boss.slash("casino grant", member=member, amount="20,000", reason="A prize")
    await press(stage, member, await role_on_sale(stage, member), "buy")
    for look in ("lagoon", "ruby"):
        await press(stage, member, await member.select(await member.slash("shop"), look), "buy")
    await press(stage, boss, await refund_preview(boss, member), "refund:")
    purchases = sql(stage.path, "SELECT look, role_id FROM purchases ORDER BY id")
    assert purchases == [(None, PATRON), ("lagoon", None), ("ruby", None)], purchases


async def role_on_sale(stage, member):
    return await member.select(await press(stage, member, await member.slash("shop"), "shop"), str(PATRON))


async def refund_preview(boss, member):
    page = await boss.slash("casino refund", member=member)
    return await boss.select(page, page.options[0].value)


async def go_broke(stage, member):
    """Leave a member with no chips and no bonus, and have them take a rescue."""
    await member.slash("daily")
    await stage.member("Boss").slash("casino set", member=member, amount="0", reason="A fine")
    await press(stage, member, await member.slash("blackjack"), "rescue")


async def play_in_the_bots_own_casino(stage):
    """Have one member leave a hand open in a DM with the bot, and another take a break that holds everywhere."""
    ann, cat = (stage.discord.bot_dm().guest(stage.member(name)) for name in ("Ann", "Cat"))
    await finish(ann, await ann.slash("bet", amount="20"))
    await hand_offering(ann, "stay")
    taken = await press(stage, cat, await cat.slash("break", duration="1 week"), "break:")
    await press(stage, cat, taken, "break-everywhere:")


async def get_ahead(stage, member):
    """Play until the member is in profit, since only a profit wins a week."""
    while (net := sql(stage.path, "SELECT net FROM stats WHERE user_id = ? AND period = 0", member.id)[0][0]) <= 0:
        await stage.member("Boss").slash("casino grant", member=member, amount=str(10 - net), reason="A loan")
        await finish(member, await member.slash("bet", amount=str(10 - net)))


async def retire_shoe(stage, member):
    while not button(fair := await member.slash("fair"), "retire:"):
        await finish(member, await member.slash("bet", amount="5"))
    return (await press(stage, member, fair, "retire:")).files[0].data


async def undo_preview(boss):
    page = await boss.slash("casino undo")
    return await boss.select(page, page.options[0].value)


async def answer_the_challenge(stage, member):
    page = await member.slash("challenge")
    while not button(page, "share:"):
        await member.click(page, page.buttons[0])
    return page


async def replay(member, history):
    await member.select(history, history.options[1].value)
    return history


async def leave_messages(stage):
    """Leave something of every kind open, and return each message by name, with the member whose it is."""
    left = await _tournaments(stage)  # First, since an hour passes.
    for leave in (_hands, _tables, _duels, _questions, _members_pages, _admins_pages, _shop_pages):
        left |= await leave(stage)
    await settled(stage)
    bare = {name: message for name, (_member, message) in left.items() if not message.components}
    assert not bare, bare
    return left


async def _tournaments(stage):
    boss, ann, bob, eve, fay = map(stage.member, ("Boss", "Ann", "Bob", "Eve", "Fay"))

    async def start(**options):
        await press(stage, boss, await boss.slash("casino tournament", hands=5, stake="20", **options), "tournament:")
        return post().snapshot()

    def post():
        ((post_id,),) = sql(stage.path, "SELECT post_id FROM contests ORDER BY id DESC LIMIT 1")
        return boss.guild.channel.by_id[post_id]

    async def enter(member):
        return await press(stage, member, await member.slash("tournament"), "enter:")

    async def bet(member):
        return await press(stage, member, await member.slash("tournament"), ":bet:")

    await start(end="1 hour")
    for member in (ann, bob, eve):
        await enter(member)
        await finish(member, await bet(member))
    stage.clock.now += HOUR
    await settled(stage)
    left = {"ended tournament": (ann, post())}
    left["tournament"] = (stage.member("Gus"), await start(end="2 days", weekly=True))
    for member in (ann, bob, eve):
        await enter(member)
    left["tournament result"] = (ann, await finish(ann, await bet(ann)))
    while not button(hand := await bet(bob), ":stay"):
        await finish(bob, hand)
    host = stage.member("Boss", FRESH)
    return left | {
        "tournament hand": (bob, hand),
        "standings": (bob, await bob.slash("tournament")),
        "tournament bets": (fay, await enter(fay)),
        "call off": (boss, await boss.slash("casino tournament")),
        "plan": (host, await host.slash("casino tournament")),
    }


async def _hands(stage):
    ann, eve, fay, jon = map(stage.member, ("Ann", "Eve", "Fay", "Jon"))
    quiet = stage.member("Ann", QUIET)
    return {
        "result": (ann, await finish(ann, await ann.slash("bet", amount="35"))),
        "pair": (eve, await hand_offering(eve, "split")),
        "insurance": (fay, await hand_offering(fay, "insure")),
        "charlie": (quiet, await quiet.slash("hand")),
        "home": (jon, await jon.slash("blackjack")),
        "home in play": (fay, await fay.slash("blackjack")),
    }


async def _tables(stage):
    gus, hal, ivy, bob, uwe = map(stage.member, ("Gus", "Hal", "Ivy", "Bob", "Uwe"))
    table = await gus.slash("table", bet="50")
    while not button(table, ":hit"):
        for member in (hal, gus):
            if found := button(table, ":decline") or button(table, "join:"):
                await press(stage, member, table, found.custom_id)
        if button(table, "deal:"):
            await press(stage, gus, table, "deal:")
    side = stage.channel(CHANNELS[CLUB] + 10)
    lobby = await ivy.slash("table", bet="20", channel=side)
    await settled(stage)
    uwe.locale = "de"
    german = await uwe.slash("table", bet="15", channel=stage.channel(CHANNELS[CLUB] + 11))
    assert sql(stage.path, "SELECT language FROM tables ORDER BY id DESC LIMIT 1") == [("de",)]
    return {
        "table": (gus, table),
        "lobby": (ivy, lobby),
        "free seat": (bob, lobby),
        "invitation": (bob, await bob.slash("table", bet="30", channel=side)),
        "German table": (bob, german),
    }


async def _duels(stage):
    async def offer(number, *names):
        one, other = map(stage.member, names)
        channel = stage.channel(CHANNELS[CLUB] + 20 + number)
        duel = await one.slash("duel", member=other, stake="25", channel=channel)
        await settled(stage)
        return one, other, duel

    async def play(number, *names, until):
        one, other, duel = await offer(number, *names)
        await press(stage, other, duel, "accept:")
        while not button(duel, until):
            for member in (one, other):
                found = button(duel, ":decline") or button(duel, ":stay") or button(duel, "duel-bet:")
                if found and not button(duel, until):
                    await press(stage, member, duel, found.custom_id)
        return one, duel

    ann, over = await play(0, "Ann", "Lea", until="rematch:")
    _one, invited, offered = await offer(1, "Max", "Ned")
    hands = await replay(ann, await press(stage, ann, over, "contest-hands:"))
    jon = stage.member("Jon")
    asked = await jon.select(await jon.slash("blackjack"), "duel", wait=False)
    await eventually(lambda: len(asked.messages) == 2)
    return {
        "duel over": (ann, over),
        "duel replay": (ann, hands),
        "duel offer": (invited, offered),
        "duel bets": await play(2, "Oda", "Pia", until="duel-bet:"),
        "duel hand": await play(3, "Ray", "Sue", until=":hit"),
        "opponents": (jon, asked.messages[1]),
    }


async def _questions(stage):
    ann, bob, eve = map(stage.member, ("Ann", "Bob", "Eve"))
    answered, drilled = await eve.slash("challenge"), await ann.slash("practice")
    return {
        "challenge": (bob, await bob.slash("challenge")),
        "challenge answer": (eve, await press(stage, eve, answered, "answer:")),
        "challenge result": (ann, await answer_the_challenge(stage, ann)),
        "practice answer": (ann, await press(stage, ann, drilled, "drill:")),
        "practice": (bob, await bob.slash("practice")),
    }


async def _members_pages(stage):
    ann, eve, ivy = map(stage.member, ("Ann", "Eve", "Ivy"))
    return {
        "history": (ann, await ann.slash("history")),
        "replay": (ann, await replay(ann, await ann.slash("history"))),
        "stats": (ann, await ann.slash("stats")),
        "fair": (ann, await ann.slash("fair")),
        "board": (ann, await ann.slash("leaderboard")),
        "privacy": (ann, await ann.slash("privacy")),
        "deletion": (eve, await press(stage, eve, await eve.slash("privacy"), "ask-delete")),
        "break": (ivy, await ivy.slash("break", duration="2 days")),
    }


async def _shop_pages(stage):
    boss, ann, bob = map(stage.member, ("Boss", "Ann", "Bob"))
    return {
        "shop": (ann, await ann.slash("shop")),
        "look": (ann, await ann.select(await ann.slash("shop"), "ruby")),
        "role": (bob, await role_on_sale(stage, bob)),
        "roles on sale": (boss, await boss.slash("casino shop")),
        "refund": (boss, await refund_preview(boss, ann)),
    }


async def _admins_pages(stage):
    boss, host, jon = stage.member("Boss"), stage.member("Boss", FRESH), stage.member("Jon")
    for amount in ("10", "20", "30", "40"):  # For a second page to undo from.
        await boss.slash("casino grant", member=jon, amount=amount, reason="A tip")
    drop = await boss.slash("casino drop", amount="50", reason="A feast")
    await press(stage, stage.member("Ann"), drop, "take-drop:")
    file = Upload("bank.csv", f"user_id,name,chips\n{IDS['Lea']},Lea,640\n".encode())
    return {
        "drop": (jon, drop),
        "huge drop": (boss, await boss.slash("casino drop", amount="1m")),
        "huge grant": (boss, await boss.slash("casino grant", member=jon, amount="1m")),
        "log": (boss, await boss.slash("moderate log")),
        "undo list": (boss, await boss.slash("casino undo")),
        "undo": (boss, await undo_preview(boss)),
        "import": (boss, await boss.slash("casino import", file=file)),
        "season": (boss, await boss.slash("casino season")),
        "rules": (boss, await boss.slash("casino settings", name="rules", value="european")),
        "setup": (host, await host.slash("casino setup")),
        "setup rules": (host, await host.select(await host.slash("casino setup"), "vegas")),
    }
