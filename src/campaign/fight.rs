//! An encounter of a campaign's, with the party in the places of its ready-made heroes.

use std::collections::BTreeMap;

use serde::{Deserialize, de::IgnoredAny};

use super::{Campaign, Switches};
use crate::{
    battle::{Scenario, Side, member_file},
    files::{Name, Place, Problem, Source, quoted, suggestion},
};

#[derive(Clone, Deserialize)]
#[serde(rename = "Fight", deny_unknown_fields)]
pub(super) struct FightEntry {
    encounter: String,
    #[serde(default)]
    without: Vec<Name>,
    #[serde(default, rename = "options")]
    _options: IgnoredAny,
}

pub(crate) struct Fight {
    pub name: Name,
    pub orders: String,
    source: Source,
    /// By their places in its list of figures: where the party stands, and who is left out.
    places: Vec<usize>,
    absent: Vec<usize>,
    options: Vec<(String, String)>,
}

fn fields(options: Option<Place>) -> impl Iterator<Item = (String, String)> {
    options.into_iter().flat_map(Place::fields).map(|(field, value)| (field.to_lowercase(), value.text().to_owned()))
}

impl Fight {
    pub(super) fn read(campaign: &Campaign, place: Place, entry: &FightEntry) -> Result<Self, Problem> {
        let source = place.field("encounter").blame(campaign.library.clone().named(&entry.encounter))?;
        let plain = Scenario::read(source.clone(), campaign.library.clone(), &[campaign.rules])?;
        let (ours, size) =
            ((0..plain.figures.len()).filter(|&it| plain.figures[it].side == Side::PARTY), campaign.ready_made.len());
        let places: Vec<_> = ours.take(size).collect();
        if places.len() < size {
            return Err(place
                .field("encounter")
                .problem(format!("its first side needs a figure for each of the party's {size}")));
        }
        let others = || plain.figures.iter().enumerate().filter(|(index, _)| !places.contains(index));
        let absentee = |(nth, &name): (usize, &Name)| {
            others().find(|(_, figure)| figure.name == name).map(|(index, _)| index).ok_or_else(|| {
                let hint = suggestion(name.as_str(), others().map(|(_, figure)| figure.name.as_str()));
                place.field("without").item(nth).problem(format!("that encounter has no \"{name}\"{hint}"))
            })
        };
        let absent = entry.without.iter().enumerate().map(absentee).collect::<Result<_, _>>()?;
        let (name, orders) = (plain.name, plain.sides[0].orders.clone());
        let fight = Self { name, orders, source, places, absent, options: fields(place.get("options")).collect() };
        // It must not hang on who the heroes are, or on how many are left.
        let lone = fight.cast(campaign, &campaign.ready_made, &[(0, Name::new("A stranger"))], &campaign.switches);
        lone.map_err(|problem| place.problem(format!("with a party of one stranger, {}", problem.cause)))?;
        Ok(fight)
    }

    /// `living` gives each fighter's place among `members`, and its name.
    pub(super) fn cast(
        &self,
        campaign: &Campaign,
        members: &[Source],
        living: &[(usize, Name)],
        switches: &Switches,
    ) -> Result<Scenario, Problem> {
        let root = self.source.root();
        let figure = |(index, figure): (usize, Place)| {
            let Some(nth) = self.places.iter().position(|&place| place == index) else {
                return (!self.absent.contains(&index)).then(|| figure.text().to_owned());
            };
            let &(member, name) = living.get(nth)?;
            let kept = figure.fields().filter(|(field, _)| !["is", "name", "with"].contains(&&*field.to_lowercase()));
            let kept: String = kept.map(|(field, value)| format!(", {field}: {}", value.text())).collect();
            Some(format!("(is: {}, name: {}{kept})", quoted(&member_file(member)), quoted(name.as_str())))
        };
        let figures: Vec<_> = root.field("figures").items().enumerate().filter_map(figure).collect();
        let party = switches.iter().map(|(field, is_on)| (field.clone(), is_on.to_string()));
        let options: BTreeMap<_, _> =
            party.chain(fields(root.get("options"))).chain(self.options.iter().cloned()).collect();
        let options: String = options.iter().map(|(field, value)| format!("{field}: {value}, ")).collect();
        let mut whole: BTreeMap<_, _> = fields(Some(root)).collect();
        whole.insert("figures".into(), format!("[\n{}\n]", figures.join(",\n")));
        whole.insert("options".into(), format!("({options})"));
        let text: String = whole.iter().map(|(field, value)| format!("{field}: {value},\n")).collect();
        let source = Source::new(&self.source.name, &format!("Encounter(\n{text})"));
        Scenario::read(source, campaign.library.clone().with_members(members), &[campaign.rules])
    }
}
