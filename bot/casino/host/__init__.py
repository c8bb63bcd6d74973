"""Looks after the bot as a whole: its backups, audit, health and upkeep, and the servers that it is in."""
