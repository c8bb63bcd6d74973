"""Duels and tournaments. Their hands are played by `play`, from a purse; only stakes and prizes touch wallets."""
