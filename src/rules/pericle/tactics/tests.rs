use std::collections::BTreeSet;

use super::super::content::{Content, Tactics};
use crate::files::{Named, shipped};

#[test]
fn each_of_the_24_foes_has_orders_of_its_own() {
    let content = Content::shipped().unwrap();
    let file = shipped::text("assets/rules/pericle/foes.ron").unwrap();
    let foes: Vec<_> = content.creatures.iter().filter(|it| file.contains(&format!("name: {:?}", it.name()))).collect();
    let orders = |it: &Tactics| format!("{:?}", (&it.conditions, &it.free, &it.embattled, &it.targets));
    let distinct: BTreeSet<_> =
        foes.iter().map(|foe| orders(content.tactics.get(foe.tactics.unwrap()).unwrap())).collect();
    assert_eq!((foes.len(), distinct.len()), (24, 24));
}
