"""Installs from a git URL, by way of a wheel. The compiled module is that of the build folder."""

import os
import subprocess
import sys
import zipfile


def run(*words, **options):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    done = subprocess.run(
        words, capture_output=True, text=True, env=environment, check=False, **options
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_an_installed_wheel_runs_a_study(source, folder):
    git = ["git", "--git-dir", folder / "origin.git", "--work-tree", source]
    run("git", "init", "--quiet", "--bare", "origin.git")
    run(*git, "add", "--all", cwd=source)
    run(*git, "-c", "user.name=test", "-c", "user.email=test@example.org", "commit", "-m", "All")
    offline = ["--no-index", "--no-cache-dir", "--no-build-isolation"]
    run(
        sys.executable,
        "-m",
        "pip",
        "wheel",
        *offline,
        "--no-deps",
        f"git+file://{folder}/origin.git",
    )
    (wheel,) = folder.glob("looknext-*.whl")
    assert {"looknext/py.typed", "looknext/_native.pyi"} <= set(zipfile.ZipFile(wheel).namelist())

    run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "venv")
    run(
        "venv/bin/python",
        "-m",
        "pip",
        "install",
        *offline,
        "--ignore-installed",
        "--no-deps",
        wheel,
    )
    code = "import looknext as ln; print(ln.__file__, len(ln.run('global-effect').trials))"
    place, trials = run("venv/bin/python", "-c", code).split()
    assert place.startswith(str(folder / "venv"))
    assert trials == "64000"
