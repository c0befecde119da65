"""The display names and colours of methods and densities.

The jobs that write LaTeX import this module, so it must not import matplotlib or seaborn.
"""

import zlib

FOREGROUND_COLOUR = "#1a1a1a"
MUTED_COLOUR = "#8c8c8c"

# Colours after Paul Tol's, which colour-blind readers can distinguish. A clustered method has the
# dark shade of its unclustered version.
_METHOD_COLOURS = {
    "akde": "#88CCEE",
    "cakde": "#332288",
    "ppde": "#EECC66",
    "cppde": "#997700",
    "lsde": "#EE99AA",
    "clsde": "#882255",
    "wede": "#BBDDBB",
    "cwede": "#117733",
    "gmm": "#44AA99",
    "kde": "#0077BB",
    "qhbs": "#999933",
    "pade1": "#EE7733",
    "pade2": "#CC3311",
    "histogram": "#777777",
    "spline": "#AA4499",
    "selector": "#EE3377",
    "neural": "#555599",
    "auto": "#000000",
}
_FALLBACK_COLOURS = ["#6699CC", "#994455", "#009988", "#663333", "#225555", "#BBBBBB"]
_METHOD_LABELS = {
    "akde": "AKDE",
    "cakde": "CAKDE",
    "ppde": "PPDE",
    "cppde": "CPPDE",
    "lsde": "LSDE",
    "clsde": "CLSDE",
    "wede": "WEDE",
    "cwede": "CWEDE",
    "gmm": "GMM",
    "kde": "KDE",
    "qhbs": "QHBS",
    "pade1": "Padé 1",
    "pade2": "Padé 2",
}


def get_method_colour(method: str) -> str:
    """Return the colour of `method`. An unlisted method gets one by a hash of its name."""
    fallback = _FALLBACK_COLOURS[zlib.crc32(method.encode()) % len(_FALLBACK_COLOURS)]
    return _METHOD_COLOURS.get(method, fallback)


def get_method_label(method: str) -> str:
    """Return the name of `method` in figures and tables."""
    return _METHOD_LABELS.get(method, method)


def format_density_title(density: str) -> str:
    """Format the name of `density` for a heading or an axis, as in "Smooth comb"."""
    return density.replace("_", " ").capitalize()


def format_density_name(density: str) -> str:
    """Format the name of `density` for use inside a sentence, as in "smooth comb"."""
    return format_density_title(density).lower().replace("gaussian", "Gaussian")
