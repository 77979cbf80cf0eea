//! One zip that holds a map or an encounter, with all that it needs of the user's.

mod entries;
#[cfg(test)]
mod tests;

use std::{path::Path, sync::Arc};

use super::{
    Attachments, Exporting, Imported,
    picture::{bare_name, stem, stored},
};
use crate::{
    art,
    battle::{GoalEntry, Library, Scenario, find},
    draft::Draft,
    files::{LARGEST_FILE, Name, Problem, Source, own, read_at_most, write_atomically},
    rules::RULESETS,
};
use entries::{Entries, MOST_TEXT, is_ron};

const ENCOUNTER: &str = "encounter.ron";
const MAP: &str = "map.ron";
const STANDEES: &str = "standees/";
const CONTENT: &str = "content/";

pub fn export(draft: &Draft, path: &Path, how: &Exporting) -> Result<Vec<String>, Problem> {
    let mut packed = draft.clone();
    let mut files = gather_characters(&mut packed, |name| {
        let folder = draft.folder().ok_or_else(|| Problem::new(name, "save the encounter beside this file first"))?;
        let (Ok(path) | Err(path)) = find(folder.join(name));
        read_at_most(&path, MOST_TEXT)
    })?;
    if let Some(picture) = &mut packed.map.picture {
        let bytes = picture.bytes.clone()?;
        art::dimensions(&bytes).map_err(|cause| Problem::new(&picture.file, cause))?;
        picture.file = format!("picture.{}", art::ending_of(&bytes).unwrap_or("png"));
        files.push((picture.file.clone(), bytes.to_vec()));
    }
    let remarks = if draft.is_encounter() { gather_own(draft, how, &mut files) } else { Vec::new() };
    files.insert(0, (if packed.is_encounter() { ENCOUNTER } else { MAP }.into(), packed.to_text().into()));
    write_atomically(path, entries::pack(&files).map_err(|cause| Problem::new(path.display(), cause))?)?;
    Ok(remarks)
}

/// Adds what it draws on from the content folder, and says what stands in the way of playing it.
fn gather_own(draft: &Draft, how: &Exporting, files: &mut Entries) -> Vec<String> {
    let mut remarks = Vec::new();
    for (body, picture) in own::pictures(draft.standees().into_iter().map(|standee| standee.look.body)) {
        match picture {
            Ok(bytes) => files.push((format!("{STANDEES}{}", bare_name(body.as_str())), bytes)),
            Err(problem) => remarks.push(format!("{problem}.")),
        }
    }
    let (library, rules) = (draft.library().without_own_content(), draft.setup.rules().name());
    match draft.scenario() {
        Err(problem) => remarks.push(format!("It cannot be played as it is: {}.", problem.cause)),
        Ok(scenario) if scenario.own_content().next().is_none() => {}
        // A game master's other foes are nobody else's business.
        Ok(_) if draft.scenario_from(library).is_ok() => remarks
            .push("It plays without your content folder, which is left out with any changes that it makes.".into()),
        Ok(_) if how.is_for_players => {
            remarks.push(format!("It needs the {rules} files of your content folder, which a player copy leaves out."))
        }
        Ok(scenario) => {
            let entry = |it: &Source| (format!("{CONTENT}{rules}/{}", bare_name(&it.name)), it.text.as_bytes().into());
            files.extend(scenario.own_content().map(entry));
            remarks.push(format!("It needs the {rules} files of your content folder, so they are all in the archive."));
        }
    }
    remarks
}

pub fn import(path: &Path) -> Result<Imported, Problem> {
    let (mut imported, content) = unpack(path)?;
    let note = |file: Source| format!("To play it from here, copy {} into your own content folder.", file.name);
    imported.left_out.extend(content.into_iter().map(note));
    Ok(imported)
}

