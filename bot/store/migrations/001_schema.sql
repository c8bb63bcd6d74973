-- Times are Unix seconds. `guild_id` is a Discord server, and deleting it deletes all that it owns.

CREATE TABLE guilds (
    id         INTEGER PRIMARY KEY,
    settings   TEXT NOT NULL DEFAULT '{}',  -- Only those that an admin changed: a JSON object of texts.
    removed_at INTEGER
) STRICT;

-- A positive id is a member's wallet, 0 is the table, and the negative ones are the house's books.
CREATE TABLE accounts (
    guild_id INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    id       INTEGER NOT NULL,
    balance  INTEGER NOT NULL DEFAULT 0 CHECK (balance >= 0 OR id < 0),
    PRIMARY KEY (guild_id, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX wallets_by_balance ON accounts (guild_id, balance DESC) WHERE id > 0;

CREATE TABLE transfers (
    id       INTEGER PRIMARY KEY,
    guild_id INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    at       INTEGER NOT NULL,
    source   INTEGER NOT NULL,
    target   INTEGER NOT NULL,
    amount   INTEGER NOT NULL CHECK (amount > 0),
    round_id INTEGER  -- Outlives the round: the books stay whole when a member's rounds are deleted.
) STRICT;
CREATE INDEX transfers_from_wallet ON transfers (guild_id, source) WHERE source > 0;
CREATE INDEX transfers_to_wallet ON transfers (guild_id, target) WHERE target > 0;

CREATE TABLE members (
    guild_id      INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    id            INTEGER NOT NULL,
    name          TEXT NOT NULL,
    last_bet      INTEGER,
    last_round_id INTEGER,
    shoe_id       INTEGER,
    next_shoe_id  INTEGER,
    may_retire_at INTEGER NOT NULL,
    daily_at      INTEGER NOT NULL,
    daily_due     INTEGER NOT NULL,
    daily_streak  INTEGER NOT NULL,
    day_ends      INTEGER NOT NULL,  -- When the next two counts start again.
    rounds_today  INTEGER NOT NULL,
    gifts_today   INTEGER NOT NULL,
    break_until   INTEGER NOT NULL,
    is_barred     INTEGER NOT NULL,
    erased_at     INTEGER,           -- Set while the row is only what is kept after a deletion.
    PRIMARY KEY (guild_id, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX erased_members ON members (erased_at) WHERE erased_at IS NOT NULL;

-- AUTOINCREMENT wherever a button names an id, so that an old button never finds a new row.
CREATE TABLE shoes (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id    INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    server_seed TEXT NOT NULL,
    player_seed TEXT NOT NULL,
    rules       TEXT NOT NULL,     -- Every key spelled out.
    position    INTEGER NOT NULL,  -- Cards that its finished rounds used.
    is_retired  INTEGER NOT NULL,
    is_restored INTEGER NOT NULL   -- It came from a backup, so its seed may have been revealed since.
) STRICT;

CREATE TABLE rounds (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    shoe_id  INTEGER NOT NULL REFERENCES shoes ON DELETE CASCADE,
    table_id INTEGER,
    position INTEGER,                     -- NULL while a table still takes bets.
    moves    TEXT NOT NULL DEFAULT '[]',  -- JSON: [seat, move, mark…] in the order made.
    ended_at INTEGER
) STRICT;
CREATE INDEX rounds_by_shoe ON rounds (shoe_id);

-- A round's seats are in the order of their ids.
CREATE TABLE seats (
    id        INTEGER PRIMARY KEY,
    round_id  INTEGER NOT NULL REFERENCES rounds ON DELETE CASCADE,
    guild_id  INTEGER NOT NULL,
    user_id   INTEGER,  -- NULL once the member's data is deleted.
    bet       INTEGER NOT NULL CHECK (bet > 0),
    word      TEXT NOT NULL,  -- Its share of a table's player seed.
    net       INTEGER,  -- NULL while the hand is open.
    is_hinted INTEGER NOT NULL DEFAULT 0,  -- Whether the decision that it faces now was.
    is_graded INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX seats_by_round ON seats (round_id);
CREATE INDEX seats_by_member ON seats (guild_id, user_id);
CREATE UNIQUE INDEX one_open_hand ON seats (guild_id, user_id) WHERE net IS NULL;
CREATE INDEX seats_to_grade ON seats (guild_id, user_id) WHERE net IS NOT NULL AND NOT is_graded;

CREATE TABLE tables (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id      INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    channel_id    INTEGER NOT NULL,
    message_id    INTEGER,
    opener_id     INTEGER,
    bet           INTEGER NOT NULL,
    shoe_id       INTEGER NOT NULL,
    round_id      INTEGER,  -- NULL once it is closed.
    last_round_id INTEGER,
    deadline      INTEGER NOT NULL,
    is_lost       INTEGER NOT NULL,  -- Its message cannot be edited any more.
    version       INTEGER NOT NULL,  -- Counts its changes.
    shown         INTEGER NOT NULL   -- The version that its message shows.
) STRICT;

-- Running totals, so that no command reads a member's past rounds.
CREATE TABLE tallies (
    guild_id       INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    user_id        INTEGER NOT NULL,
    period         INTEGER NOT NULL,  -- 0 for all time, else the day number of a week's Monday.
    rounds         INTEGER NOT NULL,
    wins           INTEGER NOT NULL,
    pushes         INTEGER NOT NULL,
    blackjacks     INTEGER NOT NULL,
    net            INTEGER NOT NULL,
    streak         INTEGER NOT NULL,
    best_streak    INTEGER NOT NULL,
    biggest_win    INTEGER NOT NULL,
    graded         INTEGER NOT NULL DEFAULT 0,
    decisions      INTEGER NOT NULL DEFAULT 0,
    best_decisions INTEGER NOT NULL DEFAULT 0,
    expected       REAL NOT NULL DEFAULT 0,
    mistakes       REAL NOT NULL DEFAULT 0,
    luck           REAL NOT NULL DEFAULT 0,
    PRIMARY KEY (guild_id, user_id, period)
) STRICT, WITHOUT ROWID;
CREATE INDEX tallies_by_profit ON tallies (guild_id, period, net DESC);
CREATE INDEX tallies_by_win_rate ON tallies (guild_id, period, 1.0 * wins / rounds DESC) WHERE rounds >= 20;
CREATE INDEX tallies_by_skill ON tallies (guild_id, period, 1.0 * best_decisions / decisions DESC) WHERE decisions >= 20;

CREATE TABLE habits (
    guild_id INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    user_id  INTEGER NOT NULL,
    hand     TEXT NOT NULL,
    upcard   INTEGER NOT NULL,
    move     TEXT NOT NULL,
    best     TEXT NOT NULL,
    times    INTEGER NOT NULL,
    cost     REAL NOT NULL,
    PRIMARY KEY (guild_id, user_id, hand, upcard, move, best)
) STRICT, WITHOUT ROWID;

CREATE TABLE winners (
    guild_id INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    season   INTEGER NOT NULL,
    place    INTEGER NOT NULL,
    user_id  INTEGER,
    chips    INTEGER NOT NULL,
    ended_at INTEGER NOT NULL,
    PRIMARY KEY (guild_id, season, place)
) STRICT, WITHOUT ROWID;

CREATE TABLE log (
    id         INTEGER PRIMARY KEY,
    guild_id   INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    at         INTEGER NOT NULL,
    actor_id   INTEGER,  -- 0 is the host. NULL, here and below, is a member whose data is deleted.
    deed       TEXT NOT NULL,
    subject_id INTEGER,  -- 0 is nobody.
    reason     TEXT NOT NULL
) STRICT;
CREATE INDEX log_by_guild ON log (guild_id);

-- What waits for its asker's confirmation.
CREATE TABLE proposals (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    guild_id   INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    user_id    INTEGER NOT NULL,
    kind       TEXT NOT NULL,
    detail     TEXT NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT;

-- Interactions that have been acted on.
CREATE TABLE claims (id INTEGER PRIMARY KEY) STRICT;

-- The slash commands that Discord was last given, for one server or (scope 0) for all.
CREATE TABLE syncs (
    application_id INTEGER NOT NULL,
    scope          INTEGER NOT NULL,
    digest         TEXT NOT NULL,
    PRIMARY KEY (application_id, scope)
) STRICT, WITHOUT ROWID;
