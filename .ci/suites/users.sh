#!/usr/bin/env bash
# Uses Ichor as others will, in a folder outside the checkout: from a git URL, and from the packaged
# crates. It also builds the runtime without `std`, and the docs.
set -euo pipefail

cargo check --quiet --package ichor-runtime --no-default-features --features serde
RUSTDOCFLAGS='-D warnings' cargo doc --quiet --no-deps --package 'ichor*' --all-features

checkout=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_PROFILE_DEV_DEBUG=false

cargo package --quiet --no-verify --allow-dirty --package 'ichor*' --target-dir "$work/packaged"
mkdir "$work/crates"
for archive in "$work"/packaged/package/*.crate; do
  tar -xzf "$archive" -C "$work/crates"
done
export CARGO_TARGET_DIR=$work/target

# Writes the manifest of the package $1, whose further lines come from standard input.
package() {
  mkdir -p "$1/src"
  { printf '[package]\nname = "%s"\nedition = "2024"\n' "$1"; cat; } >"$1/Cargo.toml"
}

# Tries every kind of user, with $1 as the way to name each of our crates.
try_users() {
  package built <<TOML
[dependencies]
ichor-runtime = { $1 }
[build-dependencies]
ichor = { $1 }
TOML
  echo 'fn main() { ichor::build() }' >built/build.rs
  echo '@grammar "list" @root list list := DIGIT ("," DIGIT)*' >built/src/list.aether
  echo 'ichor_runtime::include_parser!(list); fn main() { println!("{}", list::parse("1; 2").is_ok()) }' >built/src/main.rs

  package shipped <<<$'[dependencies]\n'"ichor-runtime = { $1 }"
  echo 'mod list; fn main() { println!("{}", list::parse("1; 2").unwrap()) }' >shipped/src/main.rs
  package xtask <<<$'[dependencies]\n'"ichor = { $1 }"
  echo 'fn main() { ichor::Grammar::load("built/src/list.aether").unwrap().write_rust("shipped/src/list.rs").unwrap() }' >xtask/src/main.rs

  package searcher <<<$'[dependencies]\n'"ichor-backtrack = { $1 }"
  sed -n '/^```rust$/,/^```$/{s/^```rust$/fn main() {/;s/^```$/}/;p}' "$checkout/ichor-backtrack/README.md" >searcher/src/main.rs

  printf '[workspace]\nresolver = "3"\nmembers = ["built", "shipped", "xtask", "searcher"]\n' >Cargo.toml

  # The build script and the program share one build of the runtime.
  [ "$(cargo build --quiet --package built --message-format json | grep -c '"name":"ichor_runtime"')" = 1 ]
  [ "$(cargo run --quiet --package built)" = false ]
  sed -i 's/","/";"/' built/src/list.aether
  [ "$(cargo run --quiet --package built)" = true ]
  cargo run --quiet --package xtask
  [ "$(cargo run --quiet --package shipped)" = '(list (DIGIT "1") (DIGIT "2"))' ]
  [ "$(cargo tree --package shipped --edges normal,build --prefix none | grep -o '^ichor[^ ]*' | sort -u)" = ichor-runtime ]
  cargo run --quiet --package searcher
}

try_command() {
  cargo install --quiet --debug --root "$PWD/installed" "$@"
  [ "$(echo '1; 2' | installed/bin/ichor parse built/src/list.aether --format sexp)" = '(list (DIGIT "1") (DIGIT "2"))' ]
}

mkdir "$work/from-git" && cd "$work/from-git"
try_users "git = \"file://$checkout\""
try_command --git "file://$checkout" ichor-cli

# Patches stand in for the registry, which does not have these crates.
cd "$work" && mkdir .cargo from-crates
echo '[patch.crates-io]' >.cargo/config.toml
for crate in "$work"/crates/*; do
  name=$(basename "$crate")
  echo "${name%-*} = { path = \"$crate\" }" >>.cargo/config.toml
  version=${name##*-}
done
cd from-crates
try_users "version = \"=$version\""
try_command --path "$work/crates/ichor-cli-$version"
echo "users: all ran, from git and from the packages"
