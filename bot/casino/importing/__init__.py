"""Reads another bot's file of balances, for the command line and for Discord. Nothing here touches the database."""
