"""Rounds: dealing them, alone or at a table, their shoes, and looking back at them."""
