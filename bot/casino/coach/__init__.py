"""This package teaches the game: hints, grades, the daily challenge and practice. It sees only face-up cards."""
