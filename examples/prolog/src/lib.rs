//! A small Prolog. `read` makes terms with the generated parser and `Pratt`; `machine` makes goals
//! of them for `ichor-backtrack` to solve; `session` loads programs and runs queries.
//!
//! ```
//! use example_prolog::{Outcome, Prolog};
//!
//! let mut prolog = Prolog::new(Box::new(std::io::stdout()));
//! prolog.consult("likes.pl", ":- op(700, xfx, likes). ann likes bob.", |error| panic!("{error}"));
//!
//! let mut answers = Vec::new();
//! let outcome = prolog.query("Who likes bob", |answer| {
//!     answers.push(answer.bindings);
//!     true
//! });
//! assert_eq!(answers, ["Who = ann"]);
//! assert!(matches!(outcome, Outcome::Succeeded));
//! ```

mod atom;
mod builtins;
mod clause;
mod database;
mod fault;
mod machine;
mod operators;
#[rustfmt::skip]
mod parser;
mod pattern;
mod read;
mod session;
mod template;
mod term;
mod write;

pub use read::is_complete;
pub use session::{Answer, Outcome, Prolog};
