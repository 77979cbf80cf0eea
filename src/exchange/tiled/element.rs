//! Any of Tiled's files as a tree, in the shape of its XML.

use std::{
    fmt::Display,
    ops::RangeInclusive,
    path::{Path, PathBuf},
    rc::Rc,
};

use super::{Pixels, json, notes::excerpt};
use crate::files::{LARGEST_FILE, Problem, Source, read_at_most};

const DEEPEST: usize = 64;
/// A tree takes many times the room of its text.
const MOST_ELEMENTS: usize = 3_000_000;
/// Of any number: sums and products of these stay finite.
const FARTHEST: f64 = 1e9;

pub struct Element {
    pub file: Rc<Path>,
    pub tag: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
}

impl Element {
    pub fn new(file: &Rc<Path>, tag: &str) -> Self {
        Self { file: file.clone(), tag: tag.into(), attributes: Vec::new(), children: Vec::new(), text: String::new() }
    }

    /// `kind` is "map", "tileset" or "template". The contents tell XML from JSON.
    pub fn read(path: &Path, kind: &str) -> Result<Self, Problem> {
        let source = Source::from_bytes(String::new(), &read_at_most(path, LARGEST_FILE)?);
        let (text, file) = (source.text.trim_start(), Rc::from(path));
        let root = match text.chars().next() {
            Some('<') => Self::parse(text, &file),
            Some('{') => json::parse(text, &file),
            _ => Err(format!("this is not a Tiled {kind}: it is neither XML nor a JSON object")),
        };
        let root = root.map_err(|cause| Problem::new(path.display(), cause))?;
        match root.tag.as_str() {
            tag if tag == kind => Ok(root),
            tag @ ("map" | "tileset" | "template") => {
                Err(root.problem(format!("this is a Tiled {tag}, where a {kind} is needed")))
            }
            _ => Err(root.problem(format!("this is not a Tiled {kind}"))),
        }
    }

    fn parse(text: &str, file: &Rc<Path>) -> Result<Self, String> {
        if text.contains("<!ENTITY") {
            return Err("this XML declares entities, which Tiled's files never do".into());
        }
        if text.matches('<').count() > MOST_ELEMENTS || text.matches("=\"").count() > 2 * MOST_ELEMENTS {
            return Err(format!("this XML is over the limit of {MOST_ELEMENTS} tags"));
        }
        // Early maps have a DOCTYPE.
        let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
        let tree = roxmltree::Document::parse_with_options(text, options)
            .map_err(|error| format!("this XML is damaged or cut short: {error}"))?;
        Self::of_node(tree.root_element(), file, 0)
    }

    fn of_node(node: roxmltree::Node, file: &Rc<Path>, depth: usize) -> Result<Self, String> {
        if depth > DEEPEST {
            return Err(format!("this XML is nested more than {DEEPEST} deep"));
        }
        let children = node.children().filter(|child| child.is_element());
        Ok(Self {
            attributes: node.attributes().map(|pair| (pair.name().into(), pair.value().into())).collect(),
            children: children.map(|child| Self::of_node(child, file, depth + 1)).collect::<Result<_, _>>()?,
            text: node.children().filter(|child| child.is_text()).filter_map(|child| child.text()).collect(),
            ..Self::new(file, node.tag_name().name())
        })
    }

    pub fn problem(&self, cause: impl Display) -> Problem {
        Problem::new(self.file.display(), cause)
    }

    /// An empty attribute is as good as none.
    pub fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.attributes.iter().find(|(key, _)| key == name)?;
        Some(value.as_str()).filter(|value| !value.is_empty())
    }

    pub fn all<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    pub fn child(&self, tag: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.tag == tag)
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        self.get(name).map(is_true)
    }

    pub fn number(&self, name: &str) -> Result<Option<f64>, Problem> {
        let read = |text| number(text).ok_or_else(|| self.misread(name, "a number within a billion of 0"));
        self.get(name).map(read).transpose()
    }

    /// Each is 0 if it is missing.
    pub fn pair(&self, across: &str, down: &str) -> Result<Pixels, Problem> {
        Ok([self.number(across)?.unwrap_or(0.0), self.number(down)?.unwrap_or(0.0)])
    }

    /// 0 if it is missing and may be.
    pub fn whole(&self, name: &str, range: RangeInclusive<i32>) -> Result<i32, Problem> {
        let value = self.get(name).map_or(Some(0.0), number).filter(|value| value.fract() == 0.0);
        let wanted = || self.misread(name, &format!("a whole number from {} to {}", range.start(), range.end()));
        value.map(|value| value as i32).filter(|value| range.contains(value)).ok_or_else(wanted)
    }

    pub fn misread(&self, name: &str, wanted: &str) -> Problem {
        let found = self.get(name).map_or("missing".into(), excerpt);
        self.problem(format!("the {}'s {name} is {found}, and must be {wanted}", self.tag))
    }

    /// Each custom property's name and value.
    pub fn properties(&self) -> impl Iterator<Item = (&str, &str)> {
        let all = self.all("properties").flat_map(|list| list.all("property"));
        all.filter_map(|property| Some((property.get("name")?, property.get("value").unwrap_or(&property.text))))
    }

    pub fn property(&self, name: &str) -> Option<&str> {
        self.properties().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// Where a path that this file holds leads. Only a plain file will do: a pipe would never end.
    pub fn find(&self, written: &str, what: &str) -> Result<PathBuf, Problem> {
        let path = self.file.parent().unwrap_or(Path::new("")).join(written.replace('\\', "/"));
        match path.is_file() {
            true => Ok(path),
            false => Err(self.problem(format!("its {what} {written:?} is missing"))),
        }
    }
}

pub fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|value: &f64| value.abs() <= FARTHEST)
}

pub fn is_true(text: &str) -> bool {
    ["1", "true", "yes"].iter().any(|word| text.trim().eq_ignore_ascii_case(word))
}

/// Red, green, blue and alpha, from `#RRGGBB` or `#AARRGGBB`.
pub fn colour(text: &str) -> Option<[u8; 4]> {
    let digits = text.trim().trim_start_matches('#');
    let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    match digits.len() {
        6 => Some([red, green, blue, 255]),
        8 => Some([red, green, blue, alpha]),
        _ => None,
    }
}
