"""The validation of config.yaml."""

from functools import reduce
from pathlib import Path

import pytest
import yaml

from study.configuration import ConfigError, resolve_run_config, validate_config

REPOSITORY = Path(__file__).parents[2]


def load_config():
    return yaml.safe_load((REPOSITORY / "config.yaml").read_text("utf-8"))


def test_full_comparison_has_the_sample_count_of_its_source():
    validate_config(load_config(), REPOSITORY / "workflow/schemas")
    full = resolve_run_config(load_config(), "full")["comparison"]
    assert len(full["densities"]) * len(full["sizes"]) * full["replications"] == 10_500_000


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("seed", "abc", "seed: 'abc' is not of type"),
        ("sede", 1, "'sede' was unexpected"),
        ("comparison.replicatons", 5, "comparison: .*'replicatons' was unexpected"),
        ("comparison.replications", 0, "comparison.replications: 0 is less"),
        ("comparison.replications", 10.0, "comparison.replications: 10.0 is not"),
        ("comparison.replications.full", -1, "comparison.replications.full: -1 is less"),
        ("comparison.shard", {"quick": 5}, "comparison.shard: 'full' is a required"),
        ("comparison.sizes", [50, 50], "comparison.sizes: .* non-unique"),
        (
            "comparison.densities",
            ["claw", "paw"],
            r"comparison.densities\[1\]: unknown density 'paw'",
        ),
        ("comparison.methods", [], "comparison.methods: "),
        ("comparison.methods", ["akdee"], r"comparison.methods\[0\]: unknown method 'akdee'"),
        (
            "comparison.methods",
            [{"method": "gmm", "options": {"k": 3}}],
            r"methods\[0\]: gmm has no option 'k'",
        ),
        ("comparison.sensitivity.candidates", [2], r"sensitivity.candidates\[0\]: 2 is greater"),
    ],
)
def test_error_names_the_invalid_key(key, value, message):
    config, (*parent_keys, last_key) = load_config(), key.split(".")
    reduce(dict.get, parent_keys, config)[last_key] = value
    with pytest.raises(ConfigError, match=message):
        validate_config(config, REPOSITORY / "workflow/schemas")
