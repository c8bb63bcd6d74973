"""This package holds wallets, the limits on them, rankings, and balances that move in and out."""
