-- One row, which tells this database from others, and this file from its copies.
CREATE TABLE identity (
    database_id    TEXT NOT NULL,  -- Its backups have the same.
    stamp          TEXT NOT NULL,  -- New after each checkpoint, and in each backup. wal.py says why.
    previous_stamp TEXT,
    needs_log      INTEGER NOT NULL DEFAULT 0  -- True in the file by itself, while newer play goes to its -wal.
) STRICT;

-- A database that has been played in is named after its first transfer, by which its older backups are known too.
INSERT INTO identity (database_id, stamp) VALUES (
    ifnull((SELECT guild_id || '-' || id || '-' || at FROM transfers ORDER BY id LIMIT 1), hex(randomblob(16))),
    hex(randomblob(16))
);

-- The servers where a bot's app was found without its user.
CREATE TABLE app_only_guilds (
    bot_id   INTEGER NOT NULL,
    guild_id INTEGER NOT NULL,
    PRIMARY KEY (bot_id, guild_id)
) STRICT, WITHOUT ROWID;

-- The spans in which a process had all of its shards connected. The gaps between those that cover a server are its
-- outages, which break nobody's streak. Shard 0 of 1 covers every server.
CREATE TABLE uptimes (
    id           INTEGER PRIMARY KEY,
    first_shard  INTEGER NOT NULL,
    last_shard   INTEGER NOT NULL,
    total_shards INTEGER NOT NULL,
    began_at     INTEGER NOT NULL,
    ended_at     INTEGER NOT NULL
) STRICT;

-- The shards that a process was given. Its `shards` is how many connections it makes for them.
ALTER TABLE heartbeats ADD COLUMN first_shard INTEGER NOT NULL DEFAULT 0;
ALTER TABLE heartbeats ADD COLUMN last_shard INTEGER NOT NULL DEFAULT 0;
ALTER TABLE heartbeats ADD COLUMN total_shards INTEGER NOT NULL DEFAULT 1;

-- The latest turn to log in to Discord that a process has taken.
ALTER TABLE clock ADD COLUMN login_at REAL NOT NULL DEFAULT 0;

-- Plain names. Renaming rewrites no row. An index could be renamed only by building it again, so each keeps its name.
ALTER TABLE proposals RENAME TO confirmations;
ALTER TABLE tallies RENAME TO stats;
ALTER TABLE habits RENAME TO mistakes;
ALTER TABLE sightings RENAME TO known_guilds;
ALTER TABLE members RENAME COLUMN deleted_at TO last_deletion_at;
ALTER TABLE members RENAME COLUMN erased_at TO tombstone_since;
ALTER TABLE members RENAME COLUMN wiped_week TO stats_deleted_week;
ALTER TABLE log RENAME COLUMN deed TO action;
ALTER TABLE log RENAME COLUMN is_untied TO transfers_unknown;
ALTER TABLE seats RENAME COLUMN word TO seed_part;
ALTER TABLE entries RENAME COLUMN word TO seed_part;
ALTER TABLE drills RENAME COLUMN slips TO mistakes_in_play;

-- A casino is a set of accounts, members, shoes and rounds between which chips can move. A server's casino has that
-- server's id. From here on, `guild_id` always means a Discord server.
ALTER TABLE guilds RENAME TO casinos;
ALTER TABLE accounts RENAME COLUMN guild_id TO casino_id;
ALTER TABLE transfers RENAME COLUMN guild_id TO casino_id;
ALTER TABLE members RENAME COLUMN guild_id TO casino_id;
ALTER TABLE shoes RENAME COLUMN guild_id TO casino_id;
ALTER TABLE seats RENAME COLUMN guild_id TO casino_id;
ALTER TABLE stats RENAME COLUMN guild_id TO casino_id;
ALTER TABLE mistakes RENAME COLUMN guild_id TO casino_id;
ALTER TABLE winners RENAME COLUMN guild_id TO casino_id;
ALTER TABLE log RENAME COLUMN guild_id TO casino_id;
ALTER TABLE confirmations RENAME COLUMN guild_id TO casino_id;
ALTER TABLE contests RENAME COLUMN guild_id TO casino_id;
ALTER TABLE entries RENAME COLUMN guild_id TO casino_id;
ALTER TABLE challenges RENAME COLUMN guild_id TO casino_id;
ALTER TABLE attempts RENAME COLUMN guild_id TO casino_id;
ALTER TABLE drills RENAME COLUMN guild_id TO casino_id;
ALTER TABLE champions RENAME COLUMN guild_id TO casino_id;
ALTER TABLE drops RENAME COLUMN guild_id TO casino_id;

-- When a bar ends by itself, or 0.
ALTER TABLE members ADD COLUMN barred_until INTEGER NOT NULL DEFAULT 0;

