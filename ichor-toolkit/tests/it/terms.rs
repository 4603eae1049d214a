//! `TermWalk` on a deep tree, and `TypeScheme` against the definition of generalisation.

use fastrand::Rng;
use ichor_backtrack::{Bindings, Term, Var};
use ichor_toolkit::{Shared, Structure, TermWalk, TypeScheme};

#[derive(Clone, Debug, PartialEq)]
enum Tree {
    Var(Var),
    Leaf(u64),
    Pair(Shared<[Tree]>),
}

fn pair(left: Tree, right: Tree) -> Tree {
    Tree::Pair([left, right].into())
}

impl Structure for Tree {
    fn child(&self, index: usize) -> Option<&Self> {
        if let Tree::Pair(parts) = self { parts.get(index) } else { None }
    }

    fn with_children(&self, children: Vec<Self>) -> Self {
        if children.is_empty() { self.clone() } else { Tree::Pair(children.into()) }
    }
}

impl Term for Tree {
    fn from_var(var: Var) -> Self {
        Tree::Var(var)
    }

    fn as_var(&self) -> Option<Var> {
        if let Tree::Var(var) = self { Some(*var) } else { None }
    }

    fn same_head(&self, other: &Self) -> bool {
        matches!((self, other), (Tree::Pair(_), Tree::Pair(_))) || self == other
    }
}

#[test]
fn a_list_of_a_million_is_rewritten_folded_and_dropped() {
    let list = (0..1_000_000).fold(Tree::Leaf(0), |tail, _| pair(Tree::Leaf(1), tail));
    let tripled =
        list.rewrite(|node| if let Tree::Leaf(n) = node { Tree::Leaf(3 * n) } else { node });
    let sum =
        tripled.fold(|node, sums| if let Tree::Leaf(n) = node { *n } else { sums[0] + sums[1] });
    assert_eq!(sum, 3_000_000);
}

#[test]
fn walks_go_from_the_left_and_stop_at_an_error() {
    let inner = pair(Tree::Leaf(1), Tree::Leaf(2));
    let tree = pair(inner.clone(), Tree::Leaf(3));
    assert!(tree.subterms().eq([&tree, &inner, &Tree::Leaf(1), &Tree::Leaf(2), &Tree::Leaf(3)]));

    let mut visited = Vec::new();
    let result = tree.try_fold(|node, _| {
        visited.push(node);
        if *node == inner { Err("stop") } else { Ok(()) }
    });
    assert_eq!((result, visited), (Err("stop"), vec![&Tree::Leaf(1), &Tree::Leaf(2), &inner]));
}

fn random_type(rng: &mut Rng, variables: &[Tree], depth: u32) -> Tree {
    if depth == 0 || rng.bool() {
        return rng.choice(variables).unwrap().clone();
    }
    pair(random_type(rng, variables, depth - 1), random_type(rng, variables, depth - 1))
}

#[test]
fn quantifies_exactly_what_is_not_free_in_the_environment() {
    let mut quantified = 0;
    for seed in 0..2000 {
        let mut rng = Rng::with_seed(seed);
        let (mut bindings, mut variables) = (Bindings::new(), Vec::new());
        let mut infer = |bindings: &mut Bindings<Tree>| {
            variables.extend((0..4).map(|_| bindings.fresh()));
            for _ in 0..rng.u8(..4) {
                let [a, b] = [(); 2].map(|()| random_type(&mut rng, &variables, 2));
                bindings.unify_with_occurs_check(&a, &b);
            }
            (variables.clone(), random_type(&mut rng, &variables, 3))
        };
        let (environment, _) = infer(&mut bindings);
        let start = bindings.mark();
        let (_, inferred) = infer(&mut bindings);

        let in_environment = bindings.free_variables(&environment);
        let (kept, expected): (Vec<_>, Vec<_>) = (bindings.free_variables([&inferred]).into_iter())
            .partition(|var| in_environment.contains(var));
        let scheme = TypeScheme::generalise(&inferred, &bindings, start).unwrap();
        assert_eq!(scheme.quantified(), expected, "seed {seed}");
        quantified += expected.len();

        let before = bindings.mark();
        let instance = scheme.instantiate(&mut bindings);
        let (fresh, old): (Vec<_>, Vec<_>) =
            bindings.free_variables([&instance]).into_iter().partition(|&var| before.precedes(var));
        assert_eq!((fresh.len(), old), (expected.len(), kept));
        assert!(bindings.unify(&instance, scheme.body()));
    }
    assert!(quantified > 500, "{quantified}");
}
