-- A server's daily challenge. Its questions follow from the seed and the rules.
CREATE TABLE challenges (
    guild_id INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    day      INTEGER NOT NULL,  -- The day number in the server's time zone.
    seed     TEXT NOT NULL,
    rules    TEXT NOT NULL,     -- Every key spelled out.
    began_at INTEGER NOT NULL,
    PRIMARY KEY (guild_id, day)
) STRICT, WITHOUT ROWID;
CREATE INDEX challenges_by_age ON challenges (began_at);

-- A member's one try at it. Costs are in hundredths of a chip per 100 bet, so that equal ones tie exactly.
CREATE TABLE attempts (
    guild_id  INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    user_id   INTEGER NOT NULL,
    day       INTEGER NOT NULL,
    name      TEXT NOT NULL,
    answers   TEXT NOT NULL,     -- JSON: [move, cost] in the order asked.
    cost      INTEGER,           -- Their sum. NULL until the last is in.
    streak    INTEGER NOT NULL,  -- Days finished in a row, with this one. 0 until then.
    is_shared INTEGER NOT NULL,
    is_erased INTEGER NOT NULL,  -- The row then only stands in the way of a second try.
    PRIMARY KEY (guild_id, user_id, day)
) STRICT, WITHOUT ROWID;
CREATE INDEX attempts_by_cost ON attempts (guild_id, day, cost);

-- Each cell of the strategy chart that a member has practised, as of their last answer to it.
CREATE TABLE drills (
    guild_id INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    user_id  INTEGER NOT NULL,
    hand     TEXT NOT NULL,
    upcard   INTEGER NOT NULL,
    code     TEXT NOT NULL,     -- What the chart said there.
    in_a_row INTEGER NOT NULL,  -- Right answers.
    turn     INTEGER NOT NULL,  -- Which of all the member's answers it was, from 1.
    slips    INTEGER NOT NULL,  -- The mistakes that they had made there in play.
    PRIMARY KEY (guild_id, user_id, hand, upcard)
) STRICT, WITHOUT ROWID;