-- Rescues. A member whose data is deleted has no chips, and must not get one for that.
ALTER TABLE members ADD COLUMN rescue_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE members ADD COLUMN rescue_due INTEGER NOT NULL DEFAULT 0;
ALTER TABLE members ADD COLUMN is_broke_by_choice INTEGER NOT NULL DEFAULT 0;
UPDATE members SET is_broke_by_choice = 1 WHERE tombstone_since NOTNULL;
INSERT INTO accounts (casino_id, id) SELECT id, -11 FROM casinos;

-- Both are 0 outside the bot's own casino: the day on which a member last acted there, as the time of its start in UTC,
-- and how long their break there also holds in every other casino.
ALTER TABLE members ADD COLUMN used_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE members ADD COLUMN break_everywhere_until INTEGER NOT NULL DEFAULT 0;
CREATE INDEX members_by_use ON members (casino_id, used_at) WHERE used_at > 0;

-- Where a drop is posted. Its message's id is kept until the message says that the drop has ended.
ALTER TABLE drops ADD COLUMN channel_id INTEGER NOT NULL DEFAULT 0;
ALTER TABLE drops ADD COLUMN message_id INTEGER;
ALTER TABLE drops ADD COLUMN language TEXT NOT NULL DEFAULT '';
CREATE INDEX drops_on_show ON drops (ends_at) WHERE message_id NOTNULL;

-- A confirmation's details are one JSON object. Version 2 had plain text, words with spaces between, and JSON.
UPDATE confirmations SET detail = '[' || replace(detail, ' ', ',') || ']' WHERE kind = 'import';
UPDATE confirmations SET detail = '[' || CAST(detail AS INTEGER) || ',' || substr(detail, instr(detail, '[') + 1)
WHERE kind = 'grant';
UPDATE confirmations SET detail = CASE kind
    WHEN 'break' THEN json_object('seconds', CAST(detail AS INTEGER))
    WHEN 'call off' THEN json_object('contest_id', CAST(detail AS INTEGER))
    WHEN 'undo' THEN json_object('entry_id', CAST(detail AS INTEGER))
    WHEN 'rules' THEN json_object('rules', detail)
    WHEN 'season' THEN json_object('reason', detail)
    WHEN 'import' THEN json_object('import_id', json_extract(detail, '$[0]'), 'count', json_extract(detail, '$[1]'),
                                   'chips', json_extract(detail, '$[2]'))
    WHEN 'drop' THEN json_object('amount', json_extract(detail, '$[0]'), 'role_id', json_extract(detail, '$[1]'),
                                 'seconds', json_extract(detail, '$[2]'), 'reason', json_extract(detail, '$[3]'),
                                 'channel_id', 0)
    WHEN 'grant' THEN json_object('user_id', json_extract(detail, '$[0]'), 'action', json_extract(detail, '$[1]'),
                                  'name', json_extract(detail, '$[2]'), 'reason', json_extract(detail, '$[4]'),
                                  'chips', CAST(json_extract(detail, '$[3]') AS INTEGER))
    WHEN 'tournament' THEN detail
    ELSE '{}'
END;

-- `kind` is a `CasinoKind`. A contest's casino has a parent, which holds its escrow and is the contest's `casino_id`.
-- Version 2 told such a casino only by its id, which was minus the contest's.
ALTER TABLE casinos ADD COLUMN kind TEXT NOT NULL DEFAULT 'server';
ALTER TABLE casinos ADD COLUMN parent_id INTEGER REFERENCES casinos;
ALTER TABLE contests ADD COLUMN own_casino_id INTEGER NOT NULL DEFAULT 0;
UPDATE contests SET own_casino_id = -id;
UPDATE casinos SET kind = 'contest', parent_id = (SELECT casino_id FROM contests WHERE id = -casinos.id) WHERE id < 0;
CREATE INDEX casinos_by_parent ON casinos (parent_id);
CREATE INDEX casinos_with_wallets ON casinos (id) WHERE kind != 'contest';

-- The house's account for the shop.
INSERT INTO accounts (casino_id, id) SELECT id, -10 FROM casinos;

CREATE TABLE roles_on_sale (
    casino_id       INTEGER NOT NULL REFERENCES casinos ON DELETE CASCADE,
    role_id         INTEGER NOT NULL,
    price           INTEGER NOT NULL CHECK (price > 0),
    seconds         INTEGER NOT NULL,  -- How long a purchase lasts. 0 is for good.
    disabled_reason TEXT,              -- Why the bot has stopped selling it, if it has.
    PRIMARY KEY (casino_id, role_id)
) STRICT, WITHOUT ROWID;

