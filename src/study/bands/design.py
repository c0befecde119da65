"""The coverage experiments, built from config.yaml.

A band's label is ``<method> <kind>``. It ends in `` means`` if the band is compared with the true
density's mean over each bin, instead of with the true density itself.
"""

from densitylab.bands.estimator import get_band_kinds
from densitylab.shapes.normal_mixture import NormalMixture
from study.configuration import Config
from study.densities import get_true_density
from study.engine.design import Experiment, Method

# These are the histogram's band kinds, by their target. "post" is the uncorrected Wald band, which
# exists only in this study.
BIN_MEAN_KINDS = ("post", "wald", "pointwise", "simultaneous")
DENSITY_KINDS = ("post", "wald", "pointwise", "interpolated")
_DELTA_KINDS = ("delta", "log-delta")
_RESAMPLING_KINDS = ("percentile", "bootstrap")
MIXTURE_BANDS = [f"gmm {kind}" for kind in (*_DELTA_KINDS, *_RESAMPLING_KINDS)]


def build_experiments(config: Config) -> list[Experiment]:
    """Build all the experiments of the study."""
    return [
        build_formula_experiment(config),
        build_resampling_experiment(config),
        build_defaults_experiment(config),
    ]


def build_formula_experiment(config: Config) -> Experiment:
    """Build the experiment on closed-form bands, which are cheap enough for many replications."""
    for density in config["bands"]["densities"]:
        if not isinstance(get_true_density(density), NormalMixture):
            raise ValueError(f"bands.densities must list only Gaussian mixtures; got {density!r}")
    bands = [
        *(_make_band("gmm", kind, true_component_count=True) for kind in _DELTA_KINDS),
        *(_make_band("histogram", kind, " means", bin_means=True) for kind in BIN_MEAN_KINDS),
        *(_make_band("histogram", kind) for kind in DENSITY_KINDS),
    ]
    return _build_experiment("formulas", config, bands)


def build_resampling_experiment(config: Config) -> Experiment:
    """Build the experiment on the mixture's bootstrap bands.

    Its samples are the first replications of the formula experiment.
    """
    resample_count = config["bands"]["resampling"]["resamples"]
    bands = [
        _make_band("gmm", kind, true_component_count=True, resamples=resample_count)
        for kind in _RESAMPLING_KINDS
    ]
    return _build_experiment("resampling", config, bands)


def build_defaults_experiment(config: Config) -> Experiment:
    """Build the experiment on every pointwise band of each method, with its default options."""
    section = config["bands"]["defaults"]
    bands = [
        _make_band(method, kind, resamples=section["resamples"])
        for method in section["methods"]
        for kind in get_band_kinds(method)
        if kind != "simultaneous"
    ]
    return _build_experiment("defaults", config, bands)


def parse_band_label(label: str) -> tuple[str, str]:
    """Return the method and the band kind in `label`."""
    method, kind, *_ = label.split()
    return method, kind


def _make_band(method: str, kind: str, label_suffix: str = "", **options: int) -> Method:
    """Make the experiment's entry for one band. `options` are those of `CoverageTrial`."""
    return Method(f"{method} {kind}{label_suffix}", method, {"kind": kind, **options})


def _build_experiment(name: str, config: Config, bands: list[Method]) -> Experiment:
    """Build ``band_<name>``. The keys of the subsection `name` override those of ``bands``."""
    section = {**config["bands"], **config["bands"][name]}
    return Experiment(
        name=f"band_{name}",
        trial="study.bands.trials:CoverageTrial",
        seed=config["seed"],
        scenarios=section["densities"],
        levels=section["sizes"],
        methods=bands,
        replication_count=section["replications"],
        shard_size=section["shard"],
    )
