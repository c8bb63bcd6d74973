"""This package decides what a server is told unasked, and who has its champion's role."""
