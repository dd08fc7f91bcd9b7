#!/usr/bin/env bash
# Builds release archives in dist/, and checks that each binary has the right net and the same bench count.
# docs/releases.md says what it needs.
set -euo pipefail
usage="usage: $0 [--net FILE] [--pgo] [--out DIR] [TARGET...]"

root=$(cd "$(dirname "$0")/.." && pwd)
net=$root/nets/default.nnue out=$root/dist pgo=false targets=()
while (($#)); do
  case $1 in
    --net) net=$(realpath "${2:?$usage}") && shift ;;
    --out) mkdir -p "${2:?$usage}" && out=$(realpath "$2") && shift ;;
    --pgo) pgo=true ;;
    -*) echo "$usage" >&2 && exit 2 ;;
    *) targets+=("$1") ;;
  esac
  shift
done
((${#targets[@]})) || targets=(x86_64-unknown-linux-gnu aarch64-unknown-linux-gnu x86_64-pc-windows-gnu)

cd "$root"
export EVALFILE=$net CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/target}/dist
export WINEPREFIX=$CARGO_TARGET_DIR/wine WINEDEBUG=-all
host=$(rustc --print host-tuple)
readonly CHECK_DEPTH=11

fail() {
  echo "error: $*" >&2
  exit 1
}

has_standard_library() {
  [[ -d $(rustc --print target-libdir --target "$1") ]]
}

# Sets `binary`, and `runner` to the emulator that it needs on this machine.
describe() {
  binary=$CARGO_TARGET_DIR/$1/release/vaquita runner=env
  [[ $1 != *windows* ]] || binary+=.exe
  case $1 in
    "$host") ;;
    aarch64-*-linux-*)
      runner=qemu-aarch64
      export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
      ;;
    *windows*) runner=wine && prepare_wine ;;
  esac
}

# Rust's standard library imports a function that every supported Windows has, but Wine 8 lacks.
prepare_wine() {
  local library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
  mkdir -p "$WINEPREFIX"
  [[ -e $library ]] || wineboot --init >/dev/null 2>&1
  [[ -e $library ]] || x86_64-w64-mingw32-gcc -shared -o "$library" -x c - -ladvapi32 <<'C'
unsigned char SystemFunction036(void *bytes, unsigned long length);
__declspec(dllexport) int ProcessPrng(void *bytes, unsigned long long length) { return SystemFunction036(bytes, length); }
C
}

# Arguments: the target, and further flags for rustc.
compile() {
  local flags="-C strip=symbols ${2:-}" command=(cargo build --quiet --release --locked --target "$1")
  [[ $1 == *apple* ]] || flags+=" -C target-feature=+crt-static"
  if has_standard_library "$1"; then
    RUSTFLAGS=$flags "${command[@]}"
  elif [[ -d ${RUST_SRC:-} ]]; then
    RUSTFLAGS=$flags RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$RUST_SRC "${command[@]}" -Zbuild-std
  else
    fail "run \`rustup target add $1\`, or set RUST_SRC to the \`library\` folder of Rust's source"
  fi
}

compile_with_profile() {
  local profiles=$CARGO_TARGET_DIR/profiles/$1 tier
  has_standard_library "$1" || fail "--pgo needs \`rustup target add $1\`"
  rm -rf "$profiles"
  compile "$1" "-C profile-generate=$profiles"
  # Code that never runs here is optimised for size, so each tier of this CPU gets a run.
  for tier in avx512 avx2 neon scalar; do
    VAQUITA_SIMD=$tier "$runner" "$binary" perft 5 >/dev/null 2>&1 || continue
    VAQUITA_SIMD=$tier "$runner" "$binary" bench 14 >/dev/null
  done
  "$runner" "$binary" datagen games=100 softnodes=200 threads=1 out="$profiles/games.bin" >/dev/null
  "$runner" "$binary" train data="$profiles/games.bin" epochs=3 threads=1 out="$profiles/net.nnue" >/dev/null
  PATH=$(rustc --print target-libdir)/../bin:$PATH llvm-profdata merge --output "$profiles/all.profdata" "$profiles"/*.profraw
  compile "$1" "-C profile-use=$profiles/all.profdata"
}

# The net's checksum and the node count.
signature() {
  "$@" bench $CHECK_DEPTH | sed -n -e 's/.*\(checksum [0-9a-f]*\).*/\1/p' -e 's/ nodes .* nps.*/ nodes/p' | paste -sd ' ' -
}

check() {
  local found
  found=$(signature "$@")
  [[ $found == "$expected" ]] || fail "$* gives \`$found\`, and not \`$expected\`"
  echo "$found: $*"
}

check_libraries() {
  case $1 in
    *linux*) ! readelf --dynamic "$binary" | grep NEEDED || fail "$binary is not static" ;;
    *windows-gnu) ! x86_64-w64-mingw32-objdump -p "$binary" | grep -i 'DLL Name: lib' || fail "$binary needs a DLL" ;;
  esac
}

archive() {
  local name folder
  name=$("$reference" --version | tr ' ' -)-$1
  folder=$CARGO_TARGET_DIR/$name
  rm -rf "$folder" && mkdir -p "$folder/completions" "$folder/nets" "$out"
  cp -R "$binary" README.md LICENSE docs "$folder"
  cp nets/README.md "$folder/nets"
  "$reference" man --out "$folder/man"
  for shell in bash zsh fish powershell; do
    "$reference" completions $shell >"$folder/completions/vaquita.$shell"
  done
  case $1 in
    *windows*) (cd "$CARGO_TARGET_DIR" && rm -f "$name.zip" && zip -qr "$name.zip" "$name" && mv "$name.zip" "$out") ;;
    *) tar -C "$CARGO_TARGET_DIR" -czf "$folder.tar.gz" "$name" && mv "$folder.tar.gz" "$out" ;;
  esac
  echo "Wrote $out/$name"
}

# The yardstick is an ordinary build that reads the net from its file.
CARGO_TARGET_DIR=${CARGO_TARGET_DIR%/dist} EVALFILE='' cargo build --quiet --locked
reference=${CARGO_TARGET_DIR%/dist}/debug/vaquita
with_net_file() {
  "$reference" "$@" --net "$net"
}
expected=$(signature with_net_file)

for target in "${targets[@]}"; do
  describe "$target"
  if $pgo; then compile_with_profile "$target"; else compile "$target"; fi
  check_libraries "$target"
  check "$runner" "$binary"
  check env VAQUITA_SIMD=scalar "$runner" "$binary"
  [[ $target != x86_64-*-linux-* ]] || check qemu-x86_64 -cpu core2duo "$binary"
  archive "$target"
done
