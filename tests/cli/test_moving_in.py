"""The kinds of file that other bots write."""

import json
from pathlib import Path

import pytest

from bot.casino.moving_in.balances import read_balances
from bot.casino.moving_in.columns import Choices
from bot.casino.moving_in.decoding import open_bytes
from bot.casino.refusals import Refusal
from bot.text.language import ENGLISH
from bot.text.messages import lines
from tests.harness import ANN, BOB, CAT, GUILD, sql

OTHER, ROW = 900_000_000_000_000_555, {"$oid": "0123456789abcdef01234567"}
IMPORT = f"import file --guild {GUILD}"


def read(content, fix=False, **choices):
    text = content if isinstance(content, str) else json.dumps(content)
    return read_balances(open_bytes("file", text.encode()), GUILD, Choices(**choices), fix=fix, most=100)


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


def test_every_bad_row_is_named_and_a_flag_fixes_those_it_can(blackjack):
    rows = f"user_id,cash,bank\n{ANN},2.5,10\n{BOB},-7,5\n{CAT},0,{10**19}\n"
    status, _, err = blackjack(IMPORT, f"{rows}Dan,1,1")
    assert (status, Path("blackjack.db").exists()) == (1, False)
    assert all(
        part in err for part in (f"2, member {ANN}", f"3, member {BOB}", f"4, member {CAT}", "5: 'Dan'", "--fix")
    )
    assert "1 row is bad" in blackjack(f"{IMPORT} --fix", f"{rows}Dan,1,1")[2]
    assert "Fixed 3 " in blackjack(f"{IMPORT} --fix", rows)[1]
    assert blackjack(f"export --guild {GUILD}")[1] == f"user_id,chips\n{ANN},12\n{BOB},0\n{CAT},{10**12}\n"


def test_flags_choose_columns_and_a_name_is_taken_once(blackjack):
    content = '[{"who": %d, "at": %d, "nuts": %d, "name": "%s"}]'
    assert "--chips-column" in blackjack(IMPORT, content % (ANN, GUILD, 1, "Ann"))[2]
    for chips, name in enumerate(("Ann\\ud83d", "Annie")):
        flags = "--member-column who --server-column at --chips-column nuts"
        assert blackjack(f"{IMPORT} {flags}", content % (ANN, GUILD, chips, name))[0] == 0
    assert sql("blackjack.db", "SELECT id, name FROM members") == [(ANN, "Ann")]


def test_a_database_is_named_for_what_it_is(blackjack):
    sql("other.db", "CREATE TABLE money (id, chips)")
    assert "is an SQLite database. Export" in blackjack(f"import other.db --guild {GUILD}")[2]


def test_a_column_named_chips_is_the_whole_balance_as_in_the_first_release():
    assert read(f"user_id,chips,cash,bank\n{ANN},70,60,10").balances == {ANN: 70}
