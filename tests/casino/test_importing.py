"""Reading the kinds of file that other bots write."""

import json
import random
import re
from collections import Counter

import pytest

from bot.casino.economy import imports, wallets
from bot.casino.importing.balances import BadRows, read_balances
from bot.casino.importing.columns import ColumnChoices
from bot.casino.refusals import Refusal
from bot.text.language import ENGLISH
from bot.text.messages import lines
from tests.harness import ANN, BOB, CAT, GUILD

OTHER, ROW = 900_000_000_000_000_555, {"$oid": "0123456789abcdef01234567"}


def read(content, fix=False, **choices):
    text = content if isinstance(content, str) else json.dumps(content)
    return read_balances("file", text.encode(), GUILD, ColumnChoices(**choices), fix=fix, most=5000)


ANN_HAS_70 = {
    "a server's column": [
        {"userID": ANN, "serverID": GUILD, "coins": 70},
        {"userID": BOB, "serverID": OTHER, "coins": 9},
    ],
    "the same in CSV": f"guild_id,user_id,balance,xp\n{OTHER},{ANN},-9,1\n{GUILD},{ANN},70,1",
    "by server": {OTHER: {ANN: 9}, GUILD: {ANN: 70}},
    "by member, then server": {ANN: {GUILD: {"cash": 70}, OTHER: {"cash": 9}}, BOB: {OTHER: {"cash": 9}}},
    "a member's list of servers": [{"id": ANN, "in": [{"guild": GUILD, "cash": 70}, {"guild": OTHER, "cash": 9}]}],
    "deep, beside settings": {
        "123456789012345": {
            "GLOBAL": {"version": 1},
            "GUILD": {GUILD: {"currency": "nuts"}, OTHER: {"currency": "figs", "default_balance": 5}},
            "MEMBER": {OTHER: {BOB: {"balance": 9}}, GUILD: {ANN: {"balance": 70, "created_at": 1}}},
        }
    },
    "both ids in a key": {f"money_{GUILD}_{ANN}": 70, f"money_{OTHER}_{BOB}": 9, f"daily_{GUILD}_{BOB}": 17},
    "a server with a total": {"id": GUILD, "total": 1, "users": [{"id": ANN, "total": 70}]},
    "servers with totals": [
        {"id": OTHER, "total": 1, "rows": [{"id": BOB, "total": 9}]},
        {"id": GUILD, "total": 1, "rows": [{"id": ANN, "total": 70}]},
    ],
    "wrapped numbers": [{"_id": {"$numberLong": str(ANN)}, "wallet": {"$numberDouble": "60.0"}, "bank": 10}],
    "a row's own id": [{"_id": ROW, "Guild": str(GUILD), "User": str(ANN), "Wallet": 60, "Bank": 10, "__v": 0}],
    "a row's own id, like Discord's": [{"id": BOB, "user": ANN, "coins": 70}],
    "a name called user": [{"id": ANN, "user": "Ann", "coins": 70}],
    "a member as an object": [{"user": {"id": ANN, "username": "Ann"}, "balance": 70}],
    "belongings": {ANN: {"wallet": 70, "bankSpace": 500, "items": [{"id": 1, "amount": 9}], "seen": {BOB: 9}}},
    "servers with banks": {GUILD: {"bank": 500, ANN: {"cash": 70}}, OTHER: {"bank": 9, BOB: {"cash": 9}}},
    "a shop": {"users": {ANN: {"coins": 70}}, "shop": [{"name": "hat", "amount": 9}]},
    "a bank and nothing else": [{"user_id": ANN, "bank": 70}],
    "our own export": f"user_id,chips,staked\n{ANN},0,70",
    "numbers that are plainly no chips": {ANN: {"coins": 70, "xp": 3, "lastWork": 17, "inventory": {"fish": 2}}},
    "an unknown number that is zero": {ANN: {"coins": 70, "tresor": 0}},
    "an unknown number on another server": {GUILD: {ANN: {"coins": 70}}, OTHER: {BOB: {"coins": 1, "tresor": 9}}},
    "in a code block": f"```\nid,coins\n{ANN},70\n```",
    "numbered rows": f",user_id,coins\n1,{ANN},70",
    "a remark over two lines": f'user_id,coins,note\n{ANN},70,"a friend,\nof <@{BOB}>"',
    "a remark left off": f"user_id,coins,note\n{ANN},70",
    "aligned with spaces": f'Our bank\n\nmember    name       coins\n{ANN}  "Ann Lee"     70\n',
    "two columns of ids that agree": [{"user_id": ANN, "member_id": str(ANN), "coins": 70}],
    "two columns of servers that agree": f"guild,server_id,id,coins\n{GUILD},{GUILD},{ANN},70",
    "a server's name": [{"guild": "The Den", "id": ANN, "coins": 70}],
    "a server's name beside its id": f"guild,guild_id,id,coins\nDen,{GUILD},{ANN},70\nPub,{OTHER},{BOB},9",
    "ids run together": {f"{ANN}{GUILD}": 70, f"{BOB}{OTHER}": 9},
    "ids run together after a word": {f"money_{GUILD}{ANN}": 70, f"money_{OTHER}{ANN}": 9},
    "two ids in a cell": f"id,coins\n{GUILD}-{ANN},70\n{OTHER}-{BOB},9",
    "a stray key": {"version": 3, ANN: {"coins": 70}},
    "a total in money": f'id,cash,bank,total\n{ANN},"$1,070.00","($1,000.00)",$70.00',
}
IN_DOUBT = {
    "a bank beside an unknown number": ([{"userID": ANN, "gems": 60, "bank": 10}], {"chips": "gems+bank"}),
    "the same in another row": ([{"id": ANN, "bank": 70}, {"id": BOB, "gems": 1}], {"chips": "bank"}),
    "a purse beside another": (f"user_id,coins,points\n{ANN},70,9", {"chips": "Coins"}),
    "purses in different rows": ([{"id": ANN, "coins": 70}, {"id": BOB, "points": 9}], {"chips": "coins"}),
    "a bank by another name": ([{"id": ANN, "wallet": 60, "bank": {"held": 10}}], {"chips": "wallet+bank.held"}),
    "a total of something": (f"user_id,balance,total\n{ANN},70,900", {"chips": "balance"}),
    "a total that is not the sum": (f"user_id,cash,bank,total\n{ANN},60,10,900", {"chips": "cash+bank"}),
    "a bank beside a number with a unit": (f"id,gems,bank\n{ANN},$60,70", {"chips": "bank"}),
    "no known chips": (f"Id,UserId,Xp,Nuts\n1,{ANN},9,70", {"chips": "nuts"}),
    "no known member": (f"owner,coins\n{ANN},70", {"member": "owner"}),
    "two members": ([{"user_id": BOB, "discord_id": ANN, "coins": 70}], {"member": "discord_id"}),
    "no known server": (f"id,home,coins\n{BOB},{OTHER},9\n{ANN},{GUILD},70", {"server": "home"}),
    "two places": ({"users": {ANN: {"cash": 70}}, "clans": {BOB: {"cash": 9}}}, {"chips": "users.cash"}),
    "a bank in another language": ({ANN: {"cash": 60, "банк": 10}}, {"chips": "cash+банк"}),
    "a bank with a harmless word inside": ({ANN: {"cash": 60, "Geldschrank": 10}}, {"chips": "cash+geldschrank"}),
    "a bank beside chips": (f"user_id,chips,bank\n{ANN},60,10", {"chips": "chips+bank"}),
    "a bank among harmless numbers": ({ANN: {"cash": 60, "stats": {"bank": 10}}}, {"chips": "cash+stats.bank"}),
    "a bank in a list": ({ANN: {"cash": 70, "accounts": [{"held": 10}]}}, {"chips": "cash"}),
    "a bank nested deeply": ({ANN: {"cash": 70, "a": {"b": {"c": {"d": 10}}}}}, {"chips": "cash"}),
    "a bank under a key of its own": ({f"cash_{ANN}": 70, f"banque_{ANN}": 10}, {"chips": "cash"}),
    "other chips for this server": ([{"user": ANN, "cash": 70, "in": {GUILD: {"cash": 9}}}], {"chips": "cash"}),
    "a member with unknown chips": ({ANN: {"coins": 70}, BOB: {"monedas": 9}}, {"chips": "coins"}),
    "a total with commas that is not the sum": (f'id,cash,bank,total\n{ANN},60,10,"9,000"', {"chips": "cash+bank"}),
    "an id that may be the row's": (f"id,owner,coins\n{BOB},{ANN},70", {"member": "owner"}),
    "two servers": (f"guild,server,id,coins\n{OTHER},{GUILD},{ANN},70", {"server": "server"}),
    "bare numbers of unknown name": ({"nuts": {ANN: 70}, "xp": {BOB: 9}}, {"chips": "nuts"}),
}


