"""How the package behaves in its interpreter."""

import os
import re
import signal
import subprocess
import sys
import textwrap
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import looknext as ln


def python(code):
    command = [sys.executable, "-c", "import looknext as ln\n" + textwrap.dedent(code)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == 0, done.stderr
    return done


@pytest.mark.parametrize(
    "call",
    [
        lambda people, **rest: ln.run("search", subjects=500, **rest),
        lambda people, **rest: ln.validate(subjects=100, **rest),
        lambda people, **rest: ln.power(
            "gap", "latency_ms", trend="fixation_offset_ms", experiments=1000, **rest
        ),
        lambda people, **rest: people.video("a.mp4", trial="all", slow=100, **rest),
    ],
)
def test_ctrl_c_stops_a_long_call(call, people, search, folder):
    steps = []

    def press_ctrl_c(step, done, total):
        steps.append((done, total))
        os.kill(os.getpid(), signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        call(people, progress=press_ctrl_c)
    assert len(steps) == 1
    assert list(folder.iterdir()) == []
    assert len(ln.run(search).trials) == 72


def test_an_interrupted_run_resumes(search):
    def stop(step, done, total):
        if step == "timed" and 0 < done < total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        ln.run(search, subjects=200, out="a", progress=stop)
    resumed = ln.run(search, subjects=200, out="a", resume=True)
    assert resumed.trials.equals(ln.run(search, subjects=200).trials)


def test_other_threads_run_meanwhile(search):
    ticks, seen, stop = [], [], threading.Event()

    def tick():
        while not stop.wait(0.001):
            ticks.append(1)

    # Only a call that lets go of the interpreter's lock gives that thread its turns.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)
    threading.Thread(target=tick).start()
    try:
        ln.run(search, subjects=300, progress=lambda *step: seen.append(len(ticks)))
    finally:
        stop.set()
        sys.setswitchinterval(interval)
    assert seen[-1] > seen[0]


def test_calls_from_several_threads_stay_apart(search):
    own = threading.local()

    def on_own_thread(image, *rest):
        assert own.is_caller
        return image[:, :, 0]

    def run(seed):
        own.is_caller = True
        return ln.run(search, seed=seed, observer=("timed", "own")[seed % 2]).trials

    ln.register_observer("own", on_own_thread)
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(run, range(8)))
    assert all(trials.equals(run(seed)) for seed, trials in enumerate(together))


def test_a_bar_is_shown_when_asked_or_watched():
    run = "ln.run('gap', subjects=50, progress={})"
    assert python(run.format(None)).stderr == ""
    assert re.search(r"timed: +\d+%", python(run.format(True)).stderr)


def test_forked_children_can_run(search):
    python(f"""
        import multiprocessing
        def latency(seed):
            return ln.run({str(search)!r}, seed=seed).trials.latency_ms.mean()
        expected = [latency(seed) for seed in range(4)]
        with multiprocessing.get_context("fork").Pool(2) as pool:
            assert pool.map(latency, range(4)) == expected
    """)


def test_the_interpreter_exits_cleanly_during_a_call():
    done = python("""
        import threading
        started = threading.Event()
        def run():
            ln.run("search", subjects=500, progress=lambda *step: started.set())
        threading.Thread(target=run, daemon=True).start()
        started.wait()
    """)
    assert done.stderr == ""


def test_opencv_keeps_its_settings():
    python("""
        import cv2, numpy as np
        def settings():
            cv2.setRNGSeed(1)
            return cv2.getNumThreads(), cv2.useOptimized(), cv2.ocl.useOpenCL()
        def draw():
            return cv2.randu(np.zeros(3), 0, 1).tolist()
        cv2.setNumThreads(5)
        before, drawn = settings(), draw()
        settings()
        ln.run("free-viewing", subjects=1, threads=1).video("a.gif", view="all", slow=0.1)
        ln.Observer("coalition").density(np.random.rand(200, 300, 3), 20)
        assert (draw(), settings()) == (drawn, before)
    """)


def test_the_example_and_the_lines_of_the_docs(source, folder):
    done = python(f"import runpy; runpy.run_path('{source}/examples/python/sweep_and_score.py')")
    bits = dict(re.findall(r"^([a-z-]+) +(\S+)$", done.stdout, re.MULTILINE))
    assert float(bits["timed"]) > float(bits["like-the-target"]) > 3 > abs(float(bits["random"]))
    assert (folder / "sweep.png").stat().st_size > 10_000
    for page in ("README.md", "docs/python.md"):
        blocks = re.findall(r"```python\n(.*?)```", (source / page).read_text(), re.DOTALL)
        assert blocks
        python("\n".join(blocks))


def test_all_that_is_public_has_a_docstring():
    for name in set(ln.__all__) - {"ObserverFunction"}:
        public = getattr(ln, name)
        assert public.__doc__, name
        members = vars(public).items() if isinstance(public, type) else ()
        assert [key for key, member in members if key[0] != "_" and not member.__doc__] == []
