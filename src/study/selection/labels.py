"""The names of the selectors and features, and the constants that the summaries' readers share.

The selectors' names are values of the column ``selector`` in paper/results/.
"""

# A choice whose regret is at most this counts as nearly optimal.
NEAR_BEST_REGRET = 1.1

BASE_CLASSIFIERS = ("GLR", "LDA", "KDA", "NN")
HYBRID_CLASSIFIERS = ("GLR + NN", "KDA + NN")
REFERENCE_CLASSIFIERS = (*BASE_CLASSIFIERS, *HYBRID_CLASSIFIERS)

KDA_KERNEL_VARIANTS = ("KDA uniform", "KDA epanechnikov", "KDA biweight", "KDA triweight")
WIDENED_KDA = "KDA widened"
EQUAL_PRIORS_LDA = "LDA equal priors"

MAJORITY_BASELINE = "Commonest winner"
MIN_REGRET_BASELINE = "Least regret"
DENSITY_ORACLE = "Told the density"

# The model of the method `selector`.
BOOSTED_SELECTOR = "Boosted"
# From the source's features and training set size to `BOOSTED_SELECTOR`, one change at a time.
BOOSTED_SIX_FEATURES = "Boosted six features"
BOOSTED_ALL_FEATURES = "Boosted rich features"
BOOSTED_MORE_SAMPLES = "Boosted more samples"
ABLATION_STEPS = (
    BOOSTED_SIX_FEATURES,
    BOOSTED_ALL_FEATURES,
    BOOSTED_MORE_SAMPLES,
    BOOSTED_SELECTOR,
)

# The display name of each of the source's six features.
FEATURE_LABELS = {
    "size": "size",
    "skewness": "skewness",
    "kurtosis": "kurtosis",
    "outliers": "outlier share",
    "clusters": "number of clusters",
    "cluster_outliers": "outlier share in clusters",
}
