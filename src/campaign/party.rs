//! The party's file: its members, and how far through a campaign it has come.

use std::path::Path;

use serde::{Deserialize, Serialize, de::IgnoredAny};

use super::{Campaign, Switches, read_switches, switches_text};
use crate::{
    battle::MOST_MEMBERS,
    files::{Name, Problem, Source, quoted, to_ron},
};

const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(rename = "Party", deny_unknown_fields)]
struct PartyFile {
    #[serde(rename = "version")]
    _version: u32,
    campaign: String,
    #[serde(default)]
    title: String,
    scene: Name,
    #[serde(default)]
    finished: bool,
    #[serde(default)]
    seed: u64,
    #[serde(default)]
    marks: Vec<Name>,
    #[serde(default, rename = "options")]
    _options: IgnoredAny,
    #[serde(default)]
    glimpse: bool,
    #[serde(default)]
    fight: Option<Fighting>,
    members: Vec<IgnoredAny>,
    #[serde(default)]
    journal: Vec<String>,
}

/// A fight that has been chosen and is not over.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Fighting {
    /// Among the scene's, from 0.
    pub choice: usize,
    /// Its saved game, in the folder `fights` beside the party's file.
    #[serde(default)]
    pub save: Option<String>,
}

#[derive(Clone)]
pub(crate) struct Party {
    pub scene: Name,
    /// For the next dice. It moves on at every step, so that none come up twice.
    pub seed: u64,
    pub marks: Vec<Name>,
    pub switches: Switches,
    pub has_glimpse: bool,
    pub fight: Option<Fighting>,
    pub members: Vec<Source>,
    pub journal: Vec<String>,
}

impl Party {
    pub fn is_one(path: &Path) -> bool {
        crate::files::is_a("Party", "members", path)
    }

    /// Where it has got to, and whether that is the end. Its campaign is not read.
    pub fn summary(path: &Path) -> Result<(String, bool), Problem> {
        let file: PartyFile = Source::read(path)?.root().document("Party", VERSION)?;
        Ok((file.title, file.finished))
    }

    pub fn open(path: &Path) -> Result<(Campaign, Self), Problem> {
        let source = Source::read(path)?;
        let place = source.root();
        let file: PartyFile = place.document("Party", VERSION)?;
        let named = Path::new(file.campaign.trim());
        let beside =
            if super::shipped_id(named).is_some() { named.into() } else { path.with_file_name("").join(named) };
        let campaign = Campaign::open(&beside)
            .map_err(|it| if it.at.is_some() { it } else { place.field("campaign").problem(it) })?;
        Self::read(&source, &campaign).map(|party| (campaign, party))
    }

    pub(super) fn read(source: &Source, campaign: &Campaign) -> Result<Self, Problem> {
        let place = source.root();
        let file: PartyFile = place.document("Party", VERSION)?;
        let scene = place.field("scene").blame(campaign.scenes.find(file.scene))?;
        let is_fight = |fight: &Fighting| scene.ways.get(fight.choice).is_some_and(|way| way.fight.is_some());
        let is_astray = |save: &String| Path::new(save).file_name().is_none_or(|name| name != save.as_str());
        let most = campaign.ready_made.len().min(MOST_MEMBERS);
        place.refuse_any([
            (
                "members",
                !(1..=most).contains(&file.members.len()),
                &*format!("this campaign is for 1 to {most} heroes"),
            ),
            (
                "fight",
                !file.fight.iter().all(is_fight),
                "the scene has no such fight; take this line out to go back to the scene",
            ),
            (
                "fight",
                file.fight.iter().filter_map(|fight| fight.save.as_ref()).any(is_astray),
                "a save is a bare file name",
            ),
        ])?;
        Ok(Self {
            scene: file.scene,
            seed: file.seed,
            marks: file.marks,
            switches: read_switches(place.get("options"), campaign.camping)?,
            has_glimpse: file.glimpse,
            fight: file.fight,
            members: place.field("members").items().map(|member| member.excerpt()).collect(),
            journal: file.journal,
        })
    }

    pub fn to_text(&self, campaign: &Campaign) -> String {
        let scene = campaign.scenes.get(self.scene);
        let title = format!("{}: {}", campaign.name, scene.map_or(self.scene, |scene| scene.title));

        let list = |items: Vec<String>| {
            items.iter().map(|it| format!("        {},\n", it.trim().replace('\n', "\n        "))).collect::<String>()
        };
        let fields = [
            ("version", VERSION.to_string()),
            ("campaign", quoted(&campaign.id)),
            ("title", quoted(&title)),
            ("scene", quoted(self.scene.as_str())),
            ("finished", scene.is_some_and(|scene| scene.ways.is_empty()).to_string()),
            ("seed", self.seed.to_string()),
            ("marks", to_ron(&self.marks)),
            ("options", format!("({})", switches_text(&self.switches))),
            ("glimpse", self.has_glimpse.to_string()),
            ("fight", to_ron(&self.fight)),
            (
                "members",
                format!("[\n{}    ]", list(self.members.iter().map(|member| member.text.to_string()).collect())),
            ),
            ("journal", format!("[\n{}    ]", list(self.journal.iter().map(|line| quoted(line)).collect()))),
        ];
        format!("Party(\n{})\n", fields.map(|(field, value)| format!("    {field}: {value},\n")).concat())
    }
}
