//! `Scope` against a stack of lists.

use fastrand::Rng;
use ichor_toolkit::Scope;

#[test]
fn agrees_with_a_stack_of_lists() {
    let mut rng = Rng::with_seed(1);
    let (mut scope, mut model) = (Scope::new(), vec![Vec::<(u8, u32)>::new()]);
    let find =
        |list: &[(u8, u32)], name| list.iter().find(|item| item.0 == name).map(|item| item.1);
    for value in 0..20_000 {
        let name = rng.u8(..5);
        match rng.u8(..9) {
            0..2 => {
                scope.enter();
                model.push(Vec::new());
            }
            2..5 if model.len() == 1 => assert_eq!(scope.leave(), []),
            2..5 => assert_eq!(Some(scope.leave()), model.pop()),
            _ => {
                let local = model.last_mut().unwrap();
                assert_eq!(scope.define(name, value), find(local, name));
                match local.iter_mut().find(|item| item.0 == name) {
                    Some(item) => item.1 = value,
                    None => local.push((name, value)),
                }
            }
        }
        let visible = |name| model.iter().rev().find_map(|list| find(list, name));
        assert_eq!(scope.depth(), model.len() - 1);
        assert_eq!(scope.get(&name).copied(), visible(name));
        assert_eq!(scope.get_mut(&name).copied(), visible(name));
        assert_eq!(scope.get_local(&name).copied(), find(model.last().unwrap(), name));
        let listed = model.iter().flatten().filter(|item| visible(item.0) == Some(item.1));
        assert!(scope.iter().eq(listed.map(|(name, value)| (name, value))));
    }
}
