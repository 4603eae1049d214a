//! Unification against textbook algorithms, and on terms that are deep, shared or cyclic.

use std::collections::HashSet;

use fastrand::Rng;
use ichor_backtrack::{Bindings, Cyclic, Structure, Term, Var};

use crate::terms::{Tm, app, atom};

fn random_term(rng: &mut Rng, variables: &[Tm], depth: u32) -> Tm {
    if depth == 0 || rng.u8(..3) == 0 {
        return if rng.u8(..6) == 0 { atom("a") } else { rng.choice(variables).unwrap().clone() };
    }
    let (name, arity) = rng.choice([("f", 2), ("f", 2), ("f", 2), ("f", 1), ("g", 2)]).unwrap();
    app(name, (0..arity).map(|_| random_term(rng, variables, depth - 1)))
}

fn with_variables(count: usize) -> (Bindings<Tm>, Vec<Tm>) {
    let mut bindings = Bindings::new();
    let variables = (0..count).map(|_| bindings.fresh()).collect();
    (bindings, variables)
}

fn replace(term: &Tm, var: Var, value: &Tm) -> Tm {
    if term.as_var() == Some(var) {
        return value.clone();
    }
    term.with_children(term.children().map(|child| replace(child, var, value)).collect())
}

fn holds(term: &Tm, var: Var) -> bool {
    term.as_var() == Some(var) || term.children().any(|child| holds(child, var))
}

/// Solves the equations by eliminating variables, and applies the solution to `subject`.
fn eliminate(mut equations: Vec<(Tm, Tm)>, mut subject: Tm) -> Option<Tm> {
    while let Some((left, right)) = equations.pop() {
        match (&left, &right) {
            _ if left == right => {}
            (Tm::Var(var), value) | (value, Tm::Var(var)) => {
                if holds(value, *var) {
                    return None;
                }
                subject = replace(&subject, *var, value);
                for (a, b) in &mut equations {
                    (*a, *b) = (replace(a, *var, value), replace(b, *var, value));
                }
            }
            (Tm::App(f, xs), Tm::App(g, ys)) if f == g && xs.len() == ys.len() => {
                equations.extend(xs.iter().cloned().zip(ys.iter().cloned()));
            }
            _ => return None,
        }
    }
    Some(subject)
}

/// Renames variables in order of first occurrence, so that variants become equal.
fn canonical(term: &Tm) -> Tm {
    let none = Bindings::new();
    let order = none.free_variables([term]);
    let (_, names) = with_variables(order.len());
    none.substitute_with(term, |var| names[order.iter().position(|&v| v == var).unwrap()].clone())
        .unwrap()
}

#[test]
fn finds_the_most_general_unifier_or_binds_nothing() {
    let mut unified = 0;
    for seed in 0..4000 {
        let mut rng = Rng::with_seed(seed);
        let (mut bindings, variables) = with_variables(6);
        let [left, right] = [(); 2].map(|()| random_term(&mut rng, &variables, 3));
        let all = app("all", variables);
        let expected = eliminate(vec![(left.clone(), right.clone())], all.clone());
        let before = bindings.mark();

        for (a, b) in [(&left, &right), (&right, &left)] {
            assert_eq!(bindings.unify_with_occurs_check(a, b), expected.is_some(), "seed {seed}");
            let found = bindings.substitute(&all).unwrap();
            assert_eq!(canonical(&found), canonical(expected.as_ref().unwrap_or(&all)));
            bindings.undo(before);
            assert_eq!(bindings.substitute(&all).as_ref(), Ok(&all));
        }

        // Without the check, the only further solutions are cyclic.
        let finite = bindings.unify(&left, &right) && bindings.substitute(&all).is_ok();
        assert_eq!(finite, expected.is_some(), "seed {seed}");
        unified += u32::from(finite);
    }
    assert!((1000..3000).contains(&unified), "{unified}");
}

