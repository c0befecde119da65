"""The study of clustering: the ψ test against BIC, and EM against k-means and Ward's method."""
