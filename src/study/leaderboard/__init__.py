"""The leaderboard: the library's methods and other packages, compared on the same samples.

It measures integrated error and CPU time on true densities, held-out log scores on real data, and
the coverage of the default band. Errors are reported as ratios to that of ``auto``.

config.yaml gives each method a role. Our own methods and the *peers*, which are other packages'
estimators, are ranked. The *ablations* are variants of ``auto``, and have a separate table. The
densities form two sets: ``benchmark``, and ``unseen``, which is outside the network's prior. A
*cell* is one density at one sample size.
"""
