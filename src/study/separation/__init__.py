"""The separation study: `densitylab.separate` against k-means, EM, an SVM and the Bayes classifier.

The method under test, called the spline method here, comes from the paper's source C. Each
experiment varies one *factor* of a bivariate mixture, such as the distance between its components,
over several integer *levels*. One more experiment counts the false splits of single *clouds*, which
are samples with only one component.
"""
