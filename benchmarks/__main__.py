"""Run the named benchmark suites, or all of them, and write results/bench/<suite>.csv."""

import argparse
import os
import pkgutil
from importlib import import_module
from pathlib import Path

from benchmarks import suites
from benchmarks.timing import Measurement

_OUTPUT_DIRECTORY = Path("results/bench")
# The header of the output files, with one column for each field of `Measurement`.
_CSV_COLUMNS = ["task", "size", "ours", "against", "theirs", "target", "unit"]
_THREAD_COUNT_VARIABLES = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "NUMBA_NUM_THREADS",
)


def main() -> None:
    """Run the suites that the command line names, on one thread."""
    # NumPy reads these variables when it is imported, so pandas and the suites are imported later.
    os.environ.update(dict.fromkeys(_THREAD_COUNT_VARIABLES, "1"))
    import pandas as pd

    suite_names = _parse_suite_names()
    _OUTPUT_DIRECTORY.mkdir(parents=True, exist_ok=True)
    for suite_name in suite_names:
        suite = import_module(f"{suites.__name__}.{suite_name}")
        print(f"\n{suite_name}: {(suite.__doc__ or '').splitlines()[0]}")
        measurements = []
        for measurement in suite.run_suite():
            print(_format_measurement(measurement), flush=True)
            measurements.append(measurement)
        table = pd.DataFrame(measurements, columns=_CSV_COLUMNS)
        table.to_csv(_OUTPUT_DIRECTORY / f"{suite_name}.csv", index=False, float_format="%.4g")


def _parse_suite_names() -> list[str]:
    """Parse the command line, and return the requested suites, or all if it names none."""
    available_names = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    choices = ", ".join(available_names)
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="suite", help=choices)
    requested_names = parser.parse_args().suites or available_names
    if unknown_names := set(requested_names) - set(available_names):
        parser.error(f"suite must be one of {choices}; got {min(unknown_names)!r}")
    return requested_names


def _format_measurement(measurement: Measurement) -> str:
    """Format `measurement` as one line of aligned columns, with times in milliseconds."""
    task, size, value, baseline_name, baseline_value, target_ratio, unit = measurement
    multiplier, unit = (1000, "ms") if unit == "s" else (1, unit)
    line = f"  {task:<28}{size:>11,}{multiplier * value:>12,.3f} {unit}"
    if baseline_value is None:
        return line
    ratio = baseline_value / value
    line += f"  {baseline_name:<28}{multiplier * baseline_value:>12,.3f} {unit}{ratio:>9.2f}x"
    if target_ratio is None:
        return line
    return f"{line}  {'meets' if ratio >= target_ratio else 'MISSES'} {target_ratio:g}x"


if __name__ == "__main__":
    main()
