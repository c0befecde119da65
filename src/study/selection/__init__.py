"""Selection of an estimator from the sample: the classifiers of Ruzgas et al., and boosted trees.

A *selector* predicts which of eight *candidate* estimators has the lowest error on a sample. That
candidate is the sample's *label*. A candidate's *regret* is the ratio of its error to the lowest
error, and its *excess regret* is that ratio minus 1. A *cell* is a density and a sample size. The
*source* is the paper of Ruzgas et al. (2025), whose six selectors are the *reference classifiers*.
"""
