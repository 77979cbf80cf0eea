//! Where an encounter's other files come from. It remembers them, so a saved game can hold them all.

use std::{path::PathBuf, sync::Arc};

use crate::{
    files::{LARGEST_FILE, Place, Problem, Source, own, read_at_most, shipped},
    map::{Map, SCENERY_FILE, Scenery},
};

/// Marks the key of a file from the user's content folder.
pub(super) const OWN: &str = "~own-";

#[derive(Clone)]
enum Shelf {
    /// A folder among those that ship, with the shipped maps behind it.
    Shipped(String),
    /// The folder of a user's encounter, with the shipped files behind it.
    Folder(PathBuf),
    Saved(Vec<(String, Source)>),
}

#[derive(Clone)]
pub(crate) struct Library {
    shelf: Shelf,
    /// Files that are on no shelf: a party's members, and its campaign's content.
    loose: Vec<(String, Source)>,
    /// Each file opened, under the name it was asked for by.
    pub(super) used: Vec<(String, Source)>,
    /// The map's picture, where it is not to be read from a folder.
    picture: Option<Arc<[u8]>>,
    skips_own_content: bool,
}

impl Library {
    fn of(shelf: Shelf) -> Self {
        Self { shelf, loose: Vec::new(), used: Vec::new(), picture: None, skips_own_content: false }
    }

    pub fn shipped() -> Self {
        Self::shipped_in("maps")
    }

    pub fn shipped_in(folder: &str) -> Self {
        Self::of(Shelf::Shipped(folder.into()))
    }

    pub fn beside(file: &std::path::Path) -> Self {
        Self::of(Shelf::Folder(file.parent().map(Into::into).unwrap_or_default()))
    }

    pub fn saved(files: Vec<(String, Source)>) -> Self {
        Self::of(Shelf::Saved(files))
    }

    /// With a file that an encounter can name, as if it lay beside it.
    pub fn with_file(mut self, name: &str, source: Source) -> Self {
        self.loose.push((format!("./{name}"), source));
        self
    }

    pub fn with_members(self, members: &[Source]) -> Self {
        let add = |library: Self, (index, member): (usize, &Source)| {
            library.with_file(&super::member_file(index), member.clone())
        };
        members.iter().enumerate().fold(self, add)
    }

    /// With one more file of a ruleset's content, which is read after those that ship.
    pub fn with_content(mut self, rules: &str, content: Source) -> Self {
        self.loose.push((format!("assets/rules/{rules}/~added-{}.ron", self.loose.len()), content));
        self
    }

    pub fn without_own_content(self) -> Self {
        Self { skips_own_content: true, ..self }
    }

    /// The files that an encounter names, as they came out of an archive, with the shipped assets behind them.
    pub fn packed(files: Vec<(String, Source)>) -> Self {
        let named = files.into_iter().map(|(name, source)| (format!("./{}", name.trim().replace('\\', "/")), source));
        let assets = shipped::under("assets/").filter(|path| path.ends_with(".ron"));
        Self::saved(named.chain(assets.filter_map(|path| Some((path.into(), shipped::source(path).ok()?)))).collect())
    }

    /// One of the program's own files, as it was when the fight began.
    pub fn asset(&mut self, path: &str) -> Result<Source, Problem> {
        self.open(path, |_| shipped::source(path))
    }

    /// A ruleset's content: what ships, then the user's own, then a campaign's.
    pub fn assets_under(&mut self, folder: &str) -> Result<Vec<Source>, Problem> {
        let under = |files: &[(String, Source)]| -> Vec<String> {
            files.iter().map(|(path, _)| path.clone()).filter(|path| path.starts_with(folder)).collect()
        };
        let (first, own) = match &self.shelf {
            Shelf::Saved(files) => (under(files), Vec::new()),
            _ if self.skips_own_content => (shipped::under(folder).map(Into::into).collect(), Vec::new()),
            _ => {
                let rules = folder.trim_start_matches("assets/rules/").trim_end_matches('/');
                (shipped::under(folder).map(Into::into).collect(), own::content(rules))
            }
        };
        let mut sources: Vec<_> = first.iter().map(|path| self.asset(path)).collect();
        for (nth, path) in own.iter().enumerate() {
            sources.push(self.open(&format!("{folder}{OWN}{nth}.ron"), |_| Source::read(path)));
        }
        sources.extend(under(&self.loose).iter().map(|path| self.asset(path)));
        sources.into_iter().collect()
    }

