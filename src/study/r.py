"""Runs R code in a persistent process, which is restarted after a crash or a timeout."""

import atexit
import os
import select
import subprocess
from contextlib import suppress
from functools import cache

import numpy as np

from densitylab.utils.typing import Floats

TIMEOUT_SECONDS = 600.0  # for one call

# The protocol, in which every number is a float64:
# - A request is the length of the code and that of the vector `input`, followed by both.
# - A reply is the CPU time, an error flag and a length, followed by the result or by the bytes of
#   the error message.
# Replies use a dedicated pipe, because R packages write to stdout and stderr.
_SERVER_CODE = """
local({
  requests <- file("stdin", "rb")
  replies <- file(commandArgs(TRUE), "wb", raw = TRUE)
  clock <- function() sum(proc.time()[1:2])
  while (length(sizes <- readBin(requests, "double", 2))) {
    code <- rawToChar(readBin(requests, "raw", sizes[1]))
    assign("input", readBin(requests, "double", sizes[2]), globalenv())
    writeBin(tryCatch({
      code <- parse(text = code)
      started <- clock()
      value <- eval(code, globalenv())
      spent <- clock() - started
      c(spent, 0, length(value), as.double(value))
    }, error = function(error) {
      bytes <- as.double(charToRaw(conditionMessage(error)))
      c(0, 1, length(bytes), bytes)
    }), replies)
    flush(replies)
  }
})
"""


class RError(RuntimeError):
    """R raised an error, could not be started, crashed or timed out."""


class Session:
    """One R process, which the program `rscript` starts on the first call to `run`."""

    def __init__(self, rscript: str) -> None:
        self.rscript = rscript
        self.process: subprocess.Popen[bytes] | None = None
        # The `Estimate` whose pdf is bound to R's global variable `estimate`.
        self.active_estimate: Estimate | None = None
        atexit.register(self.close)

    def run(self, code: str, input_values: Floats | None = None) -> tuple[Floats, float]:
        """Evaluate `code`, with `input_values` bound to the R variable ``input``.

        Return the numeric result and R's CPU time in seconds, or raise `RError`.
        """
        code_bytes = code.encode()
        values = np.asarray(() if input_values is None else input_values, dtype=np.float64)
        header = np.array([len(code_bytes), len(values)], float)
        request_pipe = (self.process or self._start_process()).stdin
        assert request_pipe is not None
        try:
            request_pipe.write(header.tobytes() + code_bytes + values.tobytes())
            request_pipe.flush()
            seconds, has_failed, result_length = self._read_floats(3)
            result = self._read_floats(int(result_length))
        except TimeoutError:
            self.close()
            raise RError(f"Rscript timed out after {TIMEOUT_SECONDS:g} s") from None
        except BrokenPipeError, EOFError:
            self.close()
            raise RError("Rscript crashed before it replied") from None
        if has_failed:
            raise RError(result.astype(np.uint8).tobytes().decode(errors="replace"))
        return result, float(seconds)

    def close(self) -> None:
        """Stop the R process, if one is running."""
        process, self.process, self.active_estimate = self.process, None, None
        if process:
            os.close(self._reply_descriptor)
            # A normal exit lets R remove its temporary directory.
            with suppress(BrokenPipeError, subprocess.TimeoutExpired):
                process.communicate(timeout=1)
            process.kill()
            process.wait()

    def _start_process(self) -> subprocess.Popen[bytes]:
        """Start R, and open the pipe for its replies."""
        self._reply_descriptor, write_descriptor = os.pipe()
        try:
            self.process = subprocess.Popen(
                [self.rscript, "--vanilla", "-e", _SERVER_CODE, f"/dev/fd/{write_descriptor}"],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[write_descriptor],
                # Byte-compiling the wrapper code would be counted as the package's CPU time.
                env=os.environ | {"R_ENABLE_JIT": "0"},
            )
        except OSError as error:
            os.close(self._reply_descriptor)
            raise RError(f"rscript={self.rscript!r} could not be started: {error}") from None
        finally:
            os.close(write_descriptor)
        return self.process

    def _read_floats(self, count: int) -> Floats:
        """Read `count` float64 values of a reply, or raise `TimeoutError` or `EOFError`."""
        buffer, byte_count = bytearray(), 8 * count
        while len(buffer) < byte_count:
            if not select.select([self._reply_descriptor], [], [], TIMEOUT_SECONDS)[0]:
                raise TimeoutError
            if not (chunk := os.read(self._reply_descriptor, byte_count - len(buffer))):
                raise EOFError
            buffer += chunk
        return np.frombuffer(buffer)


@cache
def get_session(rscript: str) -> Session:
    """Get the session of the program `rscript` that all callers in this process share."""
    return Session(rscript)


class Estimate:
    """A density estimate that is fitted in R, and called as a pdf from Python.

    Calling it with a flat array of points returns the density at each.

    Parameters
    ----------
    rscript : str
        The name or path of the ``Rscript`` program.
    package : str
        The R package to load before `code` runs.
    code : str
        R code that reads the observations from the variable ``x``. Its last expression is the pdf,
        as an R function of a numeric vector.
    x : ndarray of shape (n,)
        The observations.

    Attributes
    ----------
    seconds : float
        R's CPU time for the fit and all evaluations so far, without start-up and data transfer.

    Raises
    ------
    RError
        If R cannot be started, raises an error, crashes, or exceeds `TIMEOUT_SECONDS` in one call.

    Notes
    -----
    Each fit starts with ``set.seed(0)``, so it is reproducible. R keeps only the latest fit, and an
    older estimate is fitted again when it is called.

    Examples
    --------
    Fit a normal distribution, here with mean 0 and standard deviation 1. This needs R.

    >>> import numpy as np
    >>> from study import r
    >>> code = "function(t) dnorm(t, mean(x), sd(x))"
    >>> pdf = r.Estimate("Rscript", "stats", code, np.array([-1.0, 0.0, 1.0]))  # doctest: +SKIP
    >>> pdf(np.array([0.0, 1.0])).round(3)  # doctest: +SKIP
    array([0.399, 0.242])
    """

    def __init__(self, rscript: str, package: str, code: str, x: Floats) -> None:
        self.session = get_session(rscript)
        self.package, self.code, self.x = package, code, x
        self.seconds = self._run_fit()

    def __call__(self, t: Floats) -> Floats:
        """Evaluate the pdf at the points `t`."""
        if self.session.active_estimate is not self:
            self._run_fit()
        pdf_values, seconds = self.session.run("estimate(input)", t)
        self.seconds += seconds
        return pdf_values

    def _run_fit(self) -> float:
        """Run `code` on `x`, make this the session's active estimate, and return the CPU time."""
        self.session.run(f"library({self.package}); set.seed(0); NULL")
        _, seconds = self.session.run(f"estimate <- local({{x <- input\n{self.code}}}); 0", self.x)
        self.session.active_estimate = self
        return seconds
