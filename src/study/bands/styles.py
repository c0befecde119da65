"""The title and colour of each band kind, which all figures and tables share."""

from typing import NamedTuple


class KindStyle(NamedTuple):
    """How a band kind appears in figures and tables."""

    title: str
    colour: str


KIND_STYLES = {
    "delta": KindStyle("Delta", "#0077BB"),
    "log-delta": KindStyle("Log-delta", "#EE7733"),
    "percentile": KindStyle("Percentile", "#AA4499"),
    "bootstrap": KindStyle("Bootstrap", "#117733"),
    "post": KindStyle("Post", "#CC3311"),
    "wald": KindStyle("Corrected", "#0077BB"),
    "pointwise": KindStyle("Exact", "#332288"),
    "simultaneous": KindStyle("Simultaneous", "#777777"),
    "interpolated": KindStyle("Interpolated", "#117733"),
    "learned": KindStyle("Learned", "#000000"),
}
