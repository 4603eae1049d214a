//! Sends each jump straight to where it ends up, and joins calls and returns with their neighbours.

use super::code::{Address, Code, Op};

pub(super) fn shorten(code: &mut Code) {
    let follow = |ops: &[Op], target: &mut Address| {
        if let Op::Jump(further) = ops[target.index()] {
            *target = further;
        }
    };
    for index in (0..code.ops.len()).rev() {
        let mut op = code.ops[index];
        if let Op::Punctuation { next, .. }
        | Op::EndLeafInNode { next, .. }
        | Op::EndTurn { next, .. } = &mut op
        {
            *next = Address::new(index + 1);
            follow(&code.ops, next);
        }
        if let Some(exit) = op.exit() {
            follow(&code.ops, exit);
        }
        code.ops[index] = op;
    }
    code.targets.iter_mut().for_each(|target| follow(&code.ops, target));
    for index in (0..code.ops.len()).rev() {
        code.ops[index] = match (code.ops[index], code.ops.get(index + 1)) {
            (Op::Jump(target), _) if never_falls_through(code.ops[target.index()]) => {
                code.ops[target.index()]
            }
            (Op::Begin, Some(&Op::Switch { row })) => Op::BeginAndSwitch { row },
            (Op::Drop, Some(&Op::Return { drop })) => Op::Return { drop: drop + 1 },
            (Op::Close { tag, solid }, Some(Op::Return { drop: 1 })) => {
                Op::CloseAndReturn { tag, solid }
            }
            (Op::Call { target, bound }, _) if matches!(code.ops[target.index()], Op::Open) => {
                Op::CallAndOpen { target: Address(target.0 + 1), bound }
            }
            (op, _) => op,
        };
    }
}

fn never_falls_through(op: Op) -> bool {
    matches!(
        op,
        Op::Return { .. }
            | Op::CloseAndReturn { .. }
            | Op::Switch { .. }
            | Op::BeginAndSwitch { .. }
            | Op::Punctuation { .. }
    )
}
