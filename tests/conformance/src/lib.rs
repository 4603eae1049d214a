//! Runs the cases that define Aether through every engine and both backends.
//!
//! It is a crate of its own because it compiles hundreds of generated parsers.

#[cfg(test)]
mod cases;
#[cfg(test)]
mod tests;
