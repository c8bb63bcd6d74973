"""This package holds what members read as data, and the languages that turn that data into strings."""
