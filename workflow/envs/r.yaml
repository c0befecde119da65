# For the methods in src/study/methods/r_*.py. An edit here recomputes their results.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - r-base=4.3.3 # logspline is built for no later R
  - r-gss=2.2_9
  - r-logspline=2.1.22
  - r-mclust=6.1.1