-- A purchase is of a look or of a role. Once its member's data is deleted, it names neither them nor what they bought.
CREATE TABLE purchases (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    casino_id INTEGER NOT NULL REFERENCES casinos ON DELETE CASCADE,
    user_id   INTEGER,
    look      TEXT,
    role_id   INTEGER,
    price     INTEGER NOT NULL CHECK (price > 0),
    seconds   INTEGER NOT NULL,
    at        INTEGER NOT NULL,
    state     TEXT NOT NULL  -- A `PurchaseState`.
) STRICT;
CREATE INDEX purchases_by_member ON purchases (casino_id, user_id);

-- The looks that a member uses, and when they had joined the server as of the last role that the bot gave them.
ALTER TABLE members ADD COLUMN felt TEXT NOT NULL DEFAULT 'green';
ALTER TABLE members ADD COLUMN card_back TEXT NOT NULL DEFAULT 'blue';
ALTER TABLE members ADD COLUMN joined_at INTEGER NOT NULL DEFAULT 0;

-- A role that the bot gives is won, bought or both. The rows so far are champions', and were given.
ALTER TABLE champions RENAME TO given_roles;
ALTER TABLE given_roles ADD COLUMN is_champion INTEGER NOT NULL DEFAULT 1;
ALTER TABLE given_roles ADD COLUMN paid_until INTEGER NOT NULL DEFAULT 0;
ALTER TABLE given_roles ADD COLUMN is_given INTEGER NOT NULL DEFAULT 1;
UPDATE jobs SET kind = 'sync role', state = json_set(state, '$.was_given', 1)
WHERE kind = 'move role' AND json_extract(state, '$.user_id') NOTNULL;

-- The challenge is ranked by right answers, and by cost only among equals. A right answer is stored as `["hit", 0]`.
ALTER TABLE attempts ADD COLUMN right_answers INTEGER NOT NULL DEFAULT 0;
UPDATE attempts SET right_answers = (length(answers) - length(replace(answers, ', 0]', ''))) / length(', 0]');
DROP INDEX attempts_by_cost;
CREATE INDEX attempts_by_result ON attempts (casino_id, day, right_answers DESC, cost);

-- Earlier releases called some of the chart's own moves mistakes, and did not count an ignored hint. Every grade comes
-- from a round that is still stored, so the grades are dropped, and the coach works them out again.
UPDATE seats SET is_graded = 0 WHERE is_graded AND user_id NOTNULL;
UPDATE stats SET graded = 0, decisions = 0, best_decisions = 0,
                 expected = 0, mistakes = 0, luck = 0, rounding = 0, forgone = 0 WHERE graded;
UPDATE members SET best_in_a_row = 0 WHERE best_in_a_row;
DELETE FROM mistakes;

-- What a member won on each day that they played, for their graph. A contest's casino has no such rows.
CREATE TABLE member_days (
    casino_id INTEGER NOT NULL REFERENCES casinos ON DELETE CASCADE,
    user_id   INTEGER NOT NULL,
    day       INTEGER NOT NULL,  -- The day number in the server's time zone.
    net       INTEGER NOT NULL,
    luck      REAL NOT NULL,     -- The part of the net that was luck, in the rounds that are graded.
    PRIMARY KEY (casino_id, user_id, day)
) STRICT, WITHOUT ROWID;

-- What each of the house's accounts gained on each day. A contest's casino, the table and the escrow have no such rows.
-- Day 0 holds all that came before the upgrade, until a job has moved it to its days.
CREATE TABLE house_days (
    casino_id INTEGER NOT NULL REFERENCES casinos ON DELETE CASCADE,
    day       INTEGER NOT NULL,
    account   INTEGER NOT NULL,
    chips     INTEGER NOT NULL,
    PRIMARY KEY (casino_id, day, account)
) STRICT, WITHOUT ROWID;
INSERT INTO house_days SELECT casinos.id, 0, accounts.id, balance
FROM casinos CROSS JOIN accounts ON casino_id = casinos.id
WHERE kind != 'contest' AND accounts.id < 0 AND accounts.id != -8 AND balance;

-- The finished seats whose nets are not yet in `member_days`. A job adds them, since SQL knows no time zones.
CREATE TABLE uncounted_seats (
    seat_id   INTEGER PRIMARY KEY REFERENCES seats ON DELETE CASCADE,
    casino_id INTEGER NOT NULL
) STRICT;
INSERT INTO uncounted_seats SELECT id, casino_id FROM seats
WHERE net NOTNULL AND user_id NOTNULL AND casino_id IN (SELECT id FROM casinos WHERE kind != 'contest');
CREATE INDEX uncounted_seats_by_casino ON uncounted_seats (casino_id);

