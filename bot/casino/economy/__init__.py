"""Wallets, the limits on them, rankings, and balances moving in and out."""
