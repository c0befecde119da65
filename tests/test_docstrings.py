"""Every definition has a docstring, and the public interface has complete numpydoc docstrings.

ruff checks the style of docstrings, and pytest runs their examples.
"""

import ast
import inspect
from pathlib import Path
from pkgutil import resolve_name

import pytest
from numpydoc.docscrape import FunctionDoc
from numpydoc.validate import validate

import densitylab as dl
from densitylab.core.registry import get_option_names
from study import api

ROOT = Path(__file__).parents[1]
ESTIMATORS = [f"densitylab.estimators.{method}.fit" for method in dl.methods()]
PUBLIC_OBJECTS = [
    *(f"densitylab.{name}" for name in (*dl.__all__, "DensityEstimator")),
    "densitylab.bands.delta.SingularHessian",
    "densitylab.datasets.galaxies",
    "densitylab.datasets.old_faithful",
    "densitylab.pade.orders.from_moments",
    "densitylab.separation.result.Separation",
    "densitylab.shapes.normal_mixture.NormalMixture",
    *(f"study.api.{name}" for name in api.__all__),
    "study.comparison.samples.errors",
    "study.comparison.samples.published_errors",
    "study.comparison.samples.sample",
    "study.curve.interpolated",
    "study.curve.proportional_to",
    "study.r.Estimate",
    "study.scipy_density.SciPyDensity",
]
PUBLIC_METHODS = [
    *(f"densitylab.Density.{name}" for name in ("pdf", "logpdf", "cdf", "ppf", "sample")),
    *(f"densitylab.Fitted.{name}" for name in ("band", "plot", "to_frame")),
    *(
        f"densitylab.DensityEstimator.{name}"
        for name in ("fit", "score", "score_samples", "sample")
    ),
]
# The checks for an extended summary, a See Also section, and a summary on the second line.
IGNORED_CHECKS = {"ES01", "SA01", "GL01"}


def list_undocumented(node):
    """List the classes and functions in `node` without a docstring, except nested functions."""
    names = []
    for child in node.body:
        if isinstance(child, ast.ClassDef | ast.FunctionDef):
            decorators = {ast.unparse(decorator) for decorator in child.decorator_list}
            is_exempt = child.name.startswith("__") or decorators & {"override", "overload"}
            if not (is_exempt or ast.get_docstring(child)):
                names.append(child.name)
        if isinstance(child, ast.ClassDef):
            names += list_undocumented(child)
    return names


def test_every_definition_has_a_docstring():
    paths = [p for name in ("src", "benchmarks", "workflow") for p in (ROOT / name).rglob("*.py")]
    missing = {path: list_undocumented(ast.parse(path.read_bytes())) for path in paths}
    assert {path: names for path, names in missing.items() if names} == {}


@pytest.mark.parametrize("name", [*PUBLIC_OBJECTS, *PUBLIC_METHODS])
def test_public_docstring_follows_numpydoc(name):
    errors = validate(name)["errors"]
    assert [message for code, message in errors if code not in IGNORED_CHECKS] == []


@pytest.mark.parametrize("name", ESTIMATORS)
def test_estimator_docstring_follows_numpydoc_and_has_a_formula_and_references(name):
    # PR02 rejects the options that `fit` takes through `**options`, so they are checked here.
    errors = validate(name)["errors"]
    assert [message for code, message in errors if code not in {*IGNORED_CHECKS, "PR02"}] == []
    fit = resolve_name(name)
    entries = [*FunctionDoc(fit)["Parameters"], *FunctionDoc(fit)["Other Parameters"]]
    documented = {parameter for entry in entries for parameter in entry.name.split(", ")}
    assert documented <= {"sample", "**options", *get_option_names(fit)}
    docstring = inspect.getdoc(fit)
    assert ".. math::" in docstring
    assert "References\n----------" in docstring
