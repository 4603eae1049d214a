//! Random patterns over random children, against a matcher that tries every assignment.

use crate::parser;
use ichor_query::Query;
use std::collections::BTreeSet;

/// `. (kind)quantifier @index`, where the kinds are `a`, `b` and `_`.
struct Item {
    is_anchored: bool,
    kind: char,
    quantifier: &'static str,
    is_captured: bool,
}

/// The index of each item that has captured, with the position of what it took.
type Captures = BTreeSet<(usize, usize)>;

fn assignments(items: &[Item], index: usize, children: &[char], from: usize) -> BTreeSet<Captures> {
    let Some(item) = items.get(index) else { return [Captures::new()].into() };
    let mut all = BTreeSet::new();
    for start in from..=if item.is_anchored { from } else { children.len() } {
        let fitting =
            children[start..].iter().take_while(|&&it| item.kind == '_' || item.kind == it).count();
        let most = if matches!(item.quantifier, "*" | "+") { fitting } else { fitting.min(1) };
        for count in usize::from(matches!(item.quantifier, "" | "+"))..=most {
            let own: Captures =
                (start..start + count).filter(|_| item.is_captured).map(|at| (index, at)).collect();
            all.extend(
                assignments(items, index + 1, children, start + count)
                    .iter()
                    .map(|rest| rest | &own),
            );
        }
    }
    all
}

#[test]
fn matches_are_assignments_and_every_greatest_assignment_is_a_match() {
    let parser = parser("s", r#"s := (a | b)*  a := "a"  b := "b""#);
    for seed in 0..3000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let item = |_| Item {
            is_anchored: random.u8(..3) == 0,
            kind: random.choice(['a', 'b', '_']).unwrap(),
            quantifier: random.choice(["", "", "?", "*", "+"]).unwrap(),
            is_captured: random.u8(..4) > 0,
        };
        let items: Vec<Item> = (0..1 + seed % 3).map(item).collect();
        let children: Vec<char> =
            (0..random.usize(..7)).map(|_| random.choice(['a', 'b']).unwrap()).collect();
        let written = items.iter().enumerate().map(|(index, item)| {
            let capture = if item.is_captured { format!("@{index}") } else { String::new() };
            format!(
                "{} ({}){} {capture} ",
                if item.is_anchored { "." } else { "" },
                item.kind,
                item.quantifier
            )
        });
        let (text, source) =
            (format!("(s {}) @s", String::from_iter(written)), String::from_iter(&children));

        let (query, tree) = (Query::new(&parser, &text).unwrap(), parser.parse(&source).unwrap());
        let captures = |found: &ichor_query::Match| -> Captures {
            found.captures[1..]
                .iter()
                .map(|it| (it.name.parse().unwrap(), it.element.span().range().start))
                .collect()
        };
        let found: Vec<_> = query.matches(tree.root()).unwrap().iter().map(captures).collect();
        let all = assignments(&items, 0, &children, 0);
        let is_greatest =
            |one: &&Captures| all.iter().all(|other| other == *one || !other.is_superset(one));
        let (greatest, distinct): (BTreeSet<_>, BTreeSet<_>) =
            (all.iter().filter(is_greatest).collect(), found.iter().collect());
        let context = format!("{text} on {source}: {found:?}, and not {greatest:?}");
        assert!(distinct.len() == found.len() && distinct.is_superset(&greatest), "{context}");
        assert!(found.iter().all(|it| all.contains(it)), "{context}");
        // A quantifier that captures nothing may take what a later one would have captured.
        let is_exact = items.iter().all(|item| item.is_captured || item.quantifier.is_empty());
        assert!(distinct == greatest || !is_exact, "{context}");
    }
}
