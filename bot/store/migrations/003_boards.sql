-- Off the boards: by an admin's choice, or since Discord said that the member is gone.
ALTER TABLE members ADD COLUMN is_hidden INTEGER NOT NULL DEFAULT 0;
ALTER TABLE members ADD COLUMN has_left INTEGER NOT NULL DEFAULT 0;

-- The last week in which a member deleted their totals, as a tally's period. What they play next is not the whole story.
ALTER TABLE members ADD COLUMN wiped_week INTEGER NOT NULL DEFAULT 0;

-- So that the flows between members are found without reading the ledger.
CREATE INDEX gifts ON transfers (guild_id, source, target, amount) WHERE source > 0 AND target > 0;
