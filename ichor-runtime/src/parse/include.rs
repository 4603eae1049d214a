//! The macro that takes in what `ichor::build()` generated.

/// Declares the module that `ichor::build()` generated from the grammar file of this name.
///
/// `include_parser!(calculator)` is `mod calculator`, from `src/calculator.aether`. It takes
/// attributes and a visibility: `include_parser!(pub calculator)`.
#[macro_export]
macro_rules! include_parser {
    ($(#[$attribute:meta])* $visibility:vis $name:ident) => {
        $(#[$attribute])*
        #[doc = concat!("The parser that Ichor generated from `", stringify!($name), "`.")]
        #[allow(non_snake_case, reason = "it is named after a file, such as `SqlParser.g4`")]
        $visibility mod $name {
            include!(concat!(
                env!("OUT_DIR", "`include_parser!` needs a `build.rs` that calls `ichor::build()`"),
                "/ichor/",
                stringify!($name),
                ".rs"
            ));
        }
    };
}
