"""Observers that are Python functions."""

import threading
import traceback

import cv2
import numpy as np
import pytest

import looknext as ln


def red_pixels(image, pixels_per_degree, history, targets):
    return image[:, :, 0] > 127


def upper_right(image, pixels_per_degree, history, targets):
    """Three quarters of the weight, with the rest on the left half."""
    weights = np.zeros(image.shape[:2])
    height, width = weights.shape
    weights[: height // 2, width // 2 :] = 6e-300
    weights[:, : width // 2] = 1e-300
    return weights


@pytest.fixture(autouse=True)
def registered():
    ln.register_observer("red", red_pixels)
    ln.register_observer("corner", upper_right)


def test_it_gets_pixels_history_and_targets_on_the_callers_thread(search):
    calls = []

    def listener(*arguments):
        calls.append((threading.current_thread(), *arguments))
        return red_pixels(*arguments)

    ln.register_observer("listener", listener)
    results = ln.run(search, subjects=1, observer="listener")
    assert set(results.trials.first_label) == {"target"}
    assert set(results.trials.latency_ms) == {250}
    assert results.notes == []
    shown = {image.tobytes() for image in results.displays}
    landings = results.fixations.query("fixation == 1")
    for thread, image, pixels_per_degree, history, (target,) in calls:
        assert thread is threading.current_thread()
        assert (image.dtype, pixels_per_degree, history[0]) == (np.uint8, 20, (0, 0))
        assert image.tobytes() in shown
        assert target[len(target) // 2, len(target) // 2].tolist() == [255, 0, 0]
        assert len(history) == 1 or np.abs(landings.x_deg - history[1][0]).min() < 1e-6
    assert {len(call[3]) for call in calls} == {1, 2}
    assert results.trials.equals(ln.run(search, subjects=1, observer="red", threads=1).trials)


def test_landings_follow_its_weights(search):
    trials = ln.run(search, subjects=40, observer="corner", set={"trial.max_saccades": 1})
    x, y = trials.fixations.query("fixation == 1")[["x_deg", "y_deg"]].to_numpy().T
    assert not ((x > 0) & (y < 0)).any()
    assert (x > 0).mean() == pytest.approx(0.75, abs=0.05)
    assert (x[x > 0].mean(), y[x > 0].mean()) == pytest.approx((5, 3.75), abs=0.4)
    image = np.zeros((6, 8))
    weights = upper_right(image, 1, [], [])
    np.testing.assert_allclose(
        ln.Observer("corner").density(image, 1), weights / weights.sum(), 1e-6
    )


def test_its_score_has_a_closed_form(search, people):
    scores = ln.score(search, people, observer="corner", lapse=0.1)
    landed = scores.merge(people.saccades, on=["subject", "trial", "saccade"])
    ratio = np.where(landed.end_x_deg < 0, 0.5, np.where(landed.end_y_deg > 0, 3, 0))
    ratio[(landed.end_x_deg.abs() > 10) | (landed.end_y_deg.abs() > 7.5)] = 0
    assert len(landed) >= len(people.trials)
    np.testing.assert_allclose(landed.landing_bits, np.log2(0.9 * ratio + 0.1), atol=1e-5)
    assert scores.latency_bits.isna().all()


def test_it_is_scored_on_items_and_as_a_rival(search, people):
    settings = {"fit.score": "items", "fit.saccades": "primary"}
    scores = ln.score(search, people, observer="red", set=settings).merge(people.trials)
    hits = scores.query("to_target == 1")
    np.testing.assert_allclose(hits.landing_bits, np.log2(0.98 * hits.set_size + 0.02), atol=1e-5)
    assert len(hits) > 30
    fitted = ln.fit(search, people, free="gain", against="red", folds=0)
    assert set(fitted.scores.observer) == {"timed", "red"}


def test_it_is_compared_validated_and_filmed(search, people, program):
    results = ln.run(search, trials_from=people, observer="red")
    assert "red" in set(ln.compare(people, results).scanpaths.folder)
    card = ln.validate(["singletons", "antisaccade"], observer="red", subjects=2)
    assert set(card.status) == {"predicted"}
    assert card.query("study == 'antisaccade'").model.str.contains("cannot follow").all()
    assert not card.query("study == 'singletons'").model.str.contains("cannot").any()

    corner = ln.run(search, observer="corner")
    assert corner.video("a.mp4", view="all").stat().st_size > 1000
    still = cv2.imread(str(corner.video("a.png", view="priority", at_ms=10, size=(400, 300))))
    brightness = np.median(still.reshape(2, 150, 2, 200, 3)[..., 1], axis=(1, 3))
    assert brightness[0, 1] > brightness[0, 0] == brightness[1, 0] > brightness[1, 1]
    program("video", corner.save("saved"), "--out", "b.png")


def test_it_waits_while_it_sees_nothing():
    item = {"x_deg": 5, "y_deg": 0, "color": "red", "onset_ms": 400, "role": "target"}
    design = {"display": {"paradigm": "items", "items": [item]}, "trial": {"max_saccades": 1}}
    results = ln.run(design, observer={"model": "red", "fixation_ms": 100})
    assert set(results.saccades.onset_ms) == {500}


def test_it_can_be_replaced_and_can_call_looknext(search):
    def timed(image, pixels_per_degree, history, targets):
        return ln.Observer().density(image, pixels_per_degree, history=history, targets=targets)

    ln.register_observer("corner", timed)
    assert ln.run(search, observer="corner").trials.to_target.mean() > 0.8


@pytest.mark.parametrize("error", [ZeroDivisionError, ln.InputError, KeyboardInterrupt])
@pytest.mark.parametrize(
    "call",
    [
        lambda search, people: ln.run(search, observer="broken"),
        lambda search, people: ln.score(search, people, observer="broken"),
        lambda search, people: ln.validate("gap", observer="broken"),
        lambda search, people: people.video("a.mp4", view="priority", set={"model": "broken"}),
    ],
)
def test_its_exception_comes_with_its_traceback(search, people, call, error, folder):
    calls = []

    def broken(*arguments):
        calls.append(1)
        raise error("my own words")

    ln.register_observer("broken", broken)
    with pytest.raises(error, match="my own words") as caught:
        call(search, people)
    assert traceback.extract_tb(caught.tb)[-1].name == "broken"
    assert len(calls) == 1
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize(
    ("result", "message"),
    [
        (None, "is None"),
        (np.ones((400, 300)), r"returned the shape \(400, 300\)"),
        (np.full((300, 400), -1), "weights from -1"),
        (np.full((300, 400), np.nan), "weights from nan"),
        (np.full((300, 400), np.inf), "weights from inf"),
        (np.full((300, 400), "a"), "of type ndarray"),
    ],
)
def test_a_bad_result_is_refused(search, result, message):
    ln.register_observer("bad", lambda *arguments: result)
    with pytest.raises(ln.InputError, match=f"observer bad .*{message}"):
        ln.run(search, observer="bad")
