"""Run cells in IPython as Jupyter does, except that a cell which is not a test goes on after a statement fails."""

import ast
import contextlib
import re
import subprocess
import sys
import tokenize
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from IPython.core.compilerop import CachingCompiler
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from lecture_checks.exception_info import Raised
from lecture_checks.notebook import syntax

from .outputs import KEPT, Outputs

INSTALLS = re.compile(r"\b(pip3?|conda|mamba|apt|apt-get)\b.*\binstall\b")


@dataclass
class Request:
    """A request describes the cell that is running."""

    name: str = "cell 0"
    whole: bool = False  # as a test is run: its first error ends it
    skip: Sequence[int] = ()  # statements, by index
    draw: bool = True  # whether figures are rendered, or only closed
    length: int = 0  # in statements, once it is parsed
    compiled: int = 0  # pieces of source: the cell itself, then whatever its magics run


class _Compiler(CachingCompiler):
    """This compiler names each cell by its number, and keeps the statements around a syntax error."""

    def get_code_name(self, raw_code: str, transformed_code: str, number: int) -> str:
        request = Shell.instance().request
        request.compiled += 1
        if request.compiled == 1:
            return request.name
        return f"{request.name} (part {request.compiled})"

    def ast_parse(self, source: str, filename: str = "<unknown>", symbol: str = "exec") -> ast.AST:
        if not filename.startswith("cell "):  # a magic, such as %time, that runs the tree itself
            return super().ast_parse(source, filename, symbol)
        return ast.Module(syntax.parse_statements(source, filename, Shell.instance().request.whole), [])


class _ResultHook(DisplayHook):
    """This hook collects the value of a cell's last expression."""

    def quiet(self) -> bool:
        try:
            return bool(super().quiet())
        except (SyntaxError, tokenize.TokenError):  # elsewhere in the cell
            return False

    def write_output_prompt(self) -> None:
        """Write nothing, since a notebook's outputs have no prompt."""

    def write_format_data(self, format_dict: dict[str, Any], md_dict: dict[str, Any] | None = None) -> None:
        Shell.instance().outputs.show("execute_result", format_dict, md_dict)


class _Publisher(DisplayPublisher):
    """This publisher collects what `display` shows."""

    def publish(self, data: dict[str, Any], metadata: Any = None, *args: Any, **options: Any) -> None:
        Shell.instance().outputs.show("display_data", data, metadata)

    def clear_output(self, wait: bool = False) -> None:
        """Clears only a test's outputs, since it is scored by what it leaves. Of other cells, a marker sees all."""
        shell = Shell.instance()
        if shell.request.whole:
            shell.outputs.clear(wait)


class Shell(InteractiveShell):
    """This shell runs a cell one statement at a time, and reports each to the grader."""

    outputs: Outputs
    request: Request
    send: Callable[..., None]  # a reply to the grader
    display_formatter: Any

    @classmethod
    def create(cls) -> "Shell":
        shell = cls.instance(
            config=Config(HistoryManager={"enabled": False}),  # that is its database: In and Out are still kept
            compiler_class=_Compiler,
            displayhook_class=_ResultHook,
            display_pub_class=_Publisher,
            separate_out="",
            separate_out2="",
        )
        shell.outputs, shell.request = Outputs(), Request()
        shell.display_formatter.active_types = list(KEPT)
        magics = shell.magics_manager.magics["line"]
        magics |= dict.fromkeys(["pip", "conda", "mamba", "uv"], lambda line: shell.system("pip install"))
        return shell

    def begin(self, request: Request, most_output: int) -> None:
        self.request = request
        self.outputs.begin(most_output)
        sys.stdout, sys.stderr = self.outputs.stdout, self.outputs.stderr

    def announce(self, index: int, line: int, binds: list[str]) -> None:
        """Say what is about to run, so that the grader knows what to leave out if it has to stop the kernel."""
        outputs = [] if self.request.whole else self.outputs.take()  # a test may yet clear them
        self.send(at=index, line=line, binds=binds, outputs=outputs)

    def report(self, error: BaseException) -> None:
        """Show an error and tells the grader, whether it is from a statement, a magic, a formatter or a figure."""
        if isinstance(error, MemoryError):  # what it took may still be held, so the grader starts again without it
            self.send(exhausted=True)
            return
        self.send_raised(error)
        if isinstance(error, UsageError):
            self.show_usage_error(error)
        else:
            self.outputs.show_error(error)

    def send_raised(self, error: BaseException) -> None:
        """Tells the grader of an error, and whether it wraps a refusal by the system."""
        raised = vars(Raised.of(error))
        cause = error.__cause__ or error.__context__
        if cause and Raised.of(cause).refused:
            raised = raised | {"refused": True}
        self.send(raised=raised)

    # The rest overrides IPython.

    def transform_cell(self, raw_cell: str) -> str:
        try:
            return str(super().transform_cell(raw_cell))
        except SyntaxError:  # the parser meets it again, and saves the other statements
            return raw_cell

    async def run_ast_nodes(
        self,
        nodelist: list[ast.stmt],
        cell_name: str,
        interactivity: str = "last_expr",
        compiler: Any = compile,
        result: Any = None,
    ) -> bool:
        request, failed = self.request, False
        is_outermost = cell_name == request.name
        if is_outermost:
            request.length = len(nodelist)
        for index, statement in enumerate(nodelist):
            if is_outermost:
                if index in request.skip:
                    continue
                self.announce(index, statement.lineno, syntax.bound_names(statement))
            if isinstance(statement, syntax.Unreadable):
                self.report(statement.error.with_traceback(None))
                failed = True
            else:
                shown = interactivity if interactivity == "all" or statement is nodelist[-1] else "none"
                if await super().run_ast_nodes([statement], cell_name, shown, compiler, result):
                    failed = True
            if failed and request.whole:
                break
        return failed

    def showtraceback(self, exc_tuple: Any = None, *args: Any, **options: Any) -> None:
        error = exc_tuple[1] if exc_tuple else sys.exception()
        if error is not None:
            self.report(error)

    def showsyntaxerror(self, *args: Any, **options: Any) -> None:
        self.showtraceback()

    def _format_exception_for_storage(self, exception: BaseException, *args: Any, **options: Any) -> dict[str, Any]:
        """Keep no traceback in the history. After a runaway recursion, formatting one takes most of a second."""
        return {"ename": type(exception).__name__, "evalue": "", "traceback": []}

    def _tee(self, channel: str) -> Any:
        """Keep no copy of what is printed. IPython's own copy has no limit."""
        return contextlib.nullcontext()

    def system(self, command: str) -> None:  # type: ignore[override]
        """Runs a `!command`, unless it installs something. IPython's own version needs a terminal."""
        if INSTALLS.search(command):
            print("Nothing is installed while a notebook is graded.")
            return
        command = self.var_expand(command, depth=1)
        done = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.user_ns["_exit_code"] = done.returncode
        print(done.stdout.decode(errors="replace"), end="")

    def enable_matplotlib(self, gui: str | None = None) -> tuple[str | None, str]:
        """Keep figures inline, whichever backend is asked for."""
        return gui, "inline"

    def enable_gui(self, gui: str | None = None) -> None:
        """Does nothing, since there are no windows."""

    def ask_exit(self) -> None:
        """Ignores `exit()`, since the cells below still have to be graded."""
