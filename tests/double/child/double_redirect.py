"""What to change in discord.py so that it talks to the double. A child process imports this file alone."""

ADDRESS_VARIABLE = "DOUBLE_ADDRESS"


async def identify_at_once(client, shard_id, *, initial=False):
    """discord.py sleeps five seconds between identifies, for a limit that the double does not have."""


def redirects(address):
    import discord
    import yarl

    host, _, port = address.partition(":")
    if host != "127.0.0.1" or not port.isdigit():
        raise ValueError(f"{address!r} is not a port on the loopback interface")
    changes = [
        (discord.http.Route, "BASE", f"https://{address}/api/v10"),
        (discord.asset.Asset, "BASE", f"https://{address}/cdn"),
        (discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(f"wss://{address}/ws")),
        (discord.Client, "before_identify_hook", identify_at_once),
    ]
    if renamed := [name for owner, name, _ in changes if not hasattr(owner, name)]:
        raise AttributeError(f"discord.py no longer has {renamed}")
    return changes
