//! One value in a RON file: it can be parsed, or blamed with its line and column.

use std::fmt::Display;

use ron::{Error, error::SpannedError};
use serde::de::DeserializeOwned;

use super::{Problem, Source, outline::Node, suggestion};

/// How much text may be parsed again while putting words into their proper letter case.
const RECASING_BUDGET: usize = 64 << 20;

#[derive(Clone, Copy)]
pub(crate) struct Place<'a> {
    source: &'a Source,
    node: &'a Node,
}

impl<'a> Place<'a> {
    pub(super) fn new(source: &'a Source, node: &'a Node) -> Self {
        Self { source, node }
    }

    pub fn text(self) -> &'a str {
        self.source.text.get(self.node.span.clone()).unwrap_or_default()
    }

    /// The word that opens the value, such as `Encounter`.
    pub fn word(self) -> &'a str {
        self.text().split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default()
    }

    pub fn get(self, field: &str) -> Option<Self> {
        let is_field = |node: &&Node| {
            let key = node.key.clone().and_then(|key| self.source.text.get(key));
            // A quoted key is a symbol, and its case matters.
            key.is_some_and(|key| key == field || (!key.starts_with('\'') && key.eq_ignore_ascii_case(field)))
        };
        self.node.children.iter().find(is_field).map(|node| Self { node, ..self })
    }

    /// Each field's name and its value, as written.
    pub fn fields(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.node
            .children
            .iter()
            .filter_map(move |node| Some((self.source.text.get(node.key.clone()?)?, Self { node, ..self })))
    }

    /// The values directly inside it.
    pub fn items(self) -> impl Iterator<Item = Self> {
        self.node.children.iter().map(move |node| Self { node, ..self })
    }

    /// A field to blame; the whole value stands in for one that was left out.
    pub fn field(self, field: &str) -> Self {
        self.get(field).unwrap_or(self)
    }

    /// A list's item to blame; the whole value stands in for one that is not there.
    pub fn item(self, index: usize) -> Self {
        self.node.children.get(index).map_or(self, |node| Self { node, ..self })
    }

    pub fn problem(self, cause: impl Display) -> Problem {
        self.source.problem_at(self.node.span.start, cause.to_string())
    }

    /// Blames this place for an error.
    pub fn blame<T>(self, result: Result<T, impl Display>) -> Result<T, Problem> {
        result.map_err(|cause| self.problem(cause))
    }

    /// Checks each item of a list, and blames the first that fails.
    pub fn each<T>(self, field: &str, items: &[T], check: impl Fn(&T) -> Result<(), String>) -> Result<(), Problem> {
        items.iter().enumerate().try_for_each(|(index, item)| self.field(field).item(index).blame(check(item)))
    }

    /// Blames the first of these that is so: a field, whether it is at fault, and why.
    pub fn refuse_any<'f>(
        self,
        faults: impl IntoIterator<Item = (&'f str, bool, impl Display)>,
    ) -> Result<(), Problem> {
        faults
            .into_iter()
            .find(|fault| fault.1)
            .map_or(Ok(()), |(field, _, cause)| Err(self.field(field).problem(cause)))
    }

    /// The value as a file of its own, in which it keeps its line and column.
    pub fn excerpt(self) -> Source {
        let (line, column) = self.problem("").at.unwrap_or((1, 1));
        Source::new(&self.source.name, &format!("{}{}{}", "\n".repeat(line - 1), " ".repeat(column - 1), self.text()))
    }

    /// The opening word may be left out, and then a telling field decides.
    pub fn is_a(self, kind: &str, field: &str) -> bool {
        self.word().eq_ignore_ascii_case(kind) || (self.word().is_empty() && self.get(field).is_some())
    }

    pub(super) fn span(self) -> std::ops::Range<usize> {
        self.node.span.clone()
    }

    /// Parses a whole file of the given kind. The version is read first, so that a newer file is
    /// refused for being newer and not for its first unknown field.
    pub fn document<T: DeserializeOwned>(self, kind: &str, newest: u32) -> Result<T, Problem> {
        if self.text().is_empty() {
            return Err(self.problem(format!("the file is empty; expected {kind}(...)")));
        }
        if !self.word().is_empty() && !self.word().eq_ignore_ascii_case(kind) {
            let found: String = self.word().chars().take(30).collect();
            return Err(self.problem(format!("expected {kind}(...), found \"{found}\"")));
        }
        if let Some(place) = self.get("version") {
            match place.parse::<u32>()? {
                0 => return Err(place.problem("format versions start at 1")),
                version if version > newest => {
                    return Err(place.problem(format!(
                        "this is format version {version}, and this Embattle reads up to {newest}; \
                         install a newer Embattle to open it"
                    )));
                }
                _ => {}
            }
        }
        if self.node.key.is_some() {
            return self.parse();
        }
        // Up to the end of the file, so that anything after the value is noticed.
        self.parse_text(self.source.text.get(self.node.span.start..).unwrap_or_default())
    }

    pub fn parse<T: DeserializeOwned>(self) -> Result<T, Problem> {
        self.parse_text(self.text())
    }

    /// Parses a field, or gives the default if it was left out.
    pub fn parse_field<T: DeserializeOwned + Default>(self, field: &str) -> Result<T, Problem> {
        #[cfg(test)]
        super::schema::note::<T>(None);
        self.get(field).map_or_else(|| Ok(T::default()), Self::parse)
    }

    fn parse_text<T: DeserializeOwned>(self, text: &str) -> Result<T, Problem> {
        #[cfg(test)]
        super::schema::note::<T>(None);
        let options = super::dialect();
        let mut text = text.to_owned();
        let mut tries = RECASING_BUDGET / (text.len() + 1);
        loop {
            let error = match options.from_str(&text) {
                Ok(value) => return Ok(value),
                Err(error) => error,
            };
            let end = offset(&text, error.span.end.line, error.span.end.col);
            let wrong_word =
                wrong_word(&error.code).and_then(|(found, valid)| Some((text[..end].rfind(found)?, found, valid)));
            let Some((start, found, valid)) = wrong_word else {
                let start = offset(&text, error.span.start.line, error.span.start.col);
                let cut_short = text[end..].trim().is_empty() && !text.trim_end().ends_with(')');
                let cause = explain(&error, cut_short && self.node.key.is_none());
                return Err(self.source.problem_at(self.node.span.start + start, cause));
            };
            match valid.iter().find(|word| word.eq_ignore_ascii_case(found)) {
                Some(word) if tries > 0 => text.replace_range(start..start + found.len(), word),
                _ => {
                    let is_field = matches!(error.code, Error::NoSuchStructField { .. });
                    let what = if is_field { "field" } else { "word" };
                    let cause = format!("unknown {what} \"{found}\"{}", suggestion(found, valid));
                    return Err(self.source.problem_at(self.node.span.start + start, cause));
                }
            }
            tries -= 1;
        }
    }
}

