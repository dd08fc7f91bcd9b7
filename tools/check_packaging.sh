#!/usr/bin/env bash
# Installs from the crate's archive and from a git URL, builds a copy without .git as OpenBench does, with another net,
# and drives it as docs/scaling.md describes.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target/packaging}

cd "$scratch"
mkdir copy
git -C "$root" ls-files -z | tar -C "$root" --null -T - -c | tar -C copy -xm
vaquita=$scratch/installed/bin/vaquita
install_and_play() {
  cargo install --quiet --locked --force --root installed "$@"
  echo 'go depth 5' | "$vaquita" | grep '^bestmove'
}

cargo package --quiet --locked --no-verify --manifest-path copy/Cargo.toml
mkdir crate
tar -C crate --strip-components=1 -xmf "$CARGO_TARGET_DIR"/package/vaquita-*.crate
install_and_play --path crate
git clone --quiet "$root" clone
git -C clone branch --quiet packaged
install_and_play --git "file://$scratch/clone" --branch packaged vaquita

parallel --will-cite "$vaquita" datagen threads=1 games=10 softnodes=200 'seed={}' 'out=shards/{}.bin' ::: 1 2
"$vaquita" data merge shards/*.bin --out all.bin
"$vaquita" data verify all.bin | grep 'OK, 20 games'

checksum=$("$vaquita" train data=all.bin hidden=16 epochs=1 out=other.nnue | grep -o 'width 16, checksum [0-9a-f]*')
sed -i 's/^FEATURES ?=$/FEATURES ?= tune/' copy/tools/Makefile
make -C copy/tools -j EXE=x EVALFILE="$scratch/other.nnue"
copy/tools/x bench 5 | grep "<embedded> ($checksum)"
echo uci | copy/tools/x | grep 'option name futility_base'
