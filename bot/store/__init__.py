"""This package holds every line of SQL, and the migrations. Only `ledger` writes balances."""