/// The word that was found, and those that would have done.
fn wrong_word(error: &Error) -> Option<(&str, Vec<&'static str>)> {
    match error {
        Error::NoSuchStructField { expected, found, .. } | Error::NoSuchEnumVariant { expected, found, .. } => {
            Some((found, expected.to_vec()))
        }
        Error::ExpectedDifferentStructName { expected, found } => Some((found, vec![expected])),
        _ => None,
    }
}

fn explain(error: &SpannedError, cut_short: bool) -> String {
    match &error.code {
        Error::Message(message) => message.clone(),
        Error::Eof | Error::ExpectedStringEnd => {
            "the file ends too soon: it may have been cut short, or a quote or bracket is not closed".into()
        }
        _ if cut_short => "the file ends too soon, or has stray text at its end".into(),
        Error::MissingStructField { field, .. } => format!("the field \"{field}\" is missing"),
        Error::ExceededRecursionLimit => "brackets are nested too deeply here".into(),
        Error::IntegerOutOfBounds => "this number is out of range".into(),
        other => other.to_string(),
    }
}

fn offset(text: &str, line: usize, column: usize) -> usize {
    let start: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    let within = text[start..].char_indices().nth(column.saturating_sub(1));
    within.map_or(text.len(), |(index, _)| start + index)
}
