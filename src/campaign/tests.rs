use std::sync::Arc;

use super::*;
use crate::battle::{Command, Id, Joining, Ruling, Table};

/// The first example in the manual's page on campaigns.
fn example() -> &'static str {
    include_str!("../../docs/campaigns.md").split("```ron\n").nth(1).unwrap().split("```").next().unwrap()
}

fn begin(text: &str) -> Journey {
    let campaign = Arc::new(Campaign::read("test".into(), &Source::new("test.ron", text), Library::shipped()).unwrap());
    let mut journey =
        Journey::begin(Arc::clone(&campaign), &campaign.ready_made, campaign.switches.clone(), 1).unwrap();
    journey.take_advice().unwrap();
    journey
}

fn choose(journey: &mut Journey, say: &str) {
    let (index, _) = journey.ways().find(|(_, way)| way.entry.say.starts_with(say)).unwrap();
    journey.choose(index, Id(1)).and_then(|()| journey.take_advice()).unwrap();
}

/// Ends the chosen fight by taking so many hit points from each of these figures.
fn finish(journey: &mut Journey, blows: &[(u32, i16)]) {
    let (scenario, seed) = journey.fight().unwrap().unwrap();
    let mut battle = Battle::new(scenario.into(), seed);
    for &(id, lost) in blows {
        battle.run_silently(&Command::Rule(Ruling::Health { figure: Id(id), change: -lost })).unwrap();
    }
    journey.conclude(&battle).and_then(|()| journey.take_advice()).unwrap();
}

fn field(journey: &Journey, id: u32, label: &str) -> String {
    let battle = journey.game().battle();
    let mut fields = battle.rules().sheet(battle.world(), Id(id)).into_iter().flat_map(|section| section.fields);
    fields.find(|field| field.label == label).map_or("absent".into(), |field| field.value)
}

#[test]
fn a_win_carries_wounds_and_xp_on_and_a_loss_goes_back_to_before_the_fight() {
    let mut journey = begin(example());
    let xp: i32 = field(&journey, 1, "XP").parse().unwrap();
    choose(&mut journey, "Draw");
    finish(&mut journey, &[(1, 99), (2, 99)]);
    assert_eq!((journey.party().scene.as_str(), field(&journey, 1, "Wounds")), ("cart", "0".into()));
    choose(&mut journey, "Draw");
    finish(&mut journey, &[(1, 4), (3, 99), (4, 99), (5, 99)]);
    assert_eq!(journey.party().scene.as_str(), "mill");
    // 4 wounds less 2 nights; 1 XP for the win and 2 from the scene.
    assert_eq!([field(&journey, 1, "Wounds"), field(&journey, 1, "XP")], ["2".to_owned(), (xp + 3).to_string()]);
}

#[test]
fn a_mark_opens_a_way_and_a_toll_is_paid_by_all() {
    let mut journey = begin(example());
    assert_eq!([1, 2].map(|id| field(&journey, id, "Gold")), ["6", "5"]);
    choose(&mut journey, "Buy");
    assert_eq!([1, 2].map(|id| field(&journey, id, "Gold")), ["0", "1"]);
    assert_eq!(journey.ways().map(|(_, way)| way.entry.to.as_str()).collect::<Vec<_>>(), ["friends"]);
}

#[test]
fn the_dead_fight_no_more_and_a_newcomer_has_their_xp_and_perhaps_their_gear() {
    for (joining, shield, gold) in
        [(Joining::Inheriting(Id(1)), "in hand", "6"), (Joining::InPlaceOf(Id(1)), "absent", "0")]
    {
        let mut journey = begin(&example().replace("saga: true", "saga: false"));
        assert!(journey.may_recruit().is_err());
        choose(&mut journey, "Draw");
        finish(&mut journey, &[(1, 99), (3, 99), (4, 99), (5, 99)]);
        assert!(journey.is_dead(Id(1)) && !journey.is_dead(Id(2)));
        let newcomer = journey.campaign.heroes.iter().find(|hero| hero.name == "Sylva").cloned().unwrap();
        journey.recruit(&newcomer, joining).unwrap();
        assert_eq!(journey.game().battle().world().name(Id(1)), "Sylva");
        assert_eq!([field(&journey, 1, "Round Shield"), field(&journey, 1, "Gold")], [shield, gold]);
    }
}

#[test]
fn a_party_opens_as_it_was_stored_at_every_scene_of_the_shipped_campaign() {
    let campaign = Arc::new(Campaign::open("drowned-bell".as_ref()).unwrap());
    let mut journey =
        Journey::begin(Arc::clone(&campaign), &campaign.ready_made, campaign.switches.clone(), 7).unwrap();
    let mut fights = 0;
    loop {
        journey.take_advice().unwrap();
        journey.members().for_each(|id| _ = journey.delegate(id));
        let text = journey.to_text().unwrap();
        journey =
            Journey::resume(Arc::clone(&campaign), Party::read(&Source::new("", &text), &campaign).unwrap()).unwrap();
        assert_eq!(
            journey.to_text().unwrap().split_whitespace().collect::<String>(),
            text.split_whitespace().collect::<String>()
        );
        let ways: Vec<_> = journey.ways().map(|(index, _)| index).collect();
        if !ways.into_iter().any(|index| journey.choose(index, Id(1)).is_ok()) {
            break;
        }
        journey.take_advice().unwrap();
        if let Some((scenario, seed)) = journey.fight().map(Result::unwrap) {
            journey.note_save("fight.embattle".into());
            let stored = Party::read(&Source::new("", &journey.to_text().unwrap()), &campaign).unwrap();
            assert_eq!(stored.fight.and_then(|fight| fight.save).as_deref(), Some("fight.embattle"));
            let mut battle = Battle::with_everyone(scenario.into());
            battle.reseed(seed);
            crate::battle::decide(battle.world_mut(), Some(crate::battle::Side::PARTY), String::new());
            journey.conclude(&battle).unwrap();
            fights += 1;
        }
    }
    assert!(journey.scene().unwrap().ways.is_empty() && fights >= 8, "{fights} fights");
}

#[test]
fn every_scene_of_the_shipped_campaigns_can_be_reached_and_left() {
    play_through("drowned-bell", 2, 8);
    play_through("salt-contracts", 1, 6);
}

fn play_through(id: &str, journeys: u64, fights: u64) {
    let campaign = Campaign::open(id.as_ref()).unwrap();
    let ends = |scene: &Scene| {
        scene.ways.iter().flat_map(|way| [Some(way.entry.to), way.entry.otherwise]).flatten().collect::<Vec<_>>()
    };
    let reached: Vec<_> = campaign.scenes.iter().flat_map(ends).chain([campaign.first]).collect();
    assert!(campaign.scenes.iter().all(|scene| reached.contains(&scene.name)));
    let record = simulate(&campaign.into(), journeys, 1, Some(2), || ()).unwrap();
    assert_eq!(
        (record.finished, record.fights.iter().map(|tries| tries.fights).sum::<u64>()),
        (journeys, journeys * fights)
    );
}
