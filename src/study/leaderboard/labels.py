"""The display names of methods and densities in the leaderboard's figures and tables."""

from study.report import latex, style

_METHOD_LABELS = {
    "scipy_kde": "SciPy",
    "statsmodels_kde": "statsmodels",
    "kdepy_isj": "KDEpy",
    "kde_diffusion": "KDE-diffusion",
    "arviz_adaptive": "ArviZ",
    "getdist": "GetDist",
    "sklearn_gmm_bic": "scikit-learn",
    "r_mclust": "R mclust",
    "r_logspline": "R logspline",
    "r_gss": "R gss",
    "r_density_sj": "R density",
}
_DENSITY_TITLES = {
    "t3": "Student's t",
    "inverse_gaussian": "Inverse Gaussian",
    "marchenko_pastur": "Marchenko–Pastur",
    "fejer": "Fejér",
}


def get_method_label(method: str) -> str:
    """Get the display name of `method`, which for a peer is the name of its package."""
    return _METHOD_LABELS.get(method) or style.get_method_label(method)


def get_density_title(density: str) -> str:
    """Get the display name of `density`."""
    return _DENSITY_TITLES.get(density) or style.format_density_title(density)


def escape_method_label(method: str) -> str:
    """Escape the display name of `method` for LaTeX."""
    return latex.escape_text(get_method_label(method))


def escape_density_title(density: str) -> str:
    """Escape the display name of `density` for LaTeX."""
    return latex.escape_text(get_density_title(density))
