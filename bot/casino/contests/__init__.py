"""Duels and tournaments. Each is played in a casino of its own; only stakes and prizes touch wallets."""