@pytest.mark.parametrize("content", ANN_HAS_70.values(), ids=list(ANN_HAS_70))
def test_only_this_servers_members_are_read(content):
    assert read(content).balances == {ANN: 70}


@pytest.mark.parametrize(("content", "choices"), IN_DOUBT.values(), ids=list(IN_DOUBT))
def test_a_doubt_lists_the_columns_and_a_choice_settles_it(content, choices):
    with pytest.raises(Refusal, match="The columns are '"):
        read(content)
    assert read(content, **choices).balances == {ANN: 70}


def test_a_server_is_not_taken_for_a_member():
    with pytest.raises(Refusal, match="Some entries name a server, and others do not"):
        read({GUILD: {ANN: {"cash": 70}}, OTHER: {"cash": 9}})


def test_a_misspelt_choice_drops_no_chips():
    with pytest.raises(Refusal, match="no column 'walet'"):
        read([{"id": ANN, "wallet": 60, "bank": 10}], chips="walet+bank")


def test_another_servers_file_is_taken_only_when_asked():
    content = {"id": OTHER, "total": 1, "users": [{"id": ANN, "total": 70}]}
    with pytest.raises(Refusal, match="Every row belongs to a server other than"):
        read(content)
    assert read(content, server="none").balances == {ANN: 70}