-- A job that covers every casino names none. No key: the job that deletes a casino outlasts it.
ALTER TABLE jobs ADD COLUMN casino_id INTEGER;
UPDATE jobs SET casino_id = nullif(guild_id, 0);
DROP INDEX one_closing_job;
ALTER TABLE jobs DROP COLUMN guild_id;
CREATE UNIQUE INDEX one_closing_job ON jobs (casino_id) WHERE closes;
CREATE INDEX deletions ON jobs (casino_id) WHERE kind = 'delete member';
INSERT INTO jobs (casino_id, kind, state, closes, due_at, saved_at)
SELECT id, 'fill in days', json_object('up_to_transfer', ifnull(newest, 0)), 0, 0, 0
FROM (SELECT id, (SELECT max(id) FROM transfers WHERE casino_id = casinos.id) AS newest
      FROM casinos WHERE kind != 'contest')
WHERE newest NOTNULL OR id IN (SELECT casino_id FROM uncounted_seats);

-- A tournament may have a role that entrants need, and one to notify at its start. If its channel was chosen, its post
-- goes there and not to the channel for announcements. `post_id` is that message, once it has been sent.
ALTER TABLE contests ADD COLUMN role_id INTEGER;
ALTER TABLE contests ADD COLUMN notify_role_id INTEGER;
ALTER TABLE contests ADD COLUMN is_channel_chosen INTEGER NOT NULL DEFAULT 0;
ALTER TABLE contests ADD COLUMN post_channel_id INTEGER;
ALTER TABLE contests ADD COLUMN post_id INTEGER;
ALTER TABLE contests ADD COLUMN weekly_terms TEXT NOT NULL DEFAULT '';  -- JSON. Empty if it repeats on its own terms.
ALTER TABLE contests ADD COLUMN placed INTEGER;  -- At the end, how many have been given their places so far.
CREATE INDEX jobs_of_casino ON jobs (casino_id, kind);

-- Only an entrant who has played every hand or lost the stack has a final stack, and with it a rank. Version 2 ranked
-- everyone by score, and the tournaments that it decided keep their results.
ALTER TABLE entries ADD COLUMN final_stack INTEGER;
UPDATE entries SET final_stack = (
    SELECT CASE WHEN kind = 'tournament' AND state IN ('paying', 'over') THEN max(score, 0)
                WHEN played >= hands OR score + min_bet * (hands - played) < min_bet
                THEN score + min_bet * (hands - played) END
    FROM contests WHERE id = contest_id
);
CREATE INDEX entries_by_final_stack ON entries (contest_id, is_out, final_stack DESC) WHERE final_stack NOTNULL;
CREATE INDEX entries_not_owed ON entries (contest_id) WHERE NOT is_owed;

-- The public message of a table or a duel, which the bot keeps up to date, and its deadline.
CREATE TABLE live_messages (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,  -- Its rounds have this as their `table_id`.
    casino_id    INTEGER NOT NULL REFERENCES casinos ON DELETE CASCADE,
    guild_id     INTEGER,           -- The server that its channel is in, if any.
    channel_id   INTEGER NOT NULL,
    contest_id   INTEGER,           -- The duel that it shows. NULL for a table.
    message_id   INTEGER,
    is_open      INTEGER NOT NULL,  -- Whether its game goes on.
    is_lost      INTEGER NOT NULL,  -- It cannot be edited any more.
    deadline     INTEGER NOT NULL,
    owed_seconds INTEGER NOT NULL,  -- The time that its players get once it shows them where things stand.
    version      INTEGER NOT NULL,  -- Counts its game's changes.
    shown        INTEGER NOT NULL   -- The version that it shows.
) STRICT;
CREATE INDEX live_messages_by_casino ON live_messages (casino_id);
UPDATE sqlite_sequence SET name = 'live_messages' WHERE name = 'tables';
INSERT INTO live_messages
SELECT id, guild_id, guild_id, channel_id, contest_id, message_id, round_id NOTNULL, is_lost, deadline, owed_seconds,
       version, shown
FROM tables;

CREATE TABLE new_tables (
    id            INTEGER PRIMARY KEY REFERENCES live_messages ON DELETE CASCADE,
    opener_id     INTEGER,
    bet           INTEGER NOT NULL,
    shoe_id       INTEGER NOT NULL,
    round_id      INTEGER,       -- NULL once it is closed.
    last_round_id INTEGER,
    language      TEXT NOT NULL  -- The one that it was opened in.
) STRICT;
INSERT INTO new_tables
SELECT id, opener_id, bet, shoe_id, round_id, last_round_id, language FROM tables WHERE contest_id ISNULL;
DROP TABLE tables;
ALTER TABLE new_tables RENAME TO tables;
