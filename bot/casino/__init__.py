"""This package holds what a member, an admin or the host can do.

Each use case is one function and one transaction; none knows of Discord.
"""
