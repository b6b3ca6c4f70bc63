#!/usr/bin/env bash
# Checks what a user gets from outside the checkout: the packaged crates, and the git repository.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR="$scratch/target"

if cargo tree --manifest-path "$root/Cargo.toml" -p oxylog --all-features -e normal --prefix none |
    grep -E '^(rustyline|console|crossterm|indicatif|ctrlc|clap) '; then
    echo "the engine depends on a terminal crate" >&2
    exit 1
fi

solves_a_puzzle() {
    [ "$("$1/bin/oxylog" example:oxyd -g 'puzzle_solve(Moves), length(Moves, N), write(N)')" = 9 ]
}

cargo package --quiet --manifest-path "$root/Cargo.toml" --workspace --no-verify
cd "$scratch"
for crate in target/package/*.crate; do tar xzf "$crate"; done
patches=()
for crate in oxylog{,-bytecode,-jit,-search,-serde}; do
    patches+=(--config "patch.crates-io.$crate.path='$(echo "$scratch/$crate"-[0-9]*)'")
done
cargo install --quiet --debug --root packaged --path oxylog-cli-[0-9]* "${patches[@]}"
solves_a_puzzle packaged

cargo install --quiet --debug --locked --root cloned --git "file://$root" oxylog-cli
solves_a_puzzle cloned

cargo new --quiet --vcs none host
cd host
cargo add --quiet oxylog --git "file://$root"
awk '/^```/ { inside = ($0 == "```rust"); next } inside' "$root/README.md" >src/main.rs
[ "$(cargo run --quiet)" = "ann is 62 in half-years" ]
echo "packaging: the crates install and run"
