"""This package gives members a say over their own play and data."""
