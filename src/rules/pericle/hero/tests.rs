use rand::SeedableRng;

use super::*;

fn content() -> Content {
    Content::shipped().unwrap()
}

#[test]
fn the_ready_made_heroes_are_legal() {
    let content = content();
    assert_eq!(Character::ready_made(&content).count(), 6);
    for hero in Character::ready_made(&content) {
        assert_eq!(Character::read(&Source::new("", &hero.to_text()), &content), Ok(hero));
    }
}

#[test]
fn whatever_may_be_learnt_and_carried_is_legal_and_reads_back() {
    let content = content();
    for seed in 0..200 {
        let hero = random::hero(
            &mut rand_pcg::Pcg32::seed_from_u64(seed),
            &content,
            "Zoë \"Two\"",
            [0, 60, 400][seed as usize % 3],
        );
        assert!(hero.xp(&content).total() >= 0);
        assert_eq!(Character::read(&Source::new("", &hero.to_text()), &content), Ok(hero), "{seed}");
    }
}

#[test]
fn unlearning_gives_back_just_what_learning_took() {
    let content = content();
    let before = Character { mt: 5, kn: 9, ..Character::blank(Name::new("Ada")) };
    let scores = Score::ATTRIBUTES.into_iter().chain(Score::SKILLS).map(Lesson::Raise);
    for lesson in scores.chain([Lesson::Karma]).chain(Lesson::disciplines(&content)).chain(Lesson::spells(&content)) {
        let mut hero = before.clone();
        hero.learn(&content, lesson);
        assert_eq!(
            hero.xp(&content).total(),
            before.xp(&content).total() - before.price(&content, lesson),
            "{lesson:?}"
        );
        hero.unlearn(&content, lesson);
        assert_eq!(hero, before, "{lesson:?}");
    }
}
