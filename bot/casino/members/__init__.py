"""A member's say over their own play and data."""
