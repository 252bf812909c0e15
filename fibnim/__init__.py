"""Check, refute and prove claims about Fibonacci Nim and other heap games.

The names in `__all__` are the public API, and `__init__.pyi` lists them. All else is private.
"""

__version__ = "0.2.0"


def __getattr__(name: str) -> object:
    """Each name loads on first use, so that the command line starts fast.

    Even the loader waits: `python -m fibnim` would look for it in the current folder.
    """
    import lazy_loader

    load, _, names = lazy_loader.attach_stub(__name__, __file__)
    globals().update(__getattr__=load, __all__=names)
    return names if name == "__all__" else load(name)


def __dir__() -> list[str]:
    from fibnim import __all__

    return [*__all__, "__version__"]
