import sys

from fibnim.import_path import safe_import_path

if __name__ == "__main__":
    sys.path[:] = safe_import_path()
    from fibnim.cli.main import run

    run()
