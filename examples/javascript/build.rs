//! Generates a parser for each grammar under `src/`.

fn main() {
    ichor::build();
}
