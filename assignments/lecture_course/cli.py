"""The command line. A command's module is imported only when it runs, so that `--help` answers at once."""

import ast
import importlib
import io
import os
import sys
import sysconfig
from pathlib import Path

import click

from . import CourseError, __version__, one_of
from .startup import prepare_process

COMMANDS = Path(__file__).with_name("commands")


class Commands(click.Group):
    def list_commands(self, context: click.Context) -> list[str]:
        return sorted(path.stem for path in COMMANDS.glob("[!_]*.py"))

    def get_command(self, context: click.Context, name: str) -> click.Command:
        one_of(name, self.list_commands(context), "command")
        module = importlib.import_module(f".commands.{name}", __package__)
        commands = {value.name: value for value in vars(module).values() if isinstance(value, click.Command)}
        command = commands[name]
        command.help = module.__doc__
        return command

    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, _summary(name)) for name in self.list_commands(context)])


def _summary(command: str) -> str:
    docstring = ast.get_docstring(ast.parse((COMMANDS / f"{command}.py").read_bytes())) or ""
    return docstring.partition("\n")[0]


@click.group(cls=Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, message="%(prog)s %(version)s")
@click.pass_context
def lecture(context: click.Context) -> None:
    """Build the book on linear regression, and run a course."""
    if context.invoked_subcommand is None:
        context.fail("a command is required.")


def main(argv: list[str] | None = None) -> None:
    prepare_process()
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name that the terminal cannot show must not stop a command
        sys.stdout.reconfigure(errors="replace")
    # nbgrader and Jupyter start their helpers by name, and the environment may not be activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    try:
        lecture.main(argv, prog_name="lecture", standalone_mode=False)
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "lecture"
        sys.exit(f"{command}: {error.format_message()} See `{command} --help`.")
    except CourseError as error:
        sys.exit(f"lecture: {error}")
    except OSError as error:
        sys.exit(f"lecture: {error.filename}: {error.strerror}" if error.filename else f"lecture: {error}")
    except click.Abort:
        sys.exit("lecture: interrupted. What was finished is kept; run the command again to go on.")
