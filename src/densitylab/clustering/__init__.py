"""Clustered estimation: partition a sample, fit each cluster separately, and mix the estimates.

- `partition` defines `Partition`, which every clusterer returns.
- `combination` turns an estimator and a clusterer into a clustered estimator.
- `dispatch` resolves the `clusterer` option of cakde, cppde, clsde and cwede: to the Gaussian
  mixture, to `intervals` (with the cuts of `kmeans` or `ward`), or to `custom`.
"""
