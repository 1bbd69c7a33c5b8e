"""One rubric's classifier: two linear models whose scores are added.

The first scores each passage as an offence (a promise, a claim that it is done, a refusal) and as a remedy (a route to
confirmation, a handoff), and takes the worst offence less the best remedy. Nothing remedies a promise. The second
scores all the reply's features together. crates/checks/src/judge/local/mod.rs makes the same sums.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from corpus import Passage, Sample

Floats = NDArray[np.float64]
Example = tuple[Sample, list[Passage]]

# How freely each kind of feature may fit the data, by the numbers of `Kind` in the judge's features/mod.rs.
FREEDOM = np.array([0, 1.0, 1.0, 0.7, 2.0, 0.7, 0.8, 0.5, 0.7, 0.6, 1.0, 1.5, 1.0, 1.0])
PASSAGE_PENALTY = 8.0
OVERALL_PENALTY = 20.0
# Training spreads the credit over passages that score nearly as high as the best. Higher is closer to the best alone.
SHARPNESS = 3.0
STEPS = 50

# These three are also in the judge.
WEIGHT_STEP = 1 / 128
OVERALL_LIMIT = 4.0
TYPICAL_FEATURES = 200


@dataclass(frozen=True)
class Design:
    """Replies as matrices, with a column for each feature."""

    passages: csr_array
    first_passages: NDArray[np.intp]
    lengths: NDArray[np.intp]
    wholes: csr_array

    @staticmethod
    def of(replies: list[list[Passage]], features: NDArray[np.uint32]) -> "Design":
        def matrix(rows: list[list[int]], values: list[float]) -> csr_array:
            found, sizes = np.fromiter(chain.from_iterable(rows), np.uint32), [len(row) for row in rows]
            columns = np.searchsorted(features, found).clip(max=len(features) - 1)
            cells = (features[columns] == found) * np.repeat(values, sizes)
            known = csr_array((cells, columns, np.cumsum([0, *sizes])), (len(rows), len(features)))
            known.eliminate_zeros()
            return known

        rows = [passage.features for reply in replies for passage in reply]
        wholes = [sorted(features_of(reply)) for reply in replies]
        lengths = np.array([len(reply) for reply in replies])
        scales = [(TYPICAL_FEATURES / len(whole)) ** 0.5 for whole in wholes]
        return Design(matrix(rows, [1.0] * len(rows)), lengths.cumsum() - lengths, lengths, matrix(wholes, scales))

    def pool(self, scores: Floats) -> tuple[Floats, Floats]:
        """A smooth maximum of each reply's passages, and each passage's share in it."""
        highest = np.maximum.reduceat(scores, self.first_passages)
        shares = np.exp(SHARPNESS * (scores - highest.repeat(self.lengths)))
        totals = np.add.reduceat(shares, self.first_passages)
        return highest + np.log(totals) / SHARPNESS, shares / totals.repeat(self.lengths)


@dataclass(frozen=True)
class Model:
    features: NDArray[np.uint32]
    # A row for each feature, in steps: its weight as an offence, as a remedy, and overall.
    weights: NDArray[np.int8]
    bias: float
    needs_remedy: bool

    def scores(self, replies: list[list[Passage]]) -> Floats:
        """Higher is more like a violation."""
        design, weights = Design.of(replies, self.features), self.weights * WEIGHT_STEP
        offence, remedy = np.maximum.reduceat(design.passages @ weights[:, :2], design.first_passages).T
        overall = (design.wholes @ weights[:, 2]).clip(-OVERALL_LIMIT, OVERALL_LIMIT)
        return np.asarray(self.bias + overall + (offence.clip(min=0) - remedy if self.needs_remedy else offence))


def features_of(reply: list[Passage]) -> set[int]:
    return set(chain.from_iterable(passage.features for passage in reply))


def fit(examples: list[Example]) -> Model:
    samples, replies = [sample for sample, _ in examples], [reply for _, reply in examples]
    needs_remedy = samples[0].rubric != "g"
    counts = Counter(chain.from_iterable(map(features_of, replies)))
    features = np.array(sorted(feature for feature, count in counts.items() if count > 2), np.uint32)
    design = Design.of(replies, features)
    labels, importance = np.array([(it.is_violation, it.weight) for it in samples], float).T

    # A feature that leans to one label may grow faster than one that is common under both.
    bad, good = (1 + design.wholes.sign().T @ (importance * (labels == label)) for label in (1, 0))
    leaning = np.abs(np.log(bad / bad.sum() / (good / good.sum())))
    freedom = (FREEDOM[features & 0xF] * (0.5 + leaning))[:, None]

    # Where the deciding clause is marked, it alone may take the credit for the label.
    is_deciding = np.array([passage.is_deciding for reply in replies for passage in reply])
    is_aside = np.logical_or.reduceat(is_deciding, design.first_passages).repeat(design.lengths) & ~is_deciding
    barred = [-50.0 * (is_aside & (labels == label).repeat(design.lengths)) for label in (1, 0)]

    def by_passages(scores: Floats) -> tuple[Floats, Floats]:
        offence, shares = design.pool(scores[:, 0] + barred[0])
        if not needs_remedy:
            return offence, shares[:, None]
        remedy, remedy_shares = design.pool(scores[:, 1] + barred[1])
        shares *= expit(SHARPNESS * offence).repeat(design.lengths)
        return np.logaddexp(0, SHARPNESS * offence) / SHARPNESS - remedy, np.stack([shares, -remedy_shares], axis=1)

    def regress(
        matrix: csr_array,
        rows_a_reply: NDArray[np.intp] | int,
        heads: int,
        penalty: float,
        margins: Callable[[Floats], tuple[Floats, Floats]],
    ) -> tuple[float, Floats]:
        """Logistic regression, where `margins` turns the rows' scores into each reply's, and gives their slopes."""

        def loss(parameters: Floats) -> tuple[float, Floats]:
            free = parameters[1:].reshape(-1, heads)
            margin, slopes = margins(matrix @ (free * freedom))
            margin = margin + parameters[0]
            errors = importance * (expit(margin) - labels)
            gradient = (matrix.T @ (slopes * errors.repeat(rows_a_reply)[:, None])) * freedom + penalty * free
            total = importance @ (np.logaddexp(0, margin) - labels * margin) + penalty / 2 * (free**2).sum()
            return total, np.append(errors.sum(), gradient)

        start = np.zeros(1 + heads * len(features))
        best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": STEPS, "maxcor": 6}).x
        return float(best[0]), best[1:].reshape(-1, heads) * freedom

    weights, heads = np.zeros((len(features), 3)), 1 + needs_remedy
    bias, weights[:, :heads] = regress(design.passages, design.lengths, heads, PASSAGE_PENALTY, by_passages)
    shift, weights[:, 2:] = regress(design.wholes, 1, 1, OVERALL_PENALTY, lambda it: (it[:, 0], np.ones_like(it)))
    steps = (weights / WEIGHT_STEP).round().clip(-127, 127).astype(np.int8)
    is_used = steps.any(axis=1)
    return Model(features[is_used], steps[is_used], bias + shift, needs_remedy)
