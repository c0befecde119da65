"""The misclassification rate of a clustering, whose labels are arbitrary up to a permutation."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from densitylab.utils.typing import Ints


def compute_misclassification_rate(true_labels: Ints, predicted_labels: Ints) -> float:
    """Compute the proportion of misclassified points under the best one-to-one matching of labels.

    Every point of an unmatched group is misclassified. Outliers, whose entries in `true_labels` are
    negative, are not counted.
    """
    is_inlier = true_labels >= 0
    confusion_matrix = np.zeros((true_labels.max() + 1, predicted_labels.max() + 1))
    np.add.at(confusion_matrix, (true_labels[is_inlier], predicted_labels[is_inlier]), 1)
    correct_count = confusion_matrix[linear_sum_assignment(confusion_matrix, maximize=True)].sum()
    return float(1 - correct_count / is_inlier.sum())
