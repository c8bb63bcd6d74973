"""This package holds the Discord bot and the `blackjack` command.

Nothing in this package is a public Python interface.
"""
