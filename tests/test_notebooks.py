"""Static checks of the notebooks. The workflow's tests execute them."""

import ast
from pathlib import Path

import jupytext
import pytest

import densitylab as dl
from study import api

ROOT = Path(__file__).parents[1]
SCRIPTS = sorted((ROOT / "notebooks").glob("*.py"))
MANUAL = ROOT / "docs/notebooks.md"
PROJECT_PACKAGES = {"benchmarks", "densitylab", "study", "workflow"}
# The documented modules and names. A notebook may import these, and nothing else from the project.
PUBLIC_IMPORTS = {
    "densitylab",
    *(f"densitylab.{name}" for name in [*dl.__all__, "DensityEstimator"]),
    "densitylab.bands.delta.SingularHessian",
    "densitylab.datasets",
    "densitylab.pade.orders.from_moments",
    "densitylab.shapes.normal_mixture.NormalMixture",
    "study.api",
    *(f"study.api.{name}" for name in api.__all__),
    "study.comparison.samples",
    "study.curve.interpolated",
    "study.curve.proportional_to",
    "study.r.Estimate",
    "study.scipy_density.SciPyDensity",
}

parametrize_scripts = pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)


def find_internal_names(source):
    """Find the undocumented project names that `source` imports, or uses through `dl` or `api`."""
    module_aliases = {"dl": "densitylab", "api": "study.api"}
    names = set()
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import():
                names.update(alias.name for alias in node.names)
            case ast.ImportFrom():
                names.update(f"{node.module}.{alias.name}" for alias in node.names)
            case ast.Attribute(value=ast.Name(id=alias)) if alias in module_aliases:
                names.add(f"{module_aliases[alias]}.{node.attr}")
    return {name for name in names if name.partition(".")[0] in PROJECT_PACKAGES} - PUBLIC_IMPORTS


@parametrize_scripts
def test_ipynb_matches_script_and_has_outputs(script):
    source, notebook = jupytext.read(script), jupytext.read(script.with_suffix(".ipynb"))
    assert [(cell.cell_type, cell.source) for cell in source.cells] == [
        (cell.cell_type, cell.source) for cell in notebook.cells
    ], "run `make notebooks`"
    code_cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert all(cell.execution_count for cell in code_cells)
    outputs = [output for cell in code_cells for output in cell.outputs]
    assert any("image/png" in output.get("data", {}) for output in outputs)


@parametrize_scripts
def test_notebook_uses_only_public_names(script):
    assert find_internal_names(script.read_text("utf-8")) == set()


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("import study.engine.seeds", "study.engine.seeds"),
        ("from study import mesh", "study.mesh"),
        ("from densitylab.pade.orders import reduce_order", "densitylab.pade.orders.reduce_order"),
        ("api.tables.read_rankings", "study.api.tables"),
        ("dl.core", "densitylab.core"),
    ],
)
def test_internal_name_is_detected(source, expected):
    assert find_internal_names(source) == {expected}


def test_manual_lists_every_notebook_function_and_table():
    entries = [
        *(f"(../notebooks/{script.stem}.ipynb)" for script in SCRIPTS),
        *(f"| `{name}(" for name in api.__all__),
        *(f"`{name}`" for name in api.list_tables()),
    ]
    manual = MANUAL.read_text("utf-8")
    assert [entry for entry in entries if entry not in manual] == []
