"""Turn a typed command into an interaction's data, with the checks that Discord's client makes first."""

from .attachments import Upload
from .limits import LARGEST_INTEGER
from .refusals import ClientRefusal
from .roles import Role
from .wire import Option


def command_data(member, typed, values, focused=None):
    name, *path = typed.split()
    node = command = find_command(member, name)
    data = inner = {key: command[key] for key in ("id", "name", "type", "guild_id") if key in command}
    for word in path:
        node = next((one for one in subcommands(node) if one["name"] == word), None)
        if node is None:
            raise ClientRefusal(f"there is no /{typed}")
        inner["options"] = [{"name": word, "type": node["type"]}]
        inner = inner["options"][0]
    if subcommands(node):
        raise ClientRefusal(f"/{typed} needs a subcommand")

    declared = {option["name"]: option for option in node.get("options") or ()}
    if unknown := values.keys() - declared.keys():
        raise ClientRefusal(f"/{typed} has no option {sorted(unknown)}")
    if focused and not declared[focused].get("autocomplete"):
        raise ClientRefusal(f"{focused} of /{typed} has no autocomplete")
    missing = [key for key, option in declared.items() if option.get("required") and key not in values]
    if missing and not focused:
        raise ClientRefusal(f"/{typed} needs {missing}")
    inner["options"] = [option_data(declared[key], value, key == focused) for key, value in values.items()]

    if named := {
        str(value.id): value.payload() for key, value in values.items() if declared[key]["type"] == Option.USER
    }:
        data["resolved"] = {"users": {key: payload.pop("user") for key, payload in named.items()}, "members": named}
    if roles := {str(value.id): value.payload() for value in values.values() if isinstance(value, Role)}:
        data.setdefault("resolved", {})["roles"] = roles
    for key, value in values.items():
        if declared[key]["type"] == Option.CHANNEL:
            channel = value.payload() | {"permissions": str(member.permissions)}
            data.setdefault("resolved", {}).setdefault("channels", {})[str(value.id)] = channel
    if uploads := [value for value in values.values() if isinstance(value, Upload)]:
        served = map(member.guild.discord.attachments.add, uploads)
        data.setdefault("resolved", {})["attachments"] = {payload["id"]: payload for payload in served}
    return data


def find_command(member, name):
    synced = member.guild.discord.commands
    command = synced.get(member.guild.id, {}).get(name) or synced.get(None, {}).get(name)
    if command is None:
        raise ClientRefusal(f"/{name} was not synced")
    if not member.guild.offers(command, member):
        raise ClientRefusal(f"/{name} is not offered to {member.name} here")
    needed = command.get("default_member_permissions")
    is_let_in = member.admin or name in member.delegated
    if needed is not None and not is_let_in and (int(needed) == 0 or int(needed) & ~member.permissions):
        raise ClientRefusal(f"{member.name} may not use /{name}")
    return command


def subcommands(node):
    return [option for option in node.get("options") or () if option["type"] <= Option.GROUP]


def option_data(option, value, focused):
    about = {"name": option["name"], "type": option["type"]}
    if focused:
        return about | {"value": str(value), "focused": True}
    choices = [choice["value"] for choice in option.get("choices") or ()]
    if not fits(option, value) or (choices and value not in choices):
        raise ClientRefusal(f"{option['name']} does not take {value!r:.80}")
    is_id = option["type"] in (Option.USER, Option.CHANNEL, Option.ROLE, Option.ATTACHMENT)
    return about | {"value": str(value.id) if is_id else value}


def fits(option, value):
    match option["type"]:
        case Option.STRING:
            return type(value) is str and (option.get("min_length") or 1) <= len(value) <= option.get(
                "max_length", 6000
            )
        case Option.INTEGER:
            least, most = option.get("min_value", -LARGEST_INTEGER), option.get("max_value", LARGEST_INTEGER)
            return type(value) is int and least <= value <= most
        case Option.BOOLEAN:
            return type(value) is bool
        case Option.USER:
            return hasattr(value, "mention")
        case Option.CHANNEL:
            return not option.get("channel_types") or value.payload()["type"] in option["channel_types"]
        case Option.ROLE:
            return isinstance(value, Role)
        case Option.ATTACHMENT:
            return isinstance(value, Upload)
    raise NotImplementedError(f"the double has no options of type {option['type']}")
