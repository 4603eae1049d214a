//! Unification and lazy backtracking search over your own term type.