/// Equality of infinite trees, remembering every pair.
fn bisimilar(bindings: &Bindings<Tm>, left: &Tm, right: &Tm) -> bool {
    let (mut pending, mut seen) = (vec![(left, right)], HashSet::new());
    while let Some((left, right)) = pending.pop() {
        let (left, right) = (bindings.resolve(left), bindings.resolve(right));
        if !left.same_head(right) || left.children().count() != right.children().count() {
            return false;
        }
        if seen.insert((&raw const *left, &raw const *right)) {
            pending.extend(left.children().zip(right.children()));
        }
    }
    true
}

#[test]
fn cyclic_terms_unify_when_their_infinite_trees_are_equal() {
    let mut equal = 0;
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let (mut bindings, variables) = with_variables(rng.usize(2..300));
        let odd_one = rng.usize(..variables.len() * 2);
        for (index, variable) in variables.iter().enumerate() {
            let mut pick = || rng.choice(&variables).unwrap().clone();
            let name = if index == odd_one { "g" } else { "f" };
            let value = app(name, [pick(), app("f", [pick(), pick()])]);
            assert!(bindings.bind(variable.as_var().unwrap(), value));
        }
        let expected = bisimilar(&bindings, &variables[0], &variables[1]);
        assert_eq!(bindings.unify(&variables[0], &variables[1]), expected, "seed {seed}");
        assert_eq!(bindings.substitute(&variables[0]), Err(Cyclic));
        assert_eq!(bindings.free_variables(&variables), []);
        equal += u32::from(expected);
    }
    assert!((50..250).contains(&equal), "{equal}");
}

#[test]
fn cycles_that_are_out_of_step_unify() {
    let (mut bindings, variables) = with_variables(2);
    for variable in &variables {
        assert!(bindings.unify(variable, &app("f", [app("f", [variable.clone()])])));
    }
    assert!(bindings.unify(&variables[0], &app("f", [variables[1].clone()])));
}

#[test]
fn shared_subterms_are_not_walked_again() {
    let (mut bindings, variables) = with_variables(3);
    let doubled = |leaf: &Tm| (0..200).fold(leaf.clone(), |half, _| app("f", [half.clone(), half]));
    let (left, right) = (doubled(&variables[0]), doubled(&variables[1]));
    assert!(bindings.unify(&left, &right));
    assert!(bindings.unify_with_occurs_check(&variables[2], &left));
    let copy = bindings.substitute(&right).unwrap();
    assert_eq!(Bindings::new().free_variables([&copy]), [variables[0].as_var().unwrap()]);
}

#[test]
fn a_list_of_a_million_unifies_and_drops() {
    let (mut bindings, variables) = with_variables(2);
    let item = atom("a");
    let list = |end: Tm| (0..1_000_000).fold(end, |tail, _| app(".", [item.clone(), tail]));
    let (open, closed) = (list(variables[0].clone()), list(atom("[]")));
    assert!(!bindings.unify_with_occurs_check(&variables[0], &open));
    assert!(bindings.unify(&open, &closed));
    assert_eq!(bindings.resolve(&variables[0]), &atom("[]"));
}

#[test]
fn a_deep_term_is_substituted() {
    let (mut bindings, variables) = with_variables(100_000);
    for pair in variables.windows(2) {
        assert!(bindings.unify(&pair[0], &app("s", [pair[1].clone()])));
    }
    let copy = bindings.substitute(&variables[0]).unwrap();
    assert_eq!(std::iter::successors(Some(&copy), |term| term.child(0)).count(), variables.len());
}

#[test]
fn bind_keeps_a_value_and_makes_no_loop_of_variables() {
    let mut bindings = Bindings::<Tm>::new();
    let (x, y) = (bindings.fresh_var(), bindings.fresh_var());
    let before = bindings.mark();
    assert!(bindings.bind(x, Tm::Var(y)) && bindings.bind(y, Tm::Var(x)));
    assert!(!bindings.bind(x, atom("a")));
    assert_eq!(bindings.resolve(&Tm::Var(x)), &Tm::Var(y));
    assert_eq!(bindings.bound_since(before), [x]);

    let z = bindings.fresh_var();
    assert!(before.precedes(z) && !before.precedes(y));
    bindings.undo(before);
    assert_eq!(bindings.variable_count(), 3);
    bindings.rewind(before);
    assert_eq!(bindings.variable_count(), 2);
}
