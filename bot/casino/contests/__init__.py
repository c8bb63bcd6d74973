"""This package runs duels and tournaments. Each has a casino of its own; only stakes and prizes touch wallets."""