def test_it_says_how_it_read():
    rows = f"User,Guild,Name,Cash,Bank,XP\n{ANN},{GUILD},Ann,1,2,3\n{BOB},{OTHER},Bob,1,2,3"
    assert ENGLISH.plain(lines(*read(rows).notes)).splitlines() == [
        "Member: 'User'",
        "Server: 'Guild'",
        "Chips: 'Cash' + 'Bank'",
        "Name: 'Name'",
        "Numbers not counted: 'XP'",
        "Left out 1 row of another server.",
    ]


@pytest.mark.parametrize(
    ("cash", "bank", "chips"),
    [("1.999", 0, 1), ("0.5", "0.5", 1), ("1e+21", 0, 10**12), ('"Infinity"', 0, 10**12), ('"1,200.75"', -201, 999)],
)
def test_a_fix_is_made_on_the_sum(cash, bank, chips):
    assert read(f'{{"{ANN}": {{"cash": {cash}, "bank": {bank}}}}}', fix=True).balances == {ANN: chips}


def test_a_column_named_chips_may_be_the_total_of_the_others():
    assert read(f"user_id,chips,cash,bank\n{ANN},70,60,10").balances == {ANN: 70}


REFUSED = {
    "a quote that closes lower down": (f'id,name,coins\n{ANN},"a,1\n{BOB},b",2\n{CAT},c,3', "quote .* on line 2 "),
    "a quote that never closes": (f'id,coins,name\n{ANN},1,a\n{BOB},2,"b\n{CAT},3,c\n', "quote .* on line 3 "),
    "a quote before the id": (f'name;id;coins\n"a;{ANN};1\nb";{BOB};2', "quote .* on line 2 "),
    "a member above the header": (f"{ANN},1\nid,coins\n{BOB},2", "Line 1 .* above the header"),
    "a lost cell": (f"id,name,coins,level\n{ANN},500,3", "Line 2.* fewer cells"),
    "a lost cell before the server": (f"id,coins,xp,guild\n{ANN},5,1,{GUILD}\n{BOB},5,{GUILD}", "Line 3.* fewer"),
    "a comma before an empty cell": (f"id,coins,name\n{ANN},1,234,", "Line 2.* more cells"),
    "a name with a space": (f"id name coins\n{ANN} player 2 500", "Line 2.* a name with a space"),
    "a bad part of a total": (f"id,cash,bank,total\n{ANN},1,2,3\n{BOB},lots,2,3", "Line 3.* 'lots' is not a number"),
    "a wrong total": (f"id,cash,bank,total\n{ANN},1,2,3\n{BOB},1,2,4", "Line 3.* 'cash', 'bank', 'total'"),
    "a wrong row of sums": (f"id,coins\n{ANN},1\n{BOB},2\nTotal,4", "Line 4"),
    "a name whose chips are the sum": (f"id,coins\n{ANN},1\n{BOB},2\nDan,3", "Line 4: 'Dan'"),
    "a name before the ids": ({"Dan": 3, ANN: 1}, "'Dan' is not a Discord id"),
    "a nested name before the ids": ({"users": {"Dan": {"cash": 3}, ANN: {"cash": 1}}}, "no member's id"),
    "a list for a balance": ({ANN: 1, BOB: [2, 3]}, f"member {BOB}"),
    "two servers by name": (f"server,id,coins\nDen,{ANN},1\nPub,{BOB},2", "'server' has 'Den', 'Pub'"),
    "a server by name and one by id": (f"server,id,coins\n{GUILD},{ANN},1\nPub,{BOB},2", "'server' has"),
    "two servers as keys": ({"Den": {"users": {ANN: 1}}, "Pub": {"users": {BOB: 2}}}, "'Den.users', 'Pub.users'"),
    "two currencies": (f"id,currency,amount\n{ANN},gold,1\n{BOB},gems,2", "'currency' has 'gold', 'gems'"),
    "a ruined server": (f"guild,id,coins\n9E+17,{ANN},1", "is not a server's id"),
    "a rounded server": (f"guild,id,coins\n{GUILD},{ANN},1\n{GUILD - 1},{BOB},2", "rounded"),
    "a rounded id under its own key": ({ANN: {"user": ANN, "cash": 1}, BOB: {"user": BOB - 2, "cash": 1}}, "rounded"),
    "the server as a mention": (f"id,coins\n<@{GUILD}>,1", "the server's id"),
    "a comment": (f'// user, coins\n{{"{ANN}": 1}}', "Line 1 has a comment"),
    "a comment inside": (f'{{\n/* rich */ "{ANN}": 1}}', "Line 2 has a comment"),
    "a code fence": (f'```json\n[\n  {{\n    "id": {ANN}, "coins": 1}}]\n```', "Line 1 has a comment or a code fence"),
}


