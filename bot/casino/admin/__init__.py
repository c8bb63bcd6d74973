"""Holds what a server's admins and moderators can do. Discord decides who they are, and each action is logged."""
