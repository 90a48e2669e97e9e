"""Each function gives what its command gives."""

import inspect
import io
import os
import re
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import looknext as ln
from looknext import _keywords


def contents(folder):
    files = (file for file in Path(folder).rglob("*") if file.suffix in (".csv", ".jsonl", ".svg"))
    return {str(file.relative_to(folder)): file.read_bytes() for file in files}


def test_a_run_has_the_programs_tables_and_saves_its_folder(program, assert_same):
    results = ln.run("global-effect", subjects=4, seed=5, set={"repeats": 3})
    tables = ["trials", "fixations", "saccades", "items", "subjects", "summary", "subject_means"]
    frames = {name: getattr(results, name) for name in tables}
    assert os.listdir() == []
    program(
        "run", "global-effect", "--subjects", 4, "--seed", 5, "--set", "repeats=3", "--out", "a"
    )
    loaded = ln.load("a")
    for name, frame in frames.items():
        assert_same(frame, f"a/{name}.csv")
        assert_same(getattr(loaded, name), f"a/{name}.csv")
        assert frame.attrs["simulated"]
    assert_same(results.anova, "a/statistics/anova.csv")
    assert_same(results.contrasts, "a/statistics/contrasts.csv")
    assert_same(results.comparison_observers["tva2011"].trials, "a/tva2011/trials.csv")
    assert results.report().files["summary.csv"] == Path("a/summary.csv").read_bytes()

    assert contents(results.save("b")) == contents("a")
    assert contents(loaded.save("c")) == contents("a")
    assert sorted(os.listdir("b")) == sorted(os.listdir("a"))
    assert "SIMULATED" in program("report", "b")


def test_a_dict_is_its_file_whatever_types_it_has(search):
    expected = ln.run(search).trials
    design = tomllib.loads(search.read_text())
    pd.testing.assert_frame_equal(ln.run(design).trials, expected)
    design["factors"] = {"set_size": np.array([2, 4]), "size_deg": (np.float32(1), 1.5)}
    design |= {"repeats": np.int64(6), "seed": None, "observer": ln.Observer()}
    pd.testing.assert_frame_equal(ln.run(design, threads=1).trials, expected)
    assert not ln.run(design, seed=2).trials.equals(expected)


def test_levels_keep_what_tells_them_apart(search):
    levels = {"code": ["007", "7"], "cued": [True, False], "word": ["NA", '<b>"ü"']}
    settings = {f"factors.{name}": values for name, values in levels.items()}
    results = ln.run(search, subjects=1, set=settings)
    assert {name: set(results.trials[name]) for name in levels} == {
        name: set(values) for name, values in levels.items()
    }
    assert results.trials.set_size.dtype == np.int64
    page = results._repr_html_()
    assert "SIMULATED" in page
    assert "&lt;b&gt;" in page
    assert '<b>"ü"' not in page


def test_recorded_trials_are_repeated(people, program, assert_same):
    program("run", "--trials-from", people.folder, "--set", "observer.model=random", "--out", "a")
    assert_same(ln.run(trials_from=people, observer="random").trials, "a/trials.csv")


def test_compare(people, search, program, assert_same):
    model = ln.run(search, subjects=30, out="model")
    options = "--by set_size --where size_deg=1,1.5 --latency-ms 80,inf --paired --out a"
    program("compare", people.folder, "model", *options.split())
    result = ln.compare(
        people,
        model,
        by="set_size",
        where={"size_deg": [1, 1.5]},
        latency_ms=(80, np.inf),
        paired=True,
    )
    for name in ("differences", "typicality", "anova", "distributions", "scanpaths", "exclusions"):
        assert_same(getattr(result, name), f"a/{name}.csv")
    assert contents(result.save("b")) == contents("a")
    assert "SIMULATED" in result._repr_html_()


def test_a_fit_serves_as_parameters_without_a_file(people, search, program, assert_same):
    program("fit", search, people.folder, "--free", "gain", "--folds", 2, "--out", "a.toml")
    fitted = ln.fit(search, people, free=["gain"], folds=2)
    assert fitted.save("b.toml").read_text() == Path("a.toml").read_text()
    assert fitted.parameters["mean"].item() == pytest.approx(0.8, abs=0.08)
    assert len(fitted.subjects) == 3
    os.remove("b.toml")

    program("score", search, people.folder, "--parameters", "a.toml", "--out", "a.csv")
    assert_same(ln.score(search, people, parameters=fitted), "a.csv")
    program("run", search, "--parameters", "a.toml", "--out", "a")
    results = ln.run(search, parameters=fitted)
    assert_same(results.trials, "a/trials.csv")
    program("video", results.save("b"), "--view", "priority", "--out", "b.png")
    assert ln.Observer(parameters=fitted).parameters["gain"] == fitted.to_dict()["mean"]["gain"]


def test_power(search, program, assert_same):
    options = "--contrast set_size=2,4 --subjects 4,6 --repeats 3 --experiments 20 --out a"
    program("power", search, "--measure", "latency_ms", *options.split())
    sizes = {"subjects": [4, 6], "repeats": 3, "experiments": 20}
    table = ln.power(search, "latency_ms", contrast={"set_size": (2, 4)}, **sizes, out="b")
    assert_same(table, "a/power.csv")
    assert contents("b") == contents("a")


