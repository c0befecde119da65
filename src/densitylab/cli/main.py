"""The entry point, which reports an input error as a one-line message and an exit code."""

import sys
import warnings
from typing import Any, NoReturn

import click

from densitylab.cli.compare import run_compare
from densitylab.cli.fit import run_fit
from densitylab.cli.separate import run_separate
from densitylab.utils.errors import InputError

_EXIT_INPUT_ERROR = 1
_EXIT_USAGE_ERROR = 2
_EXIT_INTERRUPTED = 130


@click.group(
    "densitylab",
    commands=[run_fit, run_compare, run_separate],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="densitylab")
def command_group() -> None:
    """Estimate densities from a CSV, Excel or Parquet FILE, or from standard input (-)."""


def main(arguments: list[str] | None = None) -> None:
    """Run the command in `arguments`, which defaults to `sys.argv[1:]`.

    Exit with code 1 for invalid input, 2 for invalid usage and 130 for an interrupt.
    """
    with warnings.catch_warnings():
        warnings.showwarning = _show_warning
        try:
            command_group.main(arguments, "densitylab", standalone_mode=False)
        except click.exceptions.NoArgsIsHelpError as error:
            error.show()
            sys.exit(_EXIT_USAGE_ERROR)
        except click.ClickException as error:
            _exit_with_error(error.format_message(), _EXIT_USAGE_ERROR)
        except InputError as error:
            _exit_with_error(str(error))
        except OSError as error:
            message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            _exit_with_error(message)
        except MemoryError:
            _exit_with_error("out of memory while processing the input")
        except click.Abort:
            _exit_with_error("interrupted", _EXIT_INTERRUPTED)


def _show_warning(message: Any, *_: Any, **__: Any) -> None:
    """Print the warning `message` to standard error, without its source location."""
    click.echo(f"warning: {message}", err=True)


def _exit_with_error(message: str, exit_code: int = _EXIT_INPUT_ERROR) -> NoReturn:
    """Print `message` to standard error as one line, and exit with `exit_code`."""
    click.echo(f"error: {' '.join(message.split())}", err=True)
    sys.exit(exit_code)
