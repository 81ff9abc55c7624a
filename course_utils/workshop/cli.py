"""Read the command line, and hand over to the module of the same name as the command."""

import argparse
import sys
from importlib import import_module
from pathlib import Path


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="next-batch", description="The Next Batch course.")
    commands = parser.add_subparsers(dest="command", required=True)

    start = commands.add_parser("start", help="copy the lessons to a folder and open the first")
    start.add_argument(
        "folder", nargs="?", type=Path, default=Path("my-course"), help="default: my-course"
    )
    start.add_argument("--no-launch", dest="launch", action="store_false", help="only copy")
    return parser


def main(arguments: list[str] | None = None) -> int:
    """Run one command and return its exit status."""
    options = vars(build_parser().parse_args(arguments))
    command = options.pop("command")
    try:
        return getattr(import_module(f"course_utils.workshop.{command}"), command)(**options)
    except (OSError, ValueError) as error:
        print(f"next-batch {command}: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(f"\nnext-batch {command}: interrupted.", file=sys.stderr)
        return 130
