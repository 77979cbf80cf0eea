//! What a player sees of a hero between fights: its gear, what it could learn, and the shop.

use super::{
    super::{
        action::Action,
        career,
        content::{Goods, Item, Mark, Score},
        hero::{Character, Lesson, QUIVER},
        magic::repertoire,
        scores::Combatant,
        sheet,
        state::{Quiver, Respite, Saga},
    },
    errands::{self, ARDENCE_TO_A_KARMA, Errand},
    respite,
};
use crate::{
    battle::{Aims, Choice, Page, Refusal, Row},
    files::Name,
};

struct Pages<'a> {
    figure: &'a Combatant<'a>,
    hero: Character,
}

pub fn of(figure: &Combatant) -> Result<Vec<Page>, Refusal> {
    let pages = Pages { figure, hero: career::character(figure.world, figure.id)? };
    let has_shop = respite(figure.world).is_some_and(Respite::is_recovery);
    Ok([pages.gear(), pages.training()].into_iter().chain(has_shop.then(|| pages.shop())).collect())
}

impl Pages<'_> {
    fn choice(&self, label: impl Into<String>, errand: Errand) -> Choice {
        let needs_whom = match errand {
            Errand::Cast(name) => self.figure.content.spells.get(name).is_some_and(|it| it.mark() == Mark::Figure),
            _ => matches!(errand, Errand::Give(_) | Errand::Use(_)),
        };
        let verdict = errands::permit(self.figure.world, self.figure.id, errand).map(drop);
        let aims = if needs_whom { Aims::Figure } else { Aims::Nothing };
        Choice { aims, ..Choice::plain(&Action::Camp(errand), label, verdict) }
    }

    fn owned(&self, name: Name, is_in_use: bool) -> Option<Row> {
        let (hero, content) = (&self.hero, self.figure.content);
        let goods = content.find_goods(name).ok()?;
        let mut choices = Vec::new();
        match goods {
            _ if is_in_use => choices.push(self.choice("Pack away", Errand::Stow(name))),
            Goods::Item(Item::Potion(_)) => choices.push(self.choice("Use", Errand::Use(name))),
            Goods::Item(_) => choices.push(self.choice("Hold", Errand::Equip(name))),
            Goods::Stone(_) => {
                let sockets = hero.holds.iter().filter(|&&item| content.weapon(item).is_some()).chain(&hero.armor);
                choices.extend(sockets.map(|&item| self.choice(format!("Set in {item}"), Errand::Embed(name, item))));
            }
            Goods::Sundry(sundry) if sundry.slot.is_none() => {}
            Goods::Armor(_) | Goods::Sundry(_) => choices.push(self.choice("Wear", Errand::Equip(name))),
        }
        let stones = hero.stones_in(name).iter();
        choices.extend(stones.map(|&stone| self.choice(format!("Take out {stone}"), Errand::Extract(stone, name))));
        choices.push(self.choice("Give", Errand::Give(name)));
        choices.push(
            match errands::resale(goods, hero).filter(|_| respite(self.figure.world).is_some_and(Respite::is_recovery))
            {
                Some(gold) => self.choice(format!("Sell for {gold}"), Errand::Sell(name)),
                None => self.choice("Leave", Errand::Discard(name)),
            },
        );
        let copies = if is_in_use { 1 } else { hero.carries.iter().filter(|&&it| it == name).count() };
        let notes =
            [(copies > 1).then(|| format!("×{copies}")), (hero.tailored == Some(name)).then(|| "tailored".into())];
        let set = hero.stones_in(name).iter().filter_map(|&stone| content.runestones.get(stone));
        let set: String = set.map(|stone| format!(" {}: {}", stone.name, stone.summary)).collect();
        let note = notes.into_iter().flatten().collect::<Vec<_>>().join(", ");
        Some(Row { name: name.to_string(), note, about: sheet::describe_goods(goods) + &set, choices })
    }

    fn gear(&self) -> Page {
        let (figure, hero) = (self.figure, &self.hero);
        let in_use = hero.holds.iter().chain(&hero.armor).chain(&hero.worn).filter_map(|&name| self.owned(name, true));
        let firsts = hero.carries.iter().enumerate().filter(|(index, name)| !hero.carries[..*index].contains(name));
        let raising =
            |spell| hero.corpses.iter().map(move |&it| self.choice(format!("Raise {it}"), Errand::Raise(spell, it)));
        let spells = repertoire::spells(figure).filter(|spell| spell.outside).map(|spell| Row {
            name: spell.name.to_string(),
            note: if hero.spells.contains(&spell.name) { "" } else { "from a scroll" }.into(),
            about: sheet::describe_spell(spell),
            choices: match spell.raises() {
                Some(_) => raising(spell.name).collect(),
                None => vec![self.choice("Cast", Errand::Cast(spell.name))],
            },
        });
        let zombie = hero.zombie.map(|zombie| Row {
            name: format!("{}, a zombie", zombie.was),
            note: format!("wounds: {}", zombie.wounds),
            about: "It follows this hero into every fight, and never heals.".into(),
            choices: vec![self.choice("Lay it to rest", Errand::LayToRest)],
        });
        let animal = hero.companion.map(|(kind, _)| Row {
            name: kind.to_string(),
            note: String::new(),
            about: "It follows this hero into every fight, and may notice danger on the road.".into(),
            choices: vec![self.choice("Let it go", Errand::Release)],
        });
        let (magic, most_magic) = figure.magic_load();
        let warning = match () {
            () if magic > most_magic => " With too many magic items, none works.",
            () if figure.load() > figure.capacity() => " Each point of load too many costs a hex.",
            () => "",
        };
        Page {
            title: "Gear",
            icon: "pack",
            note: format!(
                "Load {} of {}. Magic items {magic} of {most_magic}.{warning}",
                figure.load(),
                figure.capacity()
            ),
            groups: vec![
                ("In use", in_use.collect()),
                ("In the pack", firsts.filter_map(|(_, &name)| self.owned(name, false)).collect()),
                ("Spells for the road", spells.collect()),
                ("Followers", animal.into_iter().chain(zombie).collect()),
            ],
        }
    }

    fn lesson(&self, lesson: Lesson) -> Row {
        let (hero, content) = (&self.hero, self.figure.content);
        let note = match (lesson, lesson.knowledge(content)) {
            (Lesson::Raise(score), _) => format!("now {}", hero.score(score)),
            (_, Some(kn)) if hero.has_learnt(lesson) == 0 => format!("Knowledge {kn}"),
            _ => format!("has {}", hero.has_learnt(lesson)),
        };
        let verb = match lesson {
            Lesson::Raise(_) => "Raise",
            Lesson::Karma => "Buy",
            _ => "Learn",
        };
        let choice = self.choice(format!("{verb} for {} XP", hero.price(content, lesson)), Errand::Learn(lesson));
        Row { name: lesson.name(), note, about: lesson.about(content), choices: vec![choice] }
    }

    fn training(&self) -> Page {
        let (hero, content) = (&self.hero, self.figure.content);
        let scores = |scores: &[Score]| scores.iter().map(|&score| self.lesson(Lesson::Raise(score))).collect();
        // What can be learnt now comes first.
        let unlearnt = |lessons: Vec<Lesson>| {
            let open = lessons.into_iter().filter(|&lesson| hero.has_room_for(content, lesson).is_ok());
            let mut rows: Vec<_> = open.map(|lesson| self.lesson(lesson)).collect();
            rows.sort_by_key(|row| row.choices.iter().all(|choice| choice.refusal.is_some()));
            rows
        };
        let ardence = Row {
            name: "Ardence".into(),
            note: format!("has {}", hero.ardence),
            about: "It comes of heroic deeds.".into(),
            choices: vec![self.choice(format!("Trade {ARDENCE_TO_A_KARMA} for a Karma"), Errand::TradeArdence)],
        };
        let is_saga = self.figure.is::<Saga>();
        let mode = Row {
            name: if is_saga { "Saga Mode" } else { "Adventure Mode" }.into(),
            note: String::new(),
            about: if is_saga { "This hero can be knocked out, but cannot die." } else { "This hero dies at -5 HP." }
                .into(),
            choices: vec![
                self.choice(if is_saga { "To Adventure Mode" } else { "To Saga Mode" }, Errand::Saga(!is_saga)),
            ],
        };
        Page {
            title: "Train",
            icon: "xp",
            note: format!("{} XP to spend.", hero.xp(content).total()),
            groups: vec![
                ("Attributes", scores(&Score::ATTRIBUTES)),
                ("Fate", vec![self.lesson(Lesson::Karma), ardence, mode]),
                ("Skills", scores(&Score::SKILLS)),
                ("Disciplines", unlearnt(Lesson::disciplines(content))),
                ("Spells", unlearnt(Lesson::spells(content))),
            ],
        }
    }

    fn wares(&self, is_wanted: impl Fn(Goods) -> bool) -> Vec<Row> {
        let content = self.figure.content;
        let priced = |words: &str, errand: Errand| {
            let label = match errand.price(content).ok()? {
                0 => "Take, free".into(),
                gold => format!("{words} for {gold}"),
            };
            Some(self.choice(label, errand))
        };
        let row = |goods: Goods| {
            let (name, is_suit) = (goods.name(), matches!(goods, Goods::Armor(_)));
            let mut choices = vec![priced("Buy", Errand::Buy(name))?];
            choices.extend(priced("Order tailored", Errand::Order(name)).filter(|_| is_suit));
            choices
                .extend(priced("Tailor mine", Errand::Tailor(name)).filter(|_| is_suit && self.hero.count(name) > 0));
            let note = match (goods, self.hero.count(name)) {
                (Goods::Item(Item::Weapon(weapon)), 0) => format!("Might {}", weapon.mt),
                (_, 0) => String::new(),
                (_, count) => format!("has {count}"),
            };
            Some(Row { name: name.to_string(), note, about: sheet::describe_goods(goods), choices })
        };
        content.all_goods().filter(|&goods| is_wanted(goods)).filter_map(row).collect()
    }

    fn shop(&self) -> Page {
        let quiver = self.figure.get::<Quiver>().map(|quiver| Row {
            name: "Quiver".into(),
            note: format!("has {} shots", quiver.left),
            about: format!("{QUIVER} arrows or bolts. Each quiver after the first is a point of load."),
            choices: vec![self.choice(format!("Buy for {}", errands::QUIVER_PRICE), Errand::BuyQuiver)],
        });
        let (own, all) = (self.hero.gold, errands::purse(self.figure.world));
        Page {
            title: "Shop",
            icon: "shop",
            note: format!("{own} gold, of the party's {all}. Friends make up the rest. Sell under Gear."),
            groups: vec![
                ("Remedies", self.wares(|goods| matches!(goods, Goods::Item(Item::Potion(_))))),
                ("Ammunition", quiver.into_iter().collect()),
                ("Weapons", self.wares(|goods| matches!(goods, Goods::Item(Item::Weapon(_))))),
                (
                    "Shields and armor",
                    self.wares(|goods| matches!(goods, Goods::Item(Item::Shield(_)) | Goods::Armor(_))),
                ),
                ("Tools", self.wares(|goods| matches!(goods, Goods::Sundry(_)))),
                ("Runestones", self.wares(|goods| matches!(goods, Goods::Stone(_)))),
            ],
        }
    }
}
