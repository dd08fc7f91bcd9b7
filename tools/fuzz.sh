#!/usr/bin/env bash
# Usage: tools/fuzz.sh SECONDS TARGET...   Needs `cargo install --locked cargo-fuzz`. The targets are in fuzz/targets.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=$1
shift

# The corpus starts from what the program itself writes, and is kept for the next run.
corpus=fuzz/corpus
if [[ ! -d $corpus ]]; then
  cargo build --quiet --locked
  mkdir -p $corpus/{uci,fen,net,data,pgn,rows}
  target/debug/vaquita datagen games=2 softnodes=20 dfrc=0.5 seed=1 out=$corpus/data/games.bin
  for format in txt pgn data; do
    target/debug/vaquita data convert $corpus/data/games.bin --out $corpus/data/games.$format
  done
  printf '%s\r\n' 'A title' '[Event "a \"b\""]' '[Result "*"]' '' "{c} 1.e4! \$1 e5 (1...c5 {d} (1... e6)) ; e" \
    '2. Nf3 -- 3. Bc4 d6 4. 0-0 1/2-1/2' '[FEN "4k3/P7/8/8/8/8/8/4K3 w - - 0 9"]' '9. a8=Q+ Kd7 *' >$corpus/pgn/games
  target/debug/vaquita analyse $corpus/pgn/games --nodes 100 --out $corpus/pgn/analysed
  fen='7k/8/6K1/8/8/8/8/R7'
  printf '%s\n' PuzzleId,FEN,Moves,Rating,Themes "a;$fen b - - 0 1;h8g8 a1a8;\"1,500\";mate short" \
    "$fen w - - bm Ra8# #1; am a1a2; dm 1; id \"a.1\"; c0 \"Ra8=10, Ra2=1\"; c8 \"10\"; c9 \"a1a8\";" >$corpus/rows/rows
  split --lines=2 src/bench.epd $corpus/fen/
  head --bytes=100 nets/default.nnue >$corpus/net/header
  target/debug/vaquita uci <<<uci | sed -n 's/^option\(.*\) type .* default \([^ ]*\).*/setoption\1 value \2\ngo/p' |
    split --lines=2 - $corpus/uci/
  printf '%s\n' 'position fen r3k2r/1P6/8/3pP3/8/8/8/R3K2R w KQkq d6 0 1 moves e5d6 e8g8 0000' \
    'go ponder wtime 1 btime -1 winc 1e9 binc 0 movestogo 2 movetime 5 depth 3 nodes 9 mate 2' \
    'position startpos moves e2e4' 'go infinite searchmoves e7e5' >$corpus/uci/searches
fi

for target in "$@"; do
  cargo fuzz run --sanitizer none --debug-assertions --codegen-units 16 "$target" -- \
    -max_total_time="$seconds" -max_len=2048 -timeout=10 -close_fd_mask=1
done
