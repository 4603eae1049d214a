//! Let-polymorphic type inference for a small indented language.
//!
//! ```
//! let source = "
//! let both =
//!     let same x = x
//!     (same 1, same true)
//! ";
//! assert_eq!(example_infer::infer(source).unwrap(), ["both : (Int, Bool)"]);
//! ```

mod checker;
mod layout;
mod types;

use ichor_runtime::Report;

ichor_runtime::include_parser!(language);

/// `name : type` for each definition at the top level.
///
/// # Errors
///
/// The first error of layout, syntax or types.
pub fn infer(source: &str) -> Result<Vec<String>, Box<Report>> {
    let tree = layout::parse(source)?;
    let mut checker = checker::Checker::new();
    let signatures = tree.root().children().map(|definition| {
        let inferred = definition.eval(&mut checker)?;
        let [shown] = checker.show([&inferred]);
        Ok(format!("{} : {shown}", definition.require("name")?.text()))
    });
    signatures.collect::<checker::Result<_>>().map_err(|error| error.report().into())
}
