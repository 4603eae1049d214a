//! Room to recurse over one expression, whatever the caller's stack.

/// Runs `step`, on a new stack if little is left of this one.
pub(crate) fn grow<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 2 << 20, step)
}