@pytest.mark.parametrize(("content", "cause"), REFUSED.values(), ids=list(REFUSED))
def test_what_could_change_a_balance_is_refused_with_its_cause(content, cause):
    with pytest.raises(Refusal) as refusal:
        read(content, fix=True)
    said = refusal.value.listing() if isinstance(refusal.value, BadRows) else refusal.value.message
    assert re.search(cause, ENGLISH.plain(said))


def test_naming_the_chips_does_not_join_two_places():
    with pytest.raises(Refusal, match="several places"):
        read({"users": {ANN: {"cash": 70}}, "bots": {BOB: {"cash": 9}}}, chips="cash")


MONEY = ["$1,250.00", "1.250,00 €", "R$ 1.250,00", "1\u00a0250,75 ₽", "CHF 1'250.50", "£1250", "🪙 1,250", "1250 coins"]


@pytest.mark.parametrize("cell", MONEY)
def test_money_is_read_as_its_number(cell):
    assert read(f"id;balance\n{ANN};{cell}", fix=True).balances == {ANN: 1250}


@pytest.mark.parametrize("cell", ["-$40", "$-40", "($40.00)", "$(40)", "−40 €", "$1.250", "40¢", "40%", "--40", "(40"])
def test_money_that_is_owed_or_unclear_is_refused(cell):
    with pytest.raises(BadRows):
        read(f"id;balance\n{ANN};{cell}")


@pytest.mark.parametrize("sums", ["Total,,$30", ",Summe,30", ",,30"])
@pytest.mark.parametrize("layout", ["{sums}\n{rows}", "{rows}\n{sums}"])
def test_a_row_of_sums_is_left_out_with_a_word(layout, sums):
    file = read("id,name,coins\n" + layout.format(sums=sums, rows=f"{ANN},Ann,10\n{BOB},Bob,20"))
    assert file.balances == {ANN: 10, BOB: 20}
    assert "Left out the row of sums." in ENGLISH.plain(lines(*file.notes))


def test_a_stray_key_is_named():
    assert "no member's: 'pot'" in ENGLISH.plain(lines(*read({ANN: {"cash": 1}, "pot": 5}).notes))


def snowflakes(rng, count):
    """Return ids like Discord's: a time from 2017 to 2026, a worker, a process, and a counter that is often 0."""
    counters = [rng.choice([0, rng.randrange(200)]) for _ in range(count)]
    return [rng.randrange(7 * 10**10, 34 * 10**10) << 22 | rng.randrange(64) << 12 | counter for counter in counters]


def through_javascript(id_):
    digits, _, exponent = repr(float(id_)).partition("e+")
    return int(digits.replace(".", "").ljust(int(exponent) + 1, "0"))