/// With the files that came from a content folder.
fn unpack(path: &Path) -> Result<(Imported, Vec<Source>), Problem> {
    let blame = |cause: String| Problem::new(path.display(), cause);
    let mut files = entries::unpack(&read_at_most(path, LARGEST_FILE)?).map_err(blame)?;
    let source = |(name, bytes): &(String, Vec<u8>)| Source::from_bytes(format!("{}/{name}", path.display()), bytes);
    let is_content = |(name, _): &mut (String, _)| name.starts_with(CONTENT) && is_ron(name);
    let content = files.extract_if(.., is_content).map(|file| source(&file)).collect();
    let standees =
        files.extract_if(.., |(name, bytes)| name.starts_with(STANDEES) && own::is_standee(bare_name(name), bytes));
    let standees: Vec<(Name, Arc<[u8]>)> =
        standees.map(|(name, bytes)| (Name::new(bare_name(&name)), bytes.into())).collect();
    standees.iter().for_each(|(body, picture)| art::lend_standee(*body, Arc::clone(picture)));
    let main = files.remove(main_file(&files, source).map_err(blame)?);
    // People who make their own archive often zip the folder, and leave the map in a file of its own.
    let folder = &main.0[..main.0.rfind('/').map_or(0, |slash| slash + 1)];
    let mut unused = vec![true; files.len()];
    let mut look_up = |name: &str| {
        let name = name.trim().replace('\\', "/");
        let whole = format!("{folder}{name}");
        let index = (files.iter().position(|(other, _)| *other == whole))
            .or_else(|| files.iter().position(|(other, _)| other.eq_ignore_ascii_case(&whole)))
            .or_else(|| files.iter().position(|(other, _)| bare_name(other).eq_ignore_ascii_case(bare_name(&name))));
        let index = index.ok_or_else(|| blame(format!("{name:?} is not in this archive")))?;
        unused[index] = false;
        Ok::<_, Problem>(&files[index])
    };
    let text = source(&main);
    let map_file = text.root().get("map").and_then(|place| place.parse::<String>().ok());
    let own_map = map_file.and_then(|name| Some((name.clone(), source(look_up(&name).ok()?))));
    let library = own_map.map_or_else(Library::shipped, |map| Library::packed(vec![map]));
    let (mut draft, mut left_out) = (Draft::read(&text, library, None)?, Vec::new());
    if text.root().get("rows").is_some() {
        draft = Draft::of_map(draft.map, &stem(path));
    }
    if let Some(picture) = &mut draft.map.picture {
        picture.bytes = match look_up(&picture.file) {
            Ok((name, bytes)) => {
                Ok(stored(bytes.clone(), &mut left_out).map_err(|cause| blame(format!("{name}: {cause}")))?)
            }
            Err(problem) => {
                left_out.push(format!("The picture is missing: {}.", problem.cause));
                Err(problem)
            }
        };
        picture.file = bare_name(&picture.file).into();
    }
    let characters = gather_characters(&mut draft, |name| look_up(name).map(|(_, bytes)| bytes.clone()))?;
    let spare = files.iter().zip(unused).filter(|(_, is_unused)| *is_unused);
    left_out.extend(spare.map(|((name, _), _)| format!("Left out {name:?}, which nothing names.")));
    Ok((Imported { draft, left_out, attachments: Attachments { characters, standees } }, content))
}

/// Ready to play, straight from the archive.
pub fn scenario(path: &Path) -> Result<Scenario, Problem> {
    let (Imported { draft, attachments, .. }, content) = unpack(path)?;
    if draft.setup.figures.is_empty() {
        return Err(Problem::new(path.display(), "this archive holds a map, with no figures to fight on it"));
    }
    let name = path.display().to_string();
    let characters = attachments.characters.into_iter().map(|(file, bytes)| {
        let source = Source::from_bytes(format!("{name}/{file}"), &bytes);
        (file, source)
    });
    let picture = draft.map.picture.as_ref().and_then(|picture| picture.bytes.clone().ok());
    let library = Library::packed(characters.collect()).with_picture(picture);
    let library =
        content.into_iter().fold(library, |library, file| library.with_content(draft.setup.rules().name(), file));
    Scenario::read(Source::new(name, &draft.encounter_text(None)), library, RULESETS)
}

/// The one encounter, or else the one map.
fn main_file(files: &Entries, source: impl Fn(&(String, Vec<u8>)) -> Source) -> Result<usize, String> {
    if let Some(index) = files.iter().position(|(name, _)| name == ENCOUNTER) {
        return Ok(index);
    }
    let texts = files.iter().enumerate().filter(|(_, (name, _))| is_ron(name));
    let texts: Vec<_> = texts.map(|(index, file)| (index, source(file))).collect();
    for (kind, field) in [("encounter", "figures"), ("map", "rows")] {
        let is_one = |text: &Source| text.root().word().eq_ignore_ascii_case(kind) || text.root().get(field).is_some();
        match texts.iter().filter(|(_, text)| is_one(text)).collect::<Vec<_>>()[..] {
            [] => {}
            [(index, _)] => return Ok(*index),
            _ => return Err(format!("this archive holds more than one {kind}: unpack it, and open the one you want")),
        }
    }
    Err("this archive holds no Embattle map or encounter".into())
}

/// Reads each character file that a figure names, and gives it a name with no folder that no other has.
fn gather_characters(
    draft: &mut Draft,
    mut read: impl FnMut(&str) -> Result<Vec<u8>, Problem>,
) -> Result<Entries, Problem> {
    let (mut files, mut renamed) = (Entries::new(), Vec::<(&str, Name)>::new());
    for figure in draft.setup.figures.iter_mut().filter(|figure| is_ron(figure.is.as_str())) {
        let old = figure.is;
        figure.is = match renamed.iter().find(|(name, _)| *name == old.as_str()) {
            Some(&(_, new)) => new,
            None => {
                let bare: String = bare_name(old.as_str()).chars().filter(|c| !c.is_control()).collect();
                let short: String = bare[..bare.len() - ".ron".len()].chars().take(50).collect();
                let is_free = |name: &String| {
                    let mut taken = files.iter().map(|(name, _)| name.as_str()).chain([ENCOUNTER]);
                    taken.all(|other| other.to_lowercase() != name.to_lowercase())
                };
                let mut names = std::iter::once(bare.clone()).chain((2..).map(|nth| format!("{short}-{nth}.ron")));
                let new = Name::new(&names.find(is_free).unwrap_or_default());
                files.push((new.as_str().into(), read(&old.as_str().replace('\\', "/"))?));
                renamed.push((old.as_str(), new));
                new
            }
        };
        // With no name of its own, a figure goes by its file's.
        let hunters = draft.setup.sides.iter_mut().filter(|side| side.goal == GoalEntry::Defeat(old));
        hunters.filter(|_| figure.name.is_none()).for_each(|side| side.goal = GoalEntry::Defeat(figure.is));
    }
    Ok(files)
}
