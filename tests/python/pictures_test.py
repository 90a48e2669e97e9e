import numpy as np
import pytest
from PIL import Image

import looknext as ln

PPD = 20


def discs(*places, shape=(300, 400)):
    """Each is x, y and a colour, on black."""
    rows, columns = np.indices(shape) + 0.5
    image = np.zeros((*shape, 3), np.uint8)
    for x, y, color in places:
        away = np.hypot((columns - shape[1] / 2) / PPD - x, (shape[0] / 2 - rows) / PPD - y)
        image[away < 0.6] = color
    return image


def share_near(density, x, y):
    return density[discs((x, y, 1), shape=density.shape).any(axis=2)].sum()


def bits_at(density, landings):
    rows = (density.shape[0] / 2 - landings.y_deg * PPD).astype(int)
    columns = (density.shape[1] / 2 + landings.x_deg * PPD).astype(int)
    return np.log2(0.98 * density[rows, columns] * density.size + 0.02)


def test_a_density_is_where_scanpaths_land():
    image = discs((5, 3, (255, 0, 0)), (4, 4.5, (0, 200, 0)), (-4, -3, (0, 200, 0)))
    observer = ln.Observer()
    density = observer.density(image, PPD)
    assert density.shape == (300, 400)
    assert density.min() >= 0
    assert density.sum() == pytest.approx(1, abs=1e-9)
    paths = (observer.scanpath(image, PPD, seed=seed, max_saccades=1) for seed in range(1500))
    y, x = np.array([path[["y_px", "x_px"]].iloc[1] for path in paths]).T
    counts = np.histogram2d(y, x, bins=(15, 20), range=((0, 300), (0, 400)))[0]
    expected = counts.sum() * density.reshape(15, 20, 20, 20).sum(axis=(1, 3))
    cells = expected > 5
    chi_squared = ((counts - expected)[cells] ** 2 / expected[cells]).sum()
    assert cells.sum() > 12
    assert chi_squared < cells.sum() + 4 * np.sqrt(2 * cells.sum())


def test_a_density_at_a_latency_is_what_score_uses(search):
    free = {"task.rule": "free", "trial.max_saccades": 1, "observer.subjects_differ": False}
    people = ln.run(search, subjects=1, set=free)
    scored = ln.score(search, people, set=free).landing_bits
    landings = people.fixations.query("fixation == 1")
    for i, latency_ms in enumerate(people.trials.latency_ms):
        density = ln.Observer().density(people.displays[i], PPD, latency_ms=latency_ms)
        assert bits_at(density, landings.iloc[[i]]).item() == pytest.approx(scored[i], abs=0.3)


def test_history_targets_and_latency_matter():
    red, green = (255, 0, 0), (0, 200, 0)
    image = discs((5, 0, red), (-5, 0, green))
    observer = ln.Observer()
    after = observer.density(image, PPD, history=[(0, 0), (5, 0), (0, 0)])
    assert after[:, :200].sum() > observer.density(image, PPD)[:, :200].sum() + 0.05
    for x, color in ((5, red), (-5, green)):
        target = discs((0, 0, color), shape=(40, 40))
        early, late = (
            observer.density(image, PPD, targets=[target], latency_ms=ms) for ms in (120, 400)
        )
        assert share_near(late, x, 0) > max(10 * share_near(late, -x, 0), share_near(early, x, 0))
    path = observer.scanpath(image, PPD, max_saccades=2)
    rows = path[["x_deg", "y_deg", "duration_ms"]].to_numpy()
    assert np.array_equal(*(observer.density(image, PPD, history=h) for h in (path, rows)))


@pytest.mark.parametrize("model", ["timed", "tva2011", "center-surround", "random"])
@pytest.mark.parametrize("shape", [(1, 1), (7, 301), (123, 77)])
def test_any_picture_has_a_density(model, shape):
    noise = np.random.default_rng(1).random(shape)
    for image in (noise, np.zeros(shape)):
        density = ln.Observer(model).density(image, PPD, history=[(0, 0), (30, 1)])
        assert density.shape == shape
        assert density.sum() == pytest.approx(1, abs=1e-6)


def test_arrays_of_every_kind_give_the_same():
    rgb = discs((5, 3, 255), (-4, -3, 119))
    grey = rgb[:, :, 0]
    opaque = np.full_like(grey, 255)
    hidden = np.dstack([np.where(rgb > 0, rgb, 77), (grey > 0) * opaque])
    kinds = [
        grey,
        grey[:, :, None],
        np.dstack([grey, opaque]),
        np.dstack([rgb, opaque]),
        hidden,
        rgb / 255,
        (rgb / 255).astype(np.float16),
        rgb.astype(np.float32),
        rgb.astype(">i4"),
        rgb.astype(np.uint16) * 257,
        np.asfortranarray(rgb),
        rgb[::-1, ::-1].copy()[::-1, ::-1],
        rgb.repeat(2, axis=1)[:, ::2],
        np.broadcast_to(grey[:, :, None], rgb.shape),
        grey.tolist(),
        Image.fromarray(rgb).quantize(),
    ]
    observer = ln.Observer()
    expected = observer.density(rgb, PPD)
    for index, image in enumerate(kinds):
        assert np.array_equal(observer.density(image, PPD), expected), index


def test_stages_and_displays_are_rgb_with_y_up():
    design = {
        "screen": {"pixels": [400, 300], "pixels_per_degree": PPD},
        "display": {
            "paradigm": "items",
            "items": [
                {"x_deg": 5, "y_deg": 3, "color": "#ff0000", "onset_ms": 100, "role": "target"}
            ],
        },
    }
    displays = ln.displays(design)
    assert (len(displays), displays.pixels_per_degree) == (1, PPD)
    assert displays[0][90, 300].tolist() == [255, 0, 0]
    assert not displays.at(0, 50).any()
    assert np.array_equal(displays.at(0, 100), ln.run(design).displays[0])
    (target,) = displays.targets(0)
    assert target[len(target) // 2, len(target) // 2].tolist() == [255, 0, 0]
    assert len(target) < 60
    stages = ln.Observer().stages(displays[0], PPD)
    assert list(stages) == ["display", "retina", "regions"]
    assert np.array_equal(stages["display"], displays[0])
    (seen,) = ln.Observer().proto_objects(displays[0], PPD).itertuples()
    assert (seen.x_deg, seen.y_deg) == pytest.approx((5, 3), abs=0.1)
