#!/usr/bin/env bash
# Deep input in WebAssembly parses or meets a limit, and never traps, in a debug and an optimised build.
set -euo pipefail

PATH=$(.ci/wasm-rust):$PATH
suite=$PWD/.ci/suites/wasm
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

mkdir "$work/src"
cp "$suite/deep.rs" "$work/src/lib.rs"
for engine in peg lr glr; do
  "$ICHOR" gen "$suite/deep.aether" --engine "$engine" -o "$work/src/$engine.rs"
done
"$ICHOR" gen "$suite/native.aether" -o "$work/src/native.rs"
cat >"$work/Cargo.toml" <<TOML
[package]
name = "deep"
edition = "2024"
[lib]
crate-type = ["cdylib"]
[dependencies]
ichor-runtime = { path = "$PWD/ichor-runtime", features = ["serde"] }
serde = { version = "1", default-features = false }
serde_json = "1"
[profile.dev]
debug = false
TOML
cp Cargo.lock "$work"

export CARGO_TARGET_DIR=$ICHOR_CACHE/wasm-target
cargo build --quiet --manifest-path "$work/Cargo.toml" --target wasm32-unknown-unknown
cargo build --quiet --manifest-path "$work/Cargo.toml" --target wasm32-unknown-unknown --release
for profile in debug release; do
  # Half of the usual stack, and the compiler whose frames are the largest.
  node --stack-size=492 --liftoff --no-wasm-tier-up "$suite/run.mjs" \
    "$CARGO_TARGET_DIR/wasm32-unknown-unknown/$profile/deep.wasm"
done
