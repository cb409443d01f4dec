"""Which classes turn up together, in rooms or in views. `holds` is bool [rooms or views, classes]."""

import numpy as np
from numpy.typing import NDArray
from torch.nn import functional

from trainer.data.view_set import Views

LEAST_PIXELS = 2
SPLITS = 200


def classes_seen(views: Views, class_count: int) -> NDArray[np.bool_]:
    """[N, C]: whether each view shows each class."""
    pixels = functional.one_hot(views.labels.flatten(1).long(), 1 + class_count).sum(1)
    return (pixels[:, 1:] >= LEAST_PIXELS).numpy()


def pair_shares(holds: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The share of rooms that hold each pair of classes."""
    return holds.T.astype(float) @ holds / len(holds)


def co_occurrence_map(holds: NDArray[np.bool_]) -> NDArray[np.float64]:
    """The paper's map: of the rooms that hold the row's class, the share that hold the column's too."""
    shares = pair_shares(holds)
    return shares / np.maximum(shares.diagonal(), 1e-9)[:, None]


def co_occurrence_error(first: NDArray[np.bool_], second: NDArray[np.bool_]) -> float:
    """The mean absolute difference of their `pair_shares`."""
    return float(np.abs(pair_shares(first) - pair_shares(second)).mean())


def usual_error(holds: NDArray[np.bool_]) -> float:
    """Between the halves of one set of rooms, over many random splits. One split alone is noisy."""
    rng = np.random.default_rng(0)
    splits = (np.array_split(rng.permutation(holds), 2) for _ in range(SPLITS))
    return float(np.mean([co_occurrence_error(*halves) for halves in splits]))
