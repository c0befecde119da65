"""Progress bars on standard error, which appear only after a delay."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from densitylab.bands.bootstrap import ProgressCallback

_DELAY_SECONDS = 2.0


def make_progress_bar(*args: Any, **kwargs: Any) -> Any:
    """Make a progress bar. All arguments are passed to `tqdm`."""
    from tqdm import tqdm

    # A redirected standard error is updated less often, to keep log files short.
    update_seconds = 0.2 if sys.stderr.isatty() else 5.0
    return tqdm(*args, delay=_DELAY_SECONDS, leave=False, mininterval=update_seconds, **kwargs)


@contextmanager
def show_progress() -> Iterator[ProgressCallback]:
    """Open a progress bar, and yield a callback that updates it."""
    with make_progress_bar() as progress_bar:

        def update_progress(stage: str, completed_count: int, total_count: int) -> None:
            progress_bar.desc, progress_bar.total = stage, total_count
            progress_bar.update(completed_count - progress_bar.n)

        yield update_progress
