import re

import numpy as np
import pandas as pd
import pytest

import looknext as ln

IMAGE = np.zeros((60, 80, 3), np.uint8)
CYCLE = {}
CYCLE["display"] = CYCLE


def test_a_fault_of_a_file_has_the_programs_message(search, program, folder):
    file = folder / "bad --seed 1.toml"
    file.write_text(search.read_text().replace("max_saccades = 2", "max_saccades = -2"))
    with pytest.raises(ln.InputError) as caught:
        ln.run(file)
    assert isinstance(caught.value, ValueError)
    assert f"looknext: {caught.value}\n" == program("run", file, status=2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda e, r: ln.run(e, subjects=0), "subjects=0: allowed: a whole number from 1 to"),
        (lambda e, r: ln.run(e, seed="x"), "seed='x': allowed: a whole number"),
        (lambda e, r: ln.run(e, force="no"), "force='no': allowed: True or False"),
        (lambda e, r: ln.run(e, set={"repeats": 0}), "set={'repeats': 0}: repeats = 0: allowed"),
        (
            lambda e, r: ln.run(e, observer="tmed"),
            "observer.model = \"tmed\": did you mean 'timed'",
        ),
        (lambda e, r: ln.run(e, observer=len), "observer: allowed: a name, an Observer or a dict"),
        (lambda e, r: ln.run(e, parameters={"model": "timed"}), "parameters: "),
        (lambda e, r: ln.run(), "name an experiment file or a bundled study; looknext.studies()"),
        (lambda e, r: ln.run(5), "experiment: allowed: the name of a study, a path or a dict"),
        (lambda e, r: ln.run({"repeat": 3}), "experiment: unknown key 'repeat'; did you mean"),
        (lambda e, r: ln.run({"display": {"item": len}}), "experiment['display']['item']: allowed"),
        (lambda e, r: ln.run(CYCLE), "experiment['display']"),
        (lambda e, r: ln.compare(r, latency_ms=(9, 1)), "latency_ms=(9, 1): the lower limit"),
        (lambda e, r: ln.compare(r, where={"m": 1}), "where={'m': ...}: no folder has this"),
        (lambda e, r: ln.score(e, r.trials), "people: allowed: Results or the path"),
        (lambda e, r: ln.fit([e, e], r), "each experiment needs its people; these are 2 and 1"),
        (lambda e, r: ln.power(e, "latency_ms"), "give either contrast='FACTOR=A,B' or trend="),
        (lambda e, r: r.video("a.mp4", size=(301, 300)), "size=(301, 300): H.264 needs even"),
        (
            lambda e, r: ln.import_recordings(pd.DataFrame({"a": [1], "b": [2]})),
            "the frame as CSV: no column",
        ),
        (lambda e, r: ln.Observer(gain=99), "observer.gain = 99: allowed: a number from"),
        (lambda e, r: ln.Observer(gan=1), "observer.gan = 1: unknown parameter 'gan'; did you"),
        (lambda e, r: ln.Observer().density(IMAGE, 0), "pixels_per_degree=0: allowed"),
        (lambda e, r: ln.Observer().density(IMAGE[:0], 9), "image: the picture has 80x0 pixels"),
        (lambda e, r: ln.Observer().density(IMAGE + 1.5, 9), "image: its values run from 1.5"),
        (lambda e, r: ln.Observer().density(IMAGE * np.nan, 9), "image: its values run from nan"),
        (lambda e, r: ln.Observer().density(IMAGE.T, 9), "image: its shape is (3, 80, 60)"),
        (lambda e, r: ln.Observer().density(IMAGE, 9, history=[(512, 384)]), "history[0] = (512,"),
        (lambda e, r: ln.Observer().density(IMAGE[:9], 9, targets=[IMAGE]), "targets[0]: at 8.89"),
        (
            lambda e, r: ln.Observer().density(np.broadcast_to(0.0, (10**5, 10**5)), 900),
            "image: the picture has 100000x100000",
        ),
        (lambda e, r: ln.register_observer("Timed", len), "name='Timed': there is an observer"),
        (lambda e, r: ln.register_observer("../up", len), "name='../up': allowed"),
    ],
)
def test_messages_are_in_pythons_terms(search, people, call, message):
    with pytest.raises(ln.InputError, match="^" + re.escape(message)) as caught:
        call(search, people)
    assert "--" not in str(caught.value)


def test_notes_are_logged(search, caplog):
    results = ln.run(search, set={"display.item.color": "black"})
    assert "cannot see" in results.notes[0]
    assert caplog.messages == results.notes
