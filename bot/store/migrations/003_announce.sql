-- Whom the bot gave a champion's role, or tried to. Discord lists a role's members only with a privileged intent.
CREATE TABLE champions (
    guild_id INTEGER NOT NULL REFERENCES guilds ON DELETE CASCADE,
    user_id  INTEGER NOT NULL,
    role_id  INTEGER NOT NULL,
    PRIMARY KEY (guild_id, user_id, role_id)
) STRICT, WITHOUT ROWID;
