"""Check, refute and prove claims about Fibonacci Nim and other take-away games.

The names in `__all__` are the public API, and `__init__.pyi` lists them. All else is private.
"""

import lazy_loader

__version__ = "0.2.0"

# Each name loads on first use, so that the command line starts fast.
__getattr__, _, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
