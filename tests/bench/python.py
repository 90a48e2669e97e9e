"""The Python package's time for a small run, a large one beside the program's, and a density."""

import os
import statistics
import subprocess
import tempfile
import time

import numpy as np

import looknext as ln

ARRAY = {
    "display": {
        "paradigm": "array",
        "set_size": 12,
        "eccentricity_deg": 8,
        "item": {"size_deg": 1, "color": "green"},
        "target": {"color": "red"},
    },
    "trial": {"max_saccades": 1},
}


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def usual(title, work, repeats=30):
    first, *later = (1000 * seconds(work) for _ in range(repeats + 1))
    print(f"{title:<58}{statistics.median(later):7.1f} ms (the first: {first:.0f})")


def tables_of(results):
    return results.trials, results.fixations, results.summary


def large_run(subjects):
    with tempfile.TemporaryDirectory() as folder:
        out = os.path.join(folder, "out")
        words = f"looknext run global-effect --subjects {subjects} --force --out {out}".split()
        ways = {
            "the program": lambda: subprocess.run(words, check=True, capture_output=True),
            "into a folder": lambda: ln.run(
                "global-effect", subjects=subjects, out=out, force=True
            ),
            "into frames": lambda: tables_of(ln.run("global-effect", subjects=subjects)),
        }
        rounds = [[seconds(work) for work in ways.values()] for _ in range(3)]
    least = np.min(rounds, axis=0)
    for way, time_s in zip(ways, least, strict=True):
        title = f"{640 * subjects} trials, {way}"
        print(f"{title:<58}{time_s:7.2f} s  ({time_s / least[0]:.2f} of the program's)")


def main():
    few = {"factors.items": ["rings"], "factors.separation_polar_deg": [10, 20, 30, 45, 90]}
    pairs = {**ln.study("global-effect"), "repeats": 10, "report": {}}
    usual("100 trials of pairs, with frames", lambda: tables_of(ln.run(pairs, subjects=1, set=few)))
    array = {**ARRAY, "repeats": 100}
    usual("100 trials of 12 discs, each drawn anew", lambda: tables_of(ln.run(array, subjects=1)))

    displays = ln.displays(ARRAY)
    image, targets, observer = displays[0], displays.targets(0), ln.Observer()
    usual("a density on 12 discs", lambda: observer.density(image, 32))
    usual("... at one latency", lambda: observer.density(image, 32, latency_ms=200))
    usual("... with a target", lambda: observer.density(image, 32, targets=targets))
    usual("... after two fixations", lambda: observer.density(image, 32, history=[(0, 0), (4, 2)]))
    usual("a scanpath on them", lambda: observer.scanpath(image, 32, targets=targets))
    weights = np.ones(image.shape[:2], np.float32)
    ln.register_observer("constant", lambda *seen: weights)
    usual(
        "100 such trials by a function that takes no time",
        lambda: ln.run(array, subjects=1, observer="constant"),
        repeats=3,
    )
    for subjects in (100, 1000):
        large_run(subjects)


if __name__ == "__main__":
    main()
