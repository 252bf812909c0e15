"""Keeping the current folder off the import path, since anyone may have left a module there."""

import os
import sys


def safe_import_path() -> list[str]:
    """`sys.path` without the current folder, unless this fibnim was itself found there."""
    here, home = map(os.path.realpath, (os.curdir, os.path.dirname(os.path.dirname(__file__))))
    return [entry for entry in sys.path if here == home or os.path.realpath(entry) != here]
