-- When a member may next begin a table's shoe without having played the one before to its cut.
ALTER TABLE members ADD COLUMN may_change_table_at INTEGER NOT NULL DEFAULT 0;