def through_a_spreadsheet(id_):
    return int(str(id_)[:15].ljust(len(str(id_)), "0"))


def listing(ids):
    return "user_id,coins\n" + "".join(f"{id_},1\n" for id_ in ids)


@pytest.mark.parametrize("spoil", [through_javascript, through_a_spreadsheet])
@pytest.mark.parametrize(("rounded", "intact"), [(1, 0), (2, 1), (5, 5), (40, 400)])
def test_rounded_ids_are_refused_though_others_are_intact(spoil, rounded, intact):
    rng = random.Random(rounded)
    with pytest.raises(Refusal, match="were rounded"):
        read(listing([*snowflakes(rng, intact), *map(spoil, snowflakes(rng, rounded))]))


@pytest.mark.parametrize("spoil", [through_javascript, through_a_spreadsheet])
async def test_one_rounded_id_among_hundreds_is_refused_if_its_member_has_a_wallet(floor, spoil):
    member, others = 1_187_263_541_234_567_891, snowflakes(random.Random(1), 400)
    await floor.do(member, wallets.claim_daily)
    with pytest.raises(Refusal, match=f"{spoil(member)} were rounded"):
        await floor.run(imports.preview, read(listing([*others, spoil(member)])))
    for vouched in ([member, spoil(member)], [f"<@{spoil(member)}>"]):
        assert (await floor.run(imports.preview, read(listing([*others, *vouched])))).opened == 401


def test_ids_that_were_held_as_floats_are_refused():
    with pytest.raises(Refusal, match="were rounded"):
        read(listing(int(float(id_)) for id_ in snowflakes(random.Random(1), 30)))


@pytest.mark.parametrize("count", [5, 50, 2000])
def test_real_ids_are_not_taken_for_rounded_ones(count):
    for seed in range(2000 // count):
        assert len(read(listing(snowflakes(random.Random(seed), count))).balances) == count


def test_a_mention_vouches_for_an_id_that_looks_rounded():
    assert read(listing(["<@512345678901234000>"])).balances == {512345678901234000: 1}


def mangled(rng, ids, cash, bank):
    """Return a file of these balances, to which people and programs have done a few of the things that they do."""

    def happens():
        return rng.random() < 0.12

    def amount(chips):
        return rng.choice(["{:,}", '"{:,}"', '"${:,}.00"', "{} €", "{}.0"]).format(chips) if happens() else chips

    def name():
        return rng.choice(['"a', 'a"', '"a"', "a b", "a 7", "a,7", "a;b", "7", "", "a\nb"]) if happens() else "a"

    if happens():
        spoil = rng.choice([through_javascript, through_a_spreadsheet])
        ids = ids[:1] + [spoil(id_) for id_ in ids[1:]]
    header = ["user_id", "name", "cash", rng.choice(["banco", "Tresor", "счёт"]) if happens() else "bank", "level"]
    rows = [[id_, name(), amount(one), amount(two), 3] for id_, one, two in zip(ids, cash, bank, strict=True)]
    if happens():
        rows.append(["Total", "", sum(cash), sum(bank), ""])
    if happens():
        rows.append(rng.choice(rows))
    if rng.random() < 0.3:
        objects = [json.dumps(dict(zip(header, row, strict=True))) for row in rows]
        text = rng.choice(["\n".join(objects), f"[{','.join(objects)}]"])
        return text[: text.rindex(":")] if happens() else text
    # In a row that has also gained a cell, no reader could see that one is lost.
    if happens() and "".join(map(str, row := rng.choice(rows))).isalnum():
        row.pop(rng.randrange(5))
    rows.insert(rng.randrange(len(rows)) if happens() else 0, header)
    delimiter = rng.choice(",;\t| ")
    return "\n".join(delimiter.join(map(str, row)) for row in rows)


def test_a_mangled_file_is_read_rightly_or_refused():
    outcomes = Counter()
    for seed in range(1000):
        rng = random.Random(seed)
        ids, cash, bank = snowflakes(rng, 5), rng.sample(range(5000), 5), rng.sample(range(5000), 5)
        text = mangled(rng, ids, cash, bank)
        try:
            balances = read(text, fix=True).balances
        except Refusal:
            outcomes["refused"] += 1
        else:
            outcomes["read"] += 1
            assert balances == {id_: one + two for id_, one, two in zip(ids, cash, bank, strict=True)}, text
    assert min(outcomes["read"], outcomes["refused"]) > 200
