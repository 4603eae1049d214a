//! A JSON parser, generated at build time.
