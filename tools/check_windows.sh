#!/usr/bin/env bash
# Runs the Windows build under Wine: whole games, self-play, training, evolve, and tables in a folder with an accent.
# tools/release.sh must have built it. The argument is a folder with KQvK.rtbw; without one, tables are not tried.
set -euo pipefail
dist=${CARGO_TARGET_DIR:-$(cd "$(dirname "$0")/.." && pwd)/target}/dist
tables=${1:+$(realpath "$1")}
export WINEPREFIX=$dist/wine WINEDEBUG=-all LC_ALL=C.UTF-8
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp "$dist/x86_64-pc-windows-gnu/release/vaquita.exe" .

# Arguments: what the output must hold, and the command.
expect() {
  wine vaquita.exe "${@:2}" </dev/null >output 2>&1 || true
  grep -- "$1" output || { cat output && exit 1; }
}

engines=(--engine cmd=vaquita.exe name=A --engine cmd=vaquita.exe name=B --each option.Hash=1 --nodes 2000)
expect 'Games: 2,' match "${engines[@]}" --games 2 --pgn games.pgn
expect 'Resuming after the 2 games' match "${engines[@]}" --games 4 --pgn games.pgn
[[ $(grep -c 'Termination "normal"' games.pgn) == 4 ]]
zip -q games.zip games.pgn
expect 'Wrote 4 analysed games' analyse games.zip --depth 1 --out done.pgn
expect 'Wrote 4 analysed games' analyse done.pgn --depth 1 --out done.pgn
expect '^20 games' datagen games=20 softnodes=100 out=games.bin
expect '^Wrote net.nnue' train data=games.bin hidden=16 epochs=2 out=net.nnue
expect 'Generation 1: .* new positions' evolve run --net net.nnue --positions 2000 --softnodes 50 --games 2 --hours 0.002
if [[ $tables ]]; then
  mkdir José
  cp "$tables"/KQvK.* José
  expect 'tbhits [1-9]' 'setoption name SyzygyPath value José' 'position fen 8/8/8/3k4/8/8/8/KQ6 w' 'go depth 1'
fi
