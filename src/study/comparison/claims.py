"""The source's claims about its eight methods, as tests. paper/sections/claims.tex words them."""

import pandas as pd

from study.comparison.checks import RELATIVE_TOLERANCE, CellFilter, CheckResult, ClaimChecker
from study.report import latex
from study.report.verdicts import UNTESTABLE, TestCounts, get_verdict

PLAIN_METHODS = ("akde", "ppde", "lsde", "wede")
ALL_METHODS = (*PLAIN_METHODS, *(f"c{method}" for method in PLAIN_METHODS))

# The groups of densities that the claims refer to.
_SYMMETRIC_MULTIMODAL = ("bimodal", "trimodal", "claw", "double_claw")
_ASYMMETRIC_MULTIMODAL = ("asymmetric_bimodal", "asymmetric_claw", "asymmetric_double_claw")
_COMBS = ("smooth_comb", "discrete_comb")
_SKEWED = ("skewed_unimodal", "strongly_skewed")
_MULTIMODAL = (*_SYMMETRIC_MULTIMODAL, "separated_bimodal", *_ASYMMETRIC_MULTIMODAL, *_COMBS)
_SIMPLE = ("gaussian", "kurtotic_unimodal", "outlier", "bimodal", "separated_bimodal")
_FRAGMENTED = ("strongly_skewed", "claw", "asymmetric_claw", *_COMBS)
_SHARP = ("kurtotic_unimodal", "outlier", *_FRAGMENTED)

_MAX_SMALL_N = 100
_MIN_MEDIUM_N, _MAX_MEDIUM_N = 200, 800
_MIN_LARGE_N = 1600

# By sample size, the range that the source gives for the MAE of PPDE and LSDE on the Gaussian.
_GAUSSIAN_MAE_RANGES = {50: (0.025, 0.08), 3200: (0.004, 0.006)}
# The replication counts that the source compares, by their prefix in the macros' names.
_REPLICATION_COUNTS = {"fewer": 10_000, "printed": 100_000}


def evaluate_claims(
    summary: pd.DataFrame, pairs: pd.DataFrame, stability: pd.DataFrame
) -> dict[str, str]:
    """Return the macros with each claim's verdict and the numbers that support it."""
    macros = {"near": latex.format_percent(RELATIVE_TOLERANCE)}
    results = check_mae_claims(ClaimChecker(summary, pairs))
    for name, result in results.items():
        macros |= result.counts.format_macros(name)
        macros[f"{name}-change"] = latex.format_percent(result.relative_change, sign="+")
    counts = results["ppde-symmetric"].counts
    if counts.total:  # The source claims this only "often", so a third of the cases suffices.
        holds_often = 3 * counts.supporting >= counts.total
        macros["ppde-symmetric"] = get_verdict(holds_often, counts.supporting)

    asymmetric, outlier = CellFilter(_ASYMMETRIC_MULTIMODAL), CellFilter(["outlier"])
    small_skewed = CellFilter(["strongly_skewed"], max_n=_MAX_SMALL_N)
    return (
        macros
        | _check_winner_varies(summary, CellFilter()).format_macros("no-winner")
        | _check_winner_varies(summary, asymmetric).format_macros("lopsided-unstable")
        | {f"gaussian-{m}": _evaluate_gaussian_claim(summary, m) for m in ("ppde", "lsde")}
        | _evaluate_mape_claim("skewed-mape", summary, ["lsde", "cwede"], small_skewed, 0.8)
        | _evaluate_mape_claim("outlier-mape", summary, ["ppde", "lsde"], outlier, 0.5)
        | evaluate_replication_claim(stability)
    )


