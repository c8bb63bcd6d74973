"""The CPU simulator of hhoppe/blackjack (as of commit 2108a04), loaded from a checkout. It forks, so it needs POSIX.

Its blackjack.py is a notebook that runs for minutes and calls web sites, so it is never imported. Only the definitions
that the simulator reaches are run, and an audit hook refuses the network.
"""

import ast
import contextlib
import enum
import multiprocessing
import sys
import types

ENTRY = "monte_carlo_house_edge_cpu"
SAFE_MODULES = {"collections", "dataclasses", "enum", "functools", "itertools", "math", "multiprocessing", "typing"}
SAFE_MODULES |= {"collections.abc", "warnings", "numba", "numpy", "numpy.typing"}
UNSAFE_NAMES = {"urllib", "requests", "http", "socket", "subprocess", "os", "open", "eval", "exec", "__import__"}
NETWORK_EVENTS = {"socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto", "urllib.Request"}


def peer_simulator(checkout):
    """A function, warmed up, that plays `vegas` on some processes and says how many rounds that was."""
    peer = _load(checkout / "blackjack.py")
    peer.EFFORT = 1  # From here on this only makes the strategy table, which is not timed, quick to derive.
    vegas, basic = peer.Rules(num_decks=6, hit_soft17=False, cut_card=6 * 52 - 78), peer.Strategy()

    def play(jobs, rounds_each=10_000_000):
        peer.multiprocessing = types.SimpleNamespace(cpu_count=lambda: jobs, get_context=multiprocessing.get_context)
        return getattr(peer, ENTRY)(vegas, basic, rounds_each * jobs, parallel=jobs > 1, quiet=True)[1]

    play(1, 10_000)
    return play


def _load(path):
    sys.addaudithook(_refuse_network)
    body = ast.parse(path.read_text(encoding="utf-8")).body
    body = body[: list(map(_name, body)).index(ENTRY) + 1]
    stand_ins = {
        "EFFORT": 2,  # The peer's default, which inlines its kernel.
        "USE_CUDA": False,
        "OrderedEnum": _Ranked,
        "tqdm_stdout": _NoProgress,
        "multiprocessing_is_available": lambda: True,  # The peer's own says no on two cores.
        "hh": types.SimpleNamespace(selective_lru_cache=_cache_by_position, check_eq=_check_equal),
    }
    definitions = {_name(node): node for node in body}
    reached, to_visit = set(), [ENTRY]
    while to_visit:
        name = to_visit.pop()
        if name in UNSAFE_NAMES:
            sys.exit(f"{path}: the simulator now reaches `{name}`. Check out commit 2108a04.")
        if name in definitions and name not in reached and name not in stand_ins:
            reached.add(name)
            to_visit += [node.id for node in ast.walk(definitions[name]) if isinstance(node, ast.Name)]
    kept = [node for node in body if _is_safe_import(node) or _name(node) in reached]
    peer = sys.modules["hhoppe"] = types.ModuleType("hhoppe")  # Its workers pickle by the module's name.
    vars(peer).update(stand_ins)
    exec(compile(ast.Module(kept, []), path, "exec"), vars(peer))
    return peer


def _name(node):
    match node:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return name
        case ast.Assign(targets=[ast.Name(id=name), *_]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
    return None


def _is_safe_import(node):
    if isinstance(node, ast.Import):
        return all(alias.name in SAFE_MODULES for alias in node.names)
    return isinstance(node, ast.ImportFrom) and node.module in SAFE_MODULES - {"numba"}


def _refuse_network(event, _):
    if event in NETWORK_EVENTS:
        raise RuntimeError(f"The peer tried to use the network ({event}).")


class _Ranked(enum.Enum):
    def __lt__(self, other):
        return self.value < other.value


class _NoProgress(contextlib.AbstractContextManager):
    def __init__(self, items=(), **_):
        self.items = items

    def __iter__(self):
        return iter(self.items)

    def __exit__(self, *_):
        pass

    def update(self, _):
        pass


def _cache_by_position(**_):
    def decorate(function):
        known = {}

        def cached(*arguments, **keywords):
            if arguments not in known:
                known[arguments] = function(*arguments, **keywords)
            return known[arguments]

        return cached

    return decorate


def _check_equal(left, right):
    assert left == right