def test_validate(program, assert_same):
    program("validate", "gap", "proximity", "--subjects", 3, "--out", "a")
    assert_same(ln.validate(["gap", "proximity"], subjects=3), "a/scorecard.csv")
    assert os.listdir() == ["a"]


def test_imports_of_files_and_of_a_frame(people, program, assert_same):
    people.export("asc", "asc", subject=[1, 2])
    program("import", *sorted(Path("asc").glob("*.asc")), "--hit-radius-deg", 2, "--out", "a")
    imported = ln.import_recordings("asc/*.asc", hit_radius_deg=2)
    assert_same(imported.trials, "a/trials.csv")
    assert contents(imported.save("b")) == contents("a")
    assert imported.account.query("stage == 'imported' and what == 'trials'")["count"].item() == 48

    gaze = people.fixations[["subject", "trial", "x_px", "y_px", "onset_ms", "duration_ms"]]
    again = ln.import_recordings(gaze, pixels=(400, 300), pixels_per_degree=20)
    np.testing.assert_allclose(again.fixations.x_deg, people.fixations.x_deg, atol=1e-4)
    assert not again.simulated
    assert len(ln.load(again.save("c")).trials) == len(people.trials)
    with pytest.raises(ln.InputError, match="no display; import it with `experiment`"):
        again.displays[0]


def test_video(people, program):
    options = "--subject 1,2 --trial 3 --view display,priority --size 640x240 --out a.png"
    program("video", people.folder, *options.split())
    people.video("b.png", subject=[1, 2], trial=3, view=["display", "priority"], size=(640, 240))
    assert Path("a.png").read_bytes() == Path("b.png").read_bytes()


def test_a_scanpath_and_proto_objects(search, program, assert_same):
    import cv2

    displays = ln.displays(search)
    image, (target,) = displays[-1], displays.targets(-1)
    cv2.imwrite("image.png", image[:, :, ::-1])
    cv2.imwrite("target.png", target[:, :, ::-1])
    shown = ["image.png", "--width-deg", 20, "--gaze", "1,2"]
    table = program("search", *shown, "--target", "target.png", "--seed", 4, "--out", "a.png")
    for pictures in ((image, target), ("image.png", Path("target.png"))):
        path = ln.Observer().scanpath(pictures[0], 20, targets=pictures[1:], gaze=(1, 2), seed=4)
        assert_same(path, io.StringIO(table))
        assert path.attrs["outcome"] == "found"
    objects = ln.Observer("timed").proto_objects(image, 20, gaze=(1, 2))
    assert_same(objects, io.StringIO(program("inspect", *shown, "--set", "model=timed")))
    assert len(objects) == 4


def test_folders_of_the_first_release_open(source):
    folders = [file.parent for file in (source / "tests/released").glob("*/*/run.json")]
    assert folders
    for folder in folders:
        results = ln.load(folder)
        assert len(results.trials) == len(pd.read_csv(folder / "trials.csv"))
        assert results.name in repr(results)


def test_nothing_is_overwritten_or_read_stale(search):
    first = ln.run(search, out="a")
    with pytest.raises(ln.InputError, match="force=True"):
        ln.run(search, seed=2).save("a")
    with pytest.raises(ln.InputError, match="input"):
        first.save("a", force=True)
    second = ln.run(search, seed=2, out="a", force=True)
    with pytest.raises(ln.InputError, match="changed or gone"):
        len(first.trials)
    shutil.rmtree("a")
    with pytest.raises(ln.InputError, match="changed or gone"):
        len(second.summary)


@pytest.mark.parametrize(
    ("command", "function", "left_out"),
    [
        ("run", ln.run, "shard expect window only"),
        ("import", ln.import_recordings, "out force"),
        ("compare", ln.compare, "out force"),
        ("fit", ln.fit, "out force"),
        ("score", ln.score, "out force"),
        ("power", ln.power, ""),
        ("validate", ln.validate, ""),
        ("video", ln.Results.video, ""),
        ("export", ln.Results.export, "threads"),
    ],
)
def test_each_option_is_a_keyword(program, command, function, left_out):
    listing = re.findall(r"^  --([a-z-]+)( \S)?", program(command, "--help"), re.MULTILINE)
    options = {name.replace("-", "_"): bool(takes_value) for name, takes_value in listing}
    assert options.keys() - inspect.signature(function).parameters.keys() == set(left_out.split())
    for name in options.keys() - set(left_out.split()):
        assert options[name] == (name not in _keywords.SWITCHES)


def test_the_catalogue(program):
    listing = program("list")
    assert all(name in listing for name in ln.studies() | ln.observers())
    assert next(iter(ln.observers())) == "timed"
    assert ln.study("gap") == tomllib.loads(program("new", "gap"))
    assert list(ln.parameters("tva2011").parameter) == list(ln.Observer("tva2011").parameters)
    assert ln.__version__ in program("--version")
