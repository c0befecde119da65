"""LSDE within each cluster, by default those of a Gaussian mixture."""

from densitylab.clustering.dispatch import with_clusters
from densitylab.estimators import lsde

fit = with_clusters(lsde.fit)
