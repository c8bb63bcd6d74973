"""Checks that the compiled libraries load. On a small or old machine one can be installed and still fail to."""

import importlib

_COMPILED = {"numpy": "NumPy", "PIL.Image": "Pillow", "aiohttp": "aiohttp"}
_LONGEST_CAUSE = 200


def failure() -> str | None:
    """Return a line that names the first library that cannot load, with the cause and the way out."""
    for module, name in _COMPILED.items():
        try:
            importlib.import_module(module)
        except (ImportError, RuntimeError) as error:  # NumPy raises the second on a processor that is too old.
            cause = " ".join(str(error.__cause__ or error).split())[:_LONGEST_CAUSE]
            return (
                f"{name} cannot load on this machine ({cause}). Run `pip install --force-reinstall {name.lower()}`. "
                'For a Raspberry Pi or an old processor, see "Symptoms" in docs/troubleshooting.md.'
            )
    return None
