//! All of the state that going back restores, as one value.

use super::{Context, Machine, Outcome, Saved};

/// A place to go back to, with its context.
#[derive(Clone, Copy, Debug)]
pub struct Checkpoint {
    saved: Saved,
    context: Context,
}

impl Machine<'_> {
    /// The current state, for [`Self::go_back`].
    #[inline(always)]
    pub fn checkpoint(&self, at: usize) -> Checkpoint {
        Checkpoint { saved: self.save(at), context: self.context }
    }

    /// [`Self::rewind`], which also restores the context.
    #[inline(always)]
    pub fn go_back(&mut self, checkpoint: &Checkpoint, reached: usize) -> Outcome {
        self.context = checkpoint.context;
        self.rewind(checkpoint.saved, reached)
    }
}