def check_mae_claims(checker: ClaimChecker) -> dict[str, CheckResult]:
    """Test the claims that compare mean MAEs. The keys are the names of their macros."""

    def check_clustering_gain(methods: tuple[str, ...], *densities: str) -> CheckResult:
        baselines = {f"c{method}": [method] for method in methods}
        return checker.check_lower_error(baselines, CellFilter(densities))

    def check_near_best_plain(methods: list[str], cells: CellFilter) -> CheckResult:
        return checker.check_near_best(methods, PLAIN_METHODS, cells)

    flexible_methods = ("lsde", "wede")
    return {
        "consistent": checker.check_error_decrease(CellFilter()),
        "clustering": check_clustering_gain(PLAIN_METHODS),
        "clustering-complex": check_clustering_gain(PLAIN_METHODS, *_MULTIMODAL, *_SKEWED),
        "clustering-named": check_clustering_gain(
            PLAIN_METHODS, "separated_bimodal", "asymmetric_claw", "outlier"
        ),
        "clustering-skewed": check_clustering_gain(flexible_methods, "skewed_unimodal"),
        "cakde-strongly": check_clustering_gain(("akde",), "strongly_skewed"),
        "cwede-strongly": check_clustering_gain(("wede",), "strongly_skewed"),
        "clustering-modes": check_clustering_gain(flexible_methods, *_SYMMETRIC_MULTIMODAL),
        "clustering-outlier": check_clustering_gain(("akde", "wede"), "outlier"),
        "clustering-combs": check_clustering_gain(flexible_methods, *_COMBS),
        "ppde-symmetric": checker.check_lower_error(
            {"ppde": ["akde"]}, CellFilter({*_SIMPLE, *_SYMMETRIC_MULTIMODAL})
        ),
        "simple-small": check_near_best_plain(
            ["akde", "ppde"], CellFilter(_SIMPLE, max_n=_MAX_SMALL_N)
        ),
        "simple-fail": checker.check_lower_error(
            {"lsde": ["akde", "ppde"]}, CellFilter(_FRAGMENTED)
        ),
        "lsde-combs": check_near_best_plain(["lsde"], CellFilter(_COMBS, min_n=3200)),
        "lsde-large": check_near_best_plain(["lsde"], CellFilter(min_n=_MIN_LARGE_N)),
        "wede-lags": checker.check_lower_error(
            {"ppde": ["wede"], "lsde": ["wede"]}, CellFilter(["gaussian"])
        ),
        "flexible-skewed": checker.check_lower_error(
            {method: ["ppde"] for method in flexible_methods}, CellFilter(["skewed_unimodal"])
        ),
        "wede-modes": check_near_best_plain(["wede"], CellFilter(_SYMMETRIC_MULTIMODAL, min_n=800)),
        "wede-outlier": check_near_best_plain(["wede"], CellFilter(["outlier"])),
        "wede-combs": check_near_best_plain(["wede"], CellFilter(_COMBS, min_n=800)),
        "wede-sharp": check_near_best_plain(["wede"], CellFilter(_SHARP)),
        "lopsided-improve": checker.check_error_decrease(
            CellFilter(_ASYMMETRIC_MULTIMODAL), method_suffixes=flexible_methods
        ),
        "advice-small": checker.check_pooled_near_best(
            ["wede", "cakde"], CellFilter(max_n=_MAX_SMALL_N)
        ),
        "advice-medium": checker.check_pooled_near_best(
            ["cppde", "clsde"], CellFilter(min_n=_MIN_MEDIUM_N, max_n=_MAX_MEDIUM_N)
        ),
        "advice-large": checker.check_pooled_near_best(
            ["clsde", "cwede", "ppde"], CellFilter(min_n=_MIN_LARGE_N)
        ),
    }


def evaluate_replication_claim(stability: pd.DataFrame) -> dict[str, str]:
    """Evaluate the claim that fewer rankings are clear at 10,000 replications than at 100,000."""
    mae_rows = stability[stability["metric"] == "MAE"].drop(columns=["density", "metric"])
    proportions = mae_rows.groupby("replications").mean().reindex([*_REPLICATION_COUNTS.values()])
    clear_at_fewer, clear_at_more = proportions["intervals"]
    is_testable = proportions["intervals"].notna().all()
    verdict = get_verdict(clear_at_fewer < clear_at_more) if is_testable else UNTESTABLE
    macros = {"replications": verdict}
    for prefix, replication_count in _REPLICATION_COUNTS.items():
        for column in ("intervals", "pairs", "winner_clear", "same_winner", "same_order"):
            proportion = proportions.loc[replication_count, column]
            macros[f"{prefix}-{column.replace('_', '-')}"] = latex.format_percent(proportion, 1)
    return macros


def _check_winner_varies(summary: pd.DataFrame, cells: CellFilter) -> TestCounts:
    """Test that the best method is not the same in all `cells`.

    If `cells` names densities, each is a case of its own. Otherwise all cells form one case.
    """
    table = cells.select_rows(summary).dropna(subset="mean")
    winners = table.loc[table.groupby(["density", "n"])["mean"].idxmin()]
    cases = winners["density"] if cells.densities else winners["metric"]
    return TestCounts.from_flags(winners.groupby(cases)["method"].nunique() > 1)


def _evaluate_gaussian_claim(summary: pd.DataFrame, method: str) -> str:
    """Return the verdict on whether the MAE of `method` on the Gaussian is in the quoted ranges."""
    table = CellFilter(["gaussian"]).select_rows(summary)
    table = table[(table["method"] == method) & table["n"].isin(_GAUSSIAN_MAE_RANGES)]
    in_range = []
    for n, mean in zip(table["n"], table["mean"], strict=True):
        lower, upper = _GAUSSIAN_MAE_RANGES[n]
        in_range.append(
            lower * (1 - RELATIVE_TOLERANCE) <= mean <= upper * (1 + RELATIVE_TOLERANCE)
        )
    return get_verdict(all(in_range), any(in_range)) if in_range else UNTESTABLE


def _evaluate_mape_claim(
    name: str, summary: pd.DataFrame, methods: list[str], cells: CellFilter, threshold: float
) -> dict[str, str]:
    """Evaluate the claim that the MAPE of each of `methods` exceeds `threshold` in some cell.

    It holds if every method's median does, and partly holds if any method's mean does.
    """
    table = cells.select_rows(summary, "MAPE")
    maxima = table.groupby("method")[["median", "mean"]].max().reindex(methods)
    verdict = get_verdict((maxima["median"] > threshold).all(), (maxima["mean"] > threshold).any())
    macros = {name: verdict if maxima.notna().all(axis=None) else UNTESTABLE}
    for statistic, values in maxima.items():
        formatted = (latex.format_decimal(value, 2) for value in values)
        macros[f"{name}-{statistic}"] = latex.format_list(formatted)
    return macros
