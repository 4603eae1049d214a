//! The `lr` engine, and the tables that it shares with `glr`.

/// The parse tables.
#[derive(Clone, Debug)]
pub struct Tables {}
