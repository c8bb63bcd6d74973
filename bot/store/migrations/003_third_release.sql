-- One row, which tells this database from others, and this file from its copies.
CREATE TABLE identity (
    database_id    TEXT NOT NULL,  -- Its backups have the same.
    stamp          TEXT NOT NULL,  -- New after each checkpoint, and in each backup. wal.py says why.
    previous_stamp TEXT
) STRICT;

-- A database that has been played in is named after its first transfer, by which its older backups are known too.
INSERT INTO identity (database_id, stamp) VALUES (
    ifnull((SELECT guild_id || '-' || id || '-' || at FROM transfers ORDER BY id LIMIT 1), hex(randomblob(16))),
    hex(randomblob(16))
);
