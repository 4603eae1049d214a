//! Control constructs. Each is one of the combinators of `Goal`.

use std::cell::RefCell;
use std::rc::Rc;

use super::Table;
use crate::atom::Atom;
use crate::fault::{Fault, Result};
use crate::machine::{Exception, Goal, MAX_BRANCH, Machine, call, prove};
use crate::template::Template;
use crate::term::Term;

pub const TABLE: Table = &[
    ("true", 0, |_, _| Ok(Goal::succeed())),
    ("fail", 0, |_, _| Ok(Goal::fail())),
    ("false", 0, |_, _| Ok(Goal::fail())),
    ("!", 0, |_, _| Ok(Goal::cut())),
    (",", 2, |_, a| Ok(prove(a[0].clone()).and(prove(a[1].clone())))),
    (";", 2, |_, a| Ok(either(&a[0], prove(a[1].clone())))),
    ("->", 2, |_, a| Ok(if_then_else(a, Goal::fail()))),
    ("\\+", 1, |m, a| Ok(!call_with(m, a)?)),
    ("once", 1, |m, a| Ok(call_with(m, a)?.once())),
    ("findall", 3, findall),
    ("catch", 3, catch),
    ("throw", 1, |m, a| match m.resolve(&a[0]) {
        unbound @ Term::Var(_) => Err(Fault::of_type("nonvar", unbound)),
        ball => m.throw(ball),
    }),
    ("halt", 1, |m, a| Ok(Goal::raise(Exception::Halt(m.integer(&a[0], "exit_status")?)))),
];

fn either(left: &Term, right: Goal) -> Goal {
    match left.parts() {
        Some((Atom::IF, parts @ [_, _])) => if_then_else(parts, right),
        _ => prove(left.clone()).or(right),
    }
}

fn if_then_else(parts: &[Term], otherwise: Goal) -> Goal {
    Goal::if_then_else(prove(parts[0].clone()), prove(parts[1].clone()), otherwise)
}

/// `call(Goal, Extra...)`
pub fn call_with(machine: &mut Machine, arguments: &[Term]) -> Result<Goal> {
    let (name, given) = machine.callable(&arguments[0])?;
    machine.call(&Term::new(name, [given, &arguments[1..]].concat()))
}

/// A loop by failure within the running search, so that calls nest without Rust's stack.
fn findall(machine: &mut Machine, arguments: &[Term]) -> Result<Goal> {
    let (wanted, result) = (arguments[0].clone(), arguments[2].clone());
    let found = Rc::new(RefCell::new(Vec::<Template>::new()));
    let so_far = Rc::clone(&found);
    let collect = Goal::delay(move |machine: &mut Machine| {
        let fault = match Template::new(&wanted, &machine.bindings) {
            Ok(_) if so_far.borrow().len() >= MAX_BRANCH / 2 => Fault::memory(),
            Ok(copy) => {
                so_far.borrow_mut().push(copy);
                return Goal::fail();
            }
            Err(cyclic) => cyclic.into(),
        };
        machine.throw_fault(fault, "findall".into(), 3)
    });
    let finish = Goal::test(move |machine: &mut Machine| {
        let items = found.take().into_iter().map(|copy| copy.instantiate(&mut machine.bindings));
        let list = Term::list(items.collect());
        machine.bindings.unify(&result, &list)
    });
    Ok(call_with(machine, &arguments[1..2])?.and(collect).or(finish))
}

fn catch(_: &mut Machine, arguments: &[Term]) -> Result<Goal> {
    let (catcher, recovery) = (arguments[1].clone(), arguments[2].clone());
    Ok(call(&arguments[0]).catch(move |machine, exception| {
        if let Exception::Thrown(ball) = &exception {
            let ball = ball.instantiate(&mut machine.bindings);
            if machine.bindings.unify(&catcher, &ball) {
                return call(&recovery);
            }
        }
        Goal::raise(exception)
    }))
}
