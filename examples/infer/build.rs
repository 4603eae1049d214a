//! Generates the parser.

fn main() {
    ichor::build();
}
