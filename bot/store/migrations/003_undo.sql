-- The entry of the log that a transfer was made for. Its other side is a book, so the larger id is the wallet.
ALTER TABLE transfers ADD COLUMN entry_id INTEGER;
-- An undo names the entry that it reverses, and the chips that it could not move.
ALTER TABLE log ADD COLUMN undoes INTEGER;
ALTER TABLE log ADD COLUMN missed INTEGER;
ALTER TABLE log ADD COLUMN is_untied INTEGER NOT NULL DEFAULT 0;  -- Which transfers are its own is not known.
CREATE UNIQUE INDEX one_undo ON log (undoes) WHERE undoes NOTNULL;

-- Version 1 wrote an entry and its transfers in the same second. They are tied where no other entry fits as well.
CREATE TABLE ties (guild_id, at, book, wallet, entry_id, PRIMARY KEY (guild_id, at, book, wallet)) WITHOUT ROWID;
INSERT INTO ties
SELECT guild_id, at, CASE deed WHEN 'import' THEN -5 WHEN 'season' THEN -6 ELSE -4 END AS book, subject_id, id FROM log
WHERE deed IN ('grant', 'take', 'set', 'import', 'season') AND subject_id NOTNULL
GROUP BY guild_id, at, book, subject_id HAVING count(*) = 1;
UPDATE transfers SET entry_id = (
    SELECT entry_id FROM ties WHERE (ties.guild_id, ties.at) = (transfers.guild_id, transfers.at)
    AND book = iif(source IN (-4, -5, -6), source, target) AND wallet = iif(book = -4, max(source, target), 0))
WHERE source IN (-4, -5, -6) OR target IN (-4, -5, -6);
DROP TABLE ties;
CREATE INDEX transfers_by_entry ON transfers (entry_id) WHERE entry_id NOTNULL;
CREATE INDEX entries_of_wallet ON transfers (guild_id, max(source, target), entry_id) WHERE entry_id NOTNULL;
UPDATE log SET is_untied = 1 WHERE NOT EXISTS (SELECT 1 FROM transfers WHERE entry_id = log.id);

-- Chips that each member can take once. Who has is in the ledger.
CREATE TABLE drops (
    guild_id INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    id       INTEGER NOT NULL,  -- Of the interaction that made it, which a restored file cannot hand out again.
    entry_id INTEGER NOT NULL,
    amount   INTEGER NOT NULL,
    role_id  INTEGER,           -- NULL for everyone.
    began_at INTEGER NOT NULL,
    ends_at  INTEGER NOT NULL,
    PRIMARY KEY (guild_id, id)
) STRICT, WITHOUT ROWID;
