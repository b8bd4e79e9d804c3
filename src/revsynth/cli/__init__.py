"""The command line. A command is a module with a `command`, and one line in the table here."""

import atexit
import gc
import os
import signal
import sys
from importlib import import_module
from types import FrameType
from typing import Any

import click

from revsynth.cli.console import say
from revsynth.config import nearest
from revsynth.errors import RevsynthError
from revsynth.triage.gate import COULD_NOT_RUN
from revsynth.version import __version__

# In the order of --help. Modules load on first use.
_COMMANDS = (
    "check",
    "merge",
    "convert",
    "explain",
    "dismiss",
    "baseline",
    "init",
    "cross",
    "lsp",
    "upload",
    "pr",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"revsynth.cli.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in _COMMANDS and not ctx.resilient_parsing:
            ctx.fail(f"No such command {args[0]!r}. Did you mean {nearest(args[0], list(_COMMANDS))!r}?")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        """The one place where errors become messages and exit codes."""
        for name in ("SIGTERM", "SIGHUP"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), _unwind)
        # Commands are short and make few cycles. Collecting, on the way and at exit, would take a fifth of the time.
        gc.disable()
        atexit.register(gc.freeze)
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            say("interrupted")
            sys.exit(128 + signal.SIGINT)
        except RevsynthError as error:
            say(str(error), level="error")
        except MemoryError:
            say("out of memory", level="error")
        except OSError as error:
            say(f"{os.fsdecode(error.filename or 'system')}: {error.strerror or error}", level="error")
        sys.exit(COULD_NOT_RUN)


def _unwind(number: int, frame: FrameType | None) -> None:
    """Leave through every `finally`, so that children end and temporary files go."""
    sys.exit(128 + number)


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__, prog_name="revsynth", message="%(prog)s %(version)s")
def main() -> None:
    """Merge what linters, scanners and AI reviewers say into one ranked list, with each problem once.

    \b
    Examples:
      revsynth check --staged                     run the installed linters on what is staged
      revsynth merge ruff.json claude=review.md   merge output that you already have
      revsynth merge reports/ --format sarif -o merged.sarif

    \b
    Exit codes:
      0 done    1 an issue reached --fail-on    2 could not run    3 a reviewer failed
    """
