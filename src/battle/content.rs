//! A ruleset's content files, in the order in which each adds to those before it or replaces by name.

use std::{
    any::Any,
    sync::{Arc, Mutex, PoisonError},
};

use serde::de::DeserializeOwned;

use super::Library;
use crate::files::{Catalog, Named, Place, Problem, Source};

const VERSION: u32 = 1;
const MOST_REMEMBERED: usize = 128;

pub(crate) trait ContentFile: DeserializeOwned + Send + Sync + 'static {
    const RULES: &'static str;

    /// Whatever can be checked or worked out from this one file.
    fn settle(&mut self, _place: Place) -> Result<(), Problem> {
        Ok(())
    }
}

pub(crate) struct ContentFiles<'a, F> {
    /// Those that ship, the user's own and a campaign's.
    shared: Vec<Arc<(Source, F)>>,
    encounter: Option<(Place<'a>, F)>,
}

fn folder<F: ContentFile>() -> String {
    format!("assets/rules/{}/", F::RULES)
}

fn parse<F: ContentFile>(place: Place) -> Result<F, Problem> {
    let mut file: F = place.document("Content", VERSION)?;
    file.settle(place).map(|()| file)
}

/// A campaign, the editor and a builder read the same files for every fight.
fn remembered<F: ContentFile>(source: Source) -> Result<Arc<(Source, F)>, Problem> {
    static KNOWN: Mutex<Vec<Arc<dyn Any + Send + Sync>>> = Mutex::new(Vec::new());
    let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let is_same = |kept: &Arc<(Source, F)>| kept.0.name == source.name && kept.0.text == source.text;
    let kept = known().iter().filter_map(|kept| Arc::clone(kept).downcast().ok()).find(is_same);
    if let Some(kept) = kept {
        return Ok(kept);
    }
    let file = parse(source.root())?;
    let (parsed, mut known) = (Arc::new((source, file)), known());
    known.insert(0, parsed.clone());
    known.truncate(MOST_REMEMBERED);
    Ok(parsed)
}

impl<'a, F: ContentFile> ContentFiles<'a, F> {
    pub fn read(library: &mut Library, encounter: Option<Place<'a>>) -> Result<Self, Problem> {
        #[cfg(test)]
        crate::files::schema::note::<F>(None);
        Ok(Self {
            shared: library.assets_under(&folder::<F>())?.into_iter().map(remembered).collect::<Result<_, _>>()?,
            encounter: encounter.map(|place| parse(place).map(|file| (place, file))).transpose()?,
        })
    }

    /// All but the encounter's own.
    pub fn shared(&self) -> impl DoubleEndedIterator<Item = (Place<'_>, &F)> {
        self.shared.iter().map(|parsed| (parsed.0.root(), &parsed.1))
    }

    pub fn encounter(&self) -> Option<(Place<'a>, &F)> {
        self.encounter.as_ref().map(|(place, file)| (*place, file))
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &F> {
        self.shared().chain(self.encounter()).map(|(_, file)| file)
    }

    pub fn catalog<T: Named + Clone>(&self, list: fn(&F) -> &[T]) -> Catalog<T> {
        self.iter().flat_map(list).cloned().collect()
    }

    /// Tables are replaced whole.
    pub fn tables<T: Clone>(&self, of: fn(&F) -> &Option<T>) -> Result<T, Problem> {
        self.iter().rev().find_map(|file| of(file).clone()).ok_or_else(|| self.missing("the tables are"))
    }

    pub fn missing(&self, what_is: &str) -> Problem {
        Problem::new(folder::<F>(), format!("{what_is} missing"))
    }

    pub fn check(&self, check: impl Fn(Place, &F) -> Result<(), Problem>) -> Result<(), Problem> {
        self.shared().chain(self.encounter()).try_for_each(|(place, file)| check(place, file))
    }
}
