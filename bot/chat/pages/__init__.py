"""This package decides what each Discord message shows.

Every function is pure: it takes a result from `bot.casino` and returns a `Page`, which has no language yet.
"""
