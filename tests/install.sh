#!/usr/bin/env bash
# Installs the build folder $1 to a scratch prefix, and uses it as a newcomer would.
set -euo pipefail
build=$1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "failed: $BASH_COMMAND" >&2' ERR
cd "$scratch"

# An installation must work wherever it is moved to.
cmake --install "$build" --prefix "$scratch/first" >/dev/null
mv first prefix
PATH=$scratch/prefix/bin:$PATH

looknext run time-pressure --subjects 2 >/dev/null
test -s results/time-pressure-001/report.html

MANWIDTH=200 man --warnings -l prefix/share/man/man1/looknext.1.gz >manual.txt 2>warnings.txt
test ! -s warnings.txt
grep -q -- '--shard I/N' manual.txt

source prefix/share/bash-completion/completions/looknext
offers() {
    COMP_WORDS=(looknext "$@") COMP_CWORD=$#
    _looknext looknext "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || true
    echo "${COMPREPLY[*]}"
}
test "$(offers mer)" = merge
test "$(offers run --resu)" = --resume
test "$(offers run time-p)" = time-pressure
test "$(offers run --out time-p)" = ""

example=prefix/share/doc/looknext-dev/examples/own-observer
cmake -S $example -B outside -G Ninja -DCMAKE_PREFIX_PATH="$scratch/prefix" --log-level=WARNING
cmake --build outside
outside/own_observer $example/two-sizes.toml own >/dev/null
# The large disc is the target, so this observer never misses it, on either side.
test "$(grep -c ',p_target,,1,' own/summary.csv)" = 2
test "$(wc -l <own/random/trials.csv)" = 81
