"""CPU time, wall time and peak memory of each command, at a usual size and at ten times that.

usage: ./dev bench commands [--data FOLDER_OF_DATA_SETS] [WORK]...
"""

import argparse
import os
import shlex
import subprocess
import tempfile
import time
from pathlib import Path

from PIL import Image, ImageOps

ARRAY = """
trial.max_saccades = 1
[display]
paradigm = "array"
set_size = 12
eccentricity_deg = 8
item = { size_deg = 1, color = "green", jitter_deg = 0.3 }
target = { color = "red" }
"""
SINGLE_ITEM = """
subjects = 5
repeats = 2
trial.max_saccades = 1
factors = {{ eccentricity = {eccentricities}, angle = {angles} }}
[display]
paradigm = "eccentricity"
eccentricity_deg = "$eccentricity"
angle_deg = "$angle"
item = {{ size_deg = 1 }}
"""
TYPES = """
subjects = 1
observer.model = "tva2011"
trial.max_saccades = 1
factors.color = {colors}
[display]
paradigm = "array"
set_size = 4
eccentricity_deg = 6
item = {{ size_deg = 2, color = "$color" }}
target = {{ color = "white" }}
"""
WORKS = {}


def looknext(words):
    """Returns CPU seconds, wall seconds and MB."""
    start = time.perf_counter()
    with tempfile.TemporaryFile("w+") as said:
        process = subprocess.Popen(["looknext", *shlex.split(words)], stdout=said, stderr=said)
        _, status, usage = os.wait4(process.pid, 0)
        said.seek(0)
        assert status == 0, said.read()
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 1024


def work(unit, usual):
    """The function prepares the inputs for a size, and returns the command that is timed."""
    return lambda function: WORKS.setdefault(function.__name__, (function, unit, usual))


def pairs(out, subjects, repeats=20, seed=1):
    settings = (
        f"--set repeats={repeats} --set report.compare_with=[] --set report.compare_settings=[]"
    )
    looknext(f"run global-effect --subjects {subjects} --seed {seed} {settings} --out {out}")
    return out


def arrays(trials):
    Path("array.toml").write_text(f"subjects = 10\nrepeats = {trials // 10}\n{ARRAY}")
    looknext("run array.toml --out arrays")
    return "arrays"


def viewers(trials, data):
    looknext(f"import {data} --study photographs --set data.max_trials={trials} --out people")
    return "people"


@work("trials", 64_000)
def run(size, data):
    return f"run global-effect --subjects {size // 640}"


@work("trials, each on a new display", 5_000)
def run_arrays(size, data):
    Path("array.toml").write_text(f"subjects = 10\nrepeats = {size // 10}\n{ARRAY}")
    return "run array.toml"


@work("photographs, 3 subjects", 67)
def run_photographs(size, data):
    files = sorted((data / "osie2014/images").iterdir())
    for n in range(size):
        picture = Image.open(files[n % len(files)])
        (ImageOps.mirror(picture) if n >= len(files) else picture).save(f"{n}.jpg", quality=92)
    names = ",".join(f'"{n}.jpg"' for n in range(size))
    return (
        f"run photographs --subjects 3 --set 'factors.image=[{names}]' --set display.image=$image"
    )


@work("trials", 64_000)
def report(size, data):
    return f"report {pairs('a', size // 640)}"


@work("subjects of 64 trials", 30)
def fit(size, data):
    return f"fit global-effect {pairs('people', size, repeats=2)}"


@work("trials on photographs", 60)
def simulate_photographs(size, data):
    return f"run photographs --trials-from {viewers(size, data)}"


@work("trials on photographs", 60)
def fit_photographs(size, data):
    return f"fit photographs {viewers(size, data)} --free momentum,roaming_power"


@work("trials", 6_400)
def score(size, data):
    return f"score global-effect {pairs('people', size // 640)}"


@work("trials on each side", 12_800)
def compare(size, data):
    return f"compare {pairs('a', size // 640)} {pairs('b', size // 640, seed=2)}"


@work("conditions", 1_000)
def compare_conditions(size, data):
    eccentricities = [round(3 + n / 12, 3) for n in range(100)]
    angles = [3 * n for n in range(size // 100)]
    Path("many.toml").write_text(SINGLE_ITEM.format(eccentricities=eccentricities, angles=angles))
    looknext("run many.toml --out a")
    looknext("run many.toml --seed 2 --out b")
    return "compare a b"


@work("item types", 50)
def learn(size, data):
    colors = [
        f"#{n % 8 * 30 + 40:02x}{n // 8 % 8 * 30:02x}{n // 64 * 30:02x}" for n in range(size - 1)
    ]
    Path("types.toml").write_text(TYPES.format(colors=colors))
    return "run types.toml"


@work("displays", 290)
def export_psychopy(size, data):
    return f"export {arrays(size)} --format psychopy --out exported"


@work("trials", 1_000)
def export_asc(size, data):
    return f"export {arrays(size)} --format asc --out exported"


@work("trials", 1_000)
def export_bids(size, data):
    return f"export {arrays(size)} --format bids --out exported"


@work("trials", 1_000)
def import_asc(size, data):
    looknext(f"export {arrays(size)} --format asc --out exported")
    return f"import {' '.join(map(str, Path('exported').glob('*.asc')))}"


@work("trials", 64_000)
def merge(size, data):
    for shard in range(2):
        looknext(f"run global-effect --subjects {size // 640} --shard {shard}/2 --out part{shard}")
    return "merge part0 part1"


@work("trials", 64_000)
def check(size, data):
    return f"check global-effect --subjects {size // 640}"


@work("experiments", 20)
def power(size, data):
    return f"power gap --measure latency_ms --trend fixation_offset_ms --experiments {size}"


@work("subjects", 20)
def validate(size, data):
    return f"validate gap proximity antisaccade --subjects {size}"


@work("trials", 5)
def video(size, data):
    return f"video {arrays(1000)} --trial 1-{size} --view display,priority --out a.mp4"


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--data", type=lambda text: Path(text).resolve())
    parser.add_argument("works", nargs="*")
    arguments = parser.parse_args()
    print("| Work | Size | CPU, s | Wall, s | MB | Ten times that: CPU, s | Wall, s | MB |")
    print("|---" * 8 + "|")
    for name in arguments.works or WORKS:
        prepare, unit, usual = WORKS[name]
        if "photographs" in name and not arguments.data:
            continue
        cells = [name.replace("_", " "), f"{usual:,} {unit}"]
        for size in (usual, 10 * usual):
            with tempfile.TemporaryDirectory() as folder:
                os.chdir(folder)
                os.environ["XDG_CACHE_HOME"] = folder
                cpu_s, wall_s, mb = looknext(prepare(size, arguments.data))
            cells += [f"{cpu_s:.1f}", f"{wall_s:.1f}", f"{mb:.0f}"]
        print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
