"""Hints before a move, and grades after a round. Both use the cards on the table alone."""
