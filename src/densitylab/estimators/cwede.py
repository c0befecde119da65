"""WEDE within each cluster, by default those of a Gaussian mixture."""

from densitylab.clustering.dispatch import with_clusters
from densitylab.estimators import wede

fit = with_clusters(wede.fit)
