"""Sweeps a parameter and plots it, then scores an observer of our own against the default.

All the data here are simulated. Usage: python3 sweep_and_score.py [FIGURE]
"""

import sys

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from numpy.typing import NDArray

import looknext as ln

# How does the reach of fusion shape the global effect?
figure, axes = plt.subplots(layout="constrained")
for sigma in (15, 25, 35):
    observer = ln.Observer("timed", fusion_sigma_deg=sigma)
    summary = ln.run("global-effect", subjects=20, observer=observer).summary
    curve = summary.query(
        "measure == 'p_averaging' and items == 'rings' and latency_quantile.isna()"
    )
    axes.errorbar(curve.separation_polar_deg, curve["mean"], curve["sem"], label=f"{sigma}°")
axes.set(xlabel="Separation (polar °)", ylabel="P(averaging)", title="Simulated subjects")
axes.legend(title="fusion_sigma_deg")
figure.savefig(sys.argv[1] if len(sys.argv) > 1 else "sweep.png")


def like_the_target(
    image: NDArray[np.uint8],
    pixels_per_degree: float,
    history: list[tuple[float, float]],
    targets: list[NDArray[np.uint8]],
) -> NDArray[np.float64]:
    """Looks near the target's colour, and near anything else a little."""
    step = int(pixels_per_degree / 2)
    coarse = image[::step, ::step]
    color = targets[0][targets[0].shape[0] // 2, targets[0].shape[1] // 2]
    weights = (coarse == color).all(axis=2) + 0.02 * (coarse != image[0, 0]).any(axis=2)
    offsets = (np.arange(size)[:, None] - np.arange(0, size, step) for size in image.shape[:2])
    down, across = (np.exp(-0.5 * (px / (0.7 * pixels_per_degree)) ** 2) for px in offsets)
    return np.asarray(down @ weights @ across.T)


ln.register_observer("like-the-target", like_the_target)
search = {
    "repeats": 12,
    "display": {
        "paradigm": "array",
        "set_size": 6,
        "eccentricity_deg": 7,
        "item": {"size_deg": 1.5, "color": "green"},
        "target": {"color": "red"},
    },
    "trial": {"max_saccades": 1},
}
# Virtual subjects stand in for people. Yours come from ln.import_recordings("lab/*.asc", ...).
people = ln.run(search, subjects=4, seed=2)
bits = {
    name: ln.score(search, people, observer=name).landing_bits.mean()
    for name in ("timed", "like-the-target", "random")
}
print(pd.Series(bits, name="bits a landing above chance").round(2))