    /// A file that an encounter names: beside it, or else among the shipped maps.
    pub fn named(&mut self, name: &str) -> Result<Source, Problem> {
        let name = name.trim().replace('\\', "/");
        self.open(&format!("./{name}"), |shelf| {
            let ships_in = |folder: &str| shipped::source(&format!("{folder}/{}", name.to_lowercase()));
            let shipped = ships_in("maps");
            let folder = match shelf {
                Shelf::Folder(folder) => folder,
                Shelf::Shipped(folder) => return ships_in(folder).or(shipped),
                Shelf::Saved(_) => return shipped,
            };
            match find(folder.join(&name)) {
                Ok(path) => Source::read(&path),
                Err(path) => shipped.or_else(|_| Source::read(&path)),
            }
        })
    }

    pub fn with_picture(self, picture: Option<Arc<[u8]>>) -> Self {
        Self { picture, ..self }
    }

    /// A map that is written in place or named, with its picture.
    pub fn map(&mut self, place: Place) -> Result<Map, Problem> {
        let scenery = Scenery::read(&self.asset(SCENERY_FILE)?)?;
        let name = place.text().starts_with('"').then(|| place.parse::<String>()).transpose()?;
        let mut map = match &name {
            Some(name) => Map::read(place.blame(self.named(name))?.root(), &scenery)?,
            None => Map::read(place, &scenery)?,
        };
        if let Some(picture) = &mut map.picture {
            picture.bytes = match (&self.picture, &self.shelf) {
                (Some(bytes), _) => Ok(Arc::clone(bytes)),
                (None, Shelf::Folder(folder)) => {
                    let beside = folder.join(name.as_deref().unwrap_or("map").trim().replace('\\', "/"));
                    let (Ok(path) | Err(path)) =
                        find(beside.with_file_name("").join(picture.file.trim().replace('\\', "/")));
                    read_at_most(&path, LARGEST_FILE).map(Into::into)
                }
                (None, _) => Err(Problem::new(&picture.file, "this picture is missing")),
            };
        }
        Ok(map)
    }

    fn open(&mut self, key: &str, read: impl FnOnce(&Shelf) -> Result<Source, Problem>) -> Result<Source, Problem> {
        let source = match &self.shelf {
            _ if let Some((_, source)) = self.loose.iter().find(|(name, _)| name == key) => source.clone(),
            Shelf::Saved(files) => {
                let file = files.iter().find(|(name, _)| name == key);
                file.map(|(_, source)| source.clone())
                    .ok_or_else(|| Problem::new(key, "is missing from the saved game"))?
            }
            shelf => read(shelf)?,
        };
        if self.used.iter().all(|(name, _)| name != key) {
            self.used.push((key.into(), source.clone()));
        }
        Ok(source)
    }
}

/// The file at a path, which may have been typed on a system that ignores letter case.
pub(crate) fn find(path: PathBuf) -> Result<PathBuf, PathBuf> {
    if path.exists() {
        return Ok(path);
    }
    let is_twin =
        |other: &PathBuf| other.file_name().zip(path.file_name()).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
    let twin = || {
        std::path::absolute(&path)
            .ok()?
            .parent()?
            .read_dir()
            .ok()?
            .flatten()
            .map(|entry| entry.path())
            .filter(is_twin)
            .min()
    };
    twin().ok_or(path)
}
