#!/usr/bin/env bash
# Builds a copy without .git as OpenBench does, with another net, and drives it as docs/scaling.md describes.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target/packaging}

cd "$scratch"
mkdir copy
git -C "$root" ls-files -z | tar -C "$root" --null -T - -c | tar -C copy -xm
cargo install --quiet --locked --path copy --root installed
vaquita=$scratch/installed/bin/vaquita
echo 'go depth 5' | "$vaquita" | grep '^bestmove'

parallel --will-cite "$vaquita" datagen threads=1 games=10 softnodes=200 'seed={}' 'out=shards/{}.bin' ::: 1 2
"$vaquita" data merge shards/*.bin --out all.bin
"$vaquita" data verify all.bin | grep 'OK, 20 games'

checksum=$("$vaquita" train data=all.bin hidden=16 epochs=1 out=other.nnue | grep -o 'width 16, checksum [0-9a-f]*')
make -C copy/tools -j EXE=x EVALFILE="$scratch/other.nnue"
copy/tools/x bench 5 | grep "<embedded> ($checksum)"
