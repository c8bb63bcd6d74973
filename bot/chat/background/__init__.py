"""This package holds what the bot does unasked."""
