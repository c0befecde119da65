"""The Padé study's experiments, built from config.yaml."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from study.configuration import Config
from study.engine.design import Experiment, Method
from study.pade.labels import (
    BEST_READING,
    FENCE_SUFFIX,
    OUTLIER_GROUP,
    PADE_METHODS,
    format_group_label,
)

_MIRRORED_DEGREE_DIFFERENCE = 3  # This is D - L in the default mirrored order [L/D].


def build_experiments(config: Config) -> list[Experiment]:
    """Build all the experiments of the study."""
    return [
        build_main_experiment(config),
        build_sensitivity_experiment(config),
        build_robustness_experiment(config),
        build_validity_experiment(config),
    ]


def build_main_experiment(config: Config) -> Experiment:
    """Build the experiment behind the source paper's twelve tables, under every reading."""
    section = config["pade"]
    methods = [
        replace(method, label=format_group_label(reading, method.label))
        for reading, reading_methods in build_readings(section).items()
        for method in reading_methods
    ]
    return Experiment(
        name="pade",
        trial="study.pade.trials:AllMetricsTrial",
        seed=config["seed"],
        scenarios=section["densities"],
        levels=section["sizes"],
        methods=methods,
        replication_count=section["replications"],
        shard_size=section["shard"],
    )


def build_readings(section: Config) -> dict[str, list[Method]]:
    """Map each reading to its methods: the baselines, then the one-point and two-sided estimators.

    The readings differ in which methods get the lower bound 0 for a non-negative sample: only the
    Padé estimators (``best``), none (``shifted``) or all (``bounded``). ``literal`` is ``best``
    with the fixed options of ``section["literal"]``. The engine computes a method once, even if it
    occurs in several readings.
    """
    baselines = [Method.parse(entry) for entry in section["baselines"]]
    bounded_baselines = [_add_options(method, from_zero=True) for method in baselines]
    shifted = [Method(name, name) for name in PADE_METHODS]
    one_point, two_sided = (_add_options(method, from_zero=True) for method in shifted)
    order = section["literal"]["order"]
    literal = [
        _add_options(one_point, order=order),
        _add_options(two_sided, mirrored_order=order, **section["literal"]),
    ]
    return {
        BEST_READING: [*baselines, one_point, two_sided],
        "shifted": [*baselines, *shifted],
        "bounded": [*bounded_baselines, one_point, two_sided],
        "literal": [*baselines, *literal],
    }


def build_sensitivity_experiment(config: Config) -> Experiment:
    """Build the experiment that varies one option at a time, on pilot samples.

    It also runs the first baseline and both Padé estimators of the best reading, for reference.
    """
    section = config["pade"]["sensitivity"]
    *baselines, one_point, two_sided = build_readings(config["pade"])[BEST_READING]
    variants = _generate_variants(section, one_point, two_sided)
    return replace(
        build_main_experiment(config),
        name="pade_sensitivity",
        trial="study.pade.trials:L1Trial",
        methods=[baselines[0], one_point, two_sided, *variants],
        replication_count=section["replications"],
        shard_size=section["shard"],
        is_pilot=True,
    )


def build_robustness_experiment(config: Config) -> Experiment:
    """Build ``pade_beyond``: densities beyond the source paper's, with and without outliers.

    Each Padé estimator runs with and without the option ``fence``.
    """
    section = config["pade"]["beyond"]
    methods = build_readings(config["pade"])[BEST_READING]
    methods += [
        _add_options(method, method.label + FENCE_SUFFIX, fence=section["fence"])
        for method in methods[-2:]
    ]
    methods_with_outliers = [
        _add_options(
            method, format_group_label(OUTLIER_GROUP, method.label), outliers=section["outliers"]
        )
        for method in methods
    ]
    return replace(
        build_main_experiment(config),
        name="pade_beyond",
        trial="study.pade.trials:L1Trial",
        scenarios=section["densities"],
        levels=[section["size"]],
        methods=methods + methods_with_outliers,
        replication_count=section["replications"],
        shard_size=section["shard"],
    )


def build_validity_experiment(config: Config) -> Experiment:
    """Build the experiment that checks whether every Padé fit is a valid density."""
    section = config["pade"]["validity"]
    return replace(
        build_main_experiment(config),
        name="pade_validity",
        trial="study.pade.validity:ValidityTrial",
        scenarios=["assorted"],  # The trial selects each sample's density at random.
        methods=[Method(name, name) for name in PADE_METHODS],
        replication_count=section["replications"],
        shard_size=section["shard"],
    )


def _generate_variants(section: Config, one_point: Method, two_sided: Method) -> Iterator[Method]:
    """Yield a method labelled ``name option=value`` for each option value in `section`."""
    for degree in section["order"]:
        yield _add_options(one_point, f"pade1 order={degree}", order=degree)
        yield _add_options(two_sided, f"pade2 order={degree}", order=degree, mirrored_order=degree)
    for degree in section["mirrored_order"]:
        order = [degree - _MIRRORED_DEGREE_DIFFERENCE, degree]
        yield _add_options(two_sided, f"pade2 mirrored_order={degree}", mirrored_order=order)
    for shift in section["shift"]:
        for name in PADE_METHODS:
            yield Method(f"{name} shift={shift}", name, {"shift": shift})
    for option in ("mirrored_shift", "steepness"):
        for value in section[option]:
            yield _add_options(two_sided, f"pade2 {option}={value}", **{option: value})


def _add_options(method: Method, label: str | None = None, **options: Any) -> Method:
    """Return a copy of `method` with additional `options`, and with `label` if one is given."""
    return replace(method, label=label or method.label, options={**method.options, **options})
