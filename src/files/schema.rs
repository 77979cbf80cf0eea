//! Writes down the shape of every type that is read from a file, so that a test notices when one changes.
//!
//! A type is only ever asked to read itself. Each attempt follows one path into it, and fails with what lies there.

use std::{any::type_name, cell::RefCell, collections::BTreeMap, fmt};

use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, IntoDeserializer, Visitor};

thread_local! {
    /// A line for each type, by its Rust name, while a test is listening.
    static LINES: RefCell<Option<BTreeMap<String, String>>> = const { RefCell::new(None) };
}

/// The shapes of all that `read` reads, in order.
pub fn of(read: impl FnOnce()) -> Vec<String> {
    LINES.set(Some(BTreeMap::new()));
    read();
    let mut lines: Vec<_> = LINES.take().unwrap().into_values().collect();
    lines.sort();
    lines.dedup();
    lines
}

/// `stored_as` is for a type that goes by a name of its own in the file.
pub fn note<T: DeserializeOwned>(stored_as: Option<&str>) {
    if LINES.with_borrow(Option::is_some) {
        let shape = describe(&|path| T::deserialize(Probe(Some(path))).err().unwrap(), &[]);
        let line = stored_as.map(|name| format!("{}state {name:?}: {shape}", ruleset_of(type_name::<T>())));
        line.into_iter().for_each(|line| put(&line, line.clone()));
    }
}

fn put(key: &str, line: String) {
    LINES.with_borrow_mut(|lines| lines.as_mut().unwrap().insert(key.into(), line));
}

fn ruleset_of(rust_name: &str) -> String {
    rust_name.split("::").skip_while(|&part| part != "rules").nth(1).map_or(String::new(), |it| format!("{it} "))
}

fn describe(probe: &dyn Fn(&[usize]) -> Shape, path: &[usize]) -> String {
    let inner = |nth| describe(probe, &[path, &[nth]].concat());
    let each = |names: &[&str], between: &str| -> String {
        let member = |(nth, name): (usize, &&str)| match inner(nth) {
            shape if shape.is_empty() => name.to_string(),
            shape => format!("{name}: {shape}"),
        };
        names.iter().enumerate().map(member).collect::<Vec<_>>().join(between)
    };
    match probe(path) {
        Shape::Plain(word) => word,
        Shape::Holder([open, close], count) => {
            format!("{open}{}{close}", (0..count).map(inner).collect::<Vec<_>>().join(", "))
        }
        Shape::Named { name: "", members, .. } => format!("({})", each(members, ", ")),
        Shape::Named { rust_name, name, members, between } => {
            if LINES.with_borrow(|lines| !lines.as_ref().unwrap().contains_key(rust_name)) {
                put(rust_name, String::new());
                put(rust_name, format!("{}{name} = {}", ruleset_of(rust_name), each(members, between)));
            }
            name.into()
        }
    }
}

#[derive(Debug)]
enum Shape {
    Plain(String),
    Holder([&'static str; 2], usize),
    Named { rust_name: &'static str, name: &'static str, members: &'static [&'static str], between: &'static str },
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{self:?}")
    }
}

impl std::error::Error for Shape {}

impl de::Error for Shape {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        panic!("the simplest value was refused: {cause}")
    }
}

/// With no path, it makes the simplest value, to get past a member that comes before the one wanted.
#[derive(Clone, Copy)]
struct Probe<'a>(Option<&'a [usize]>);

/// The one at `wanted`, counted down, is probed with `within`.
struct Members<'a> {
    left: usize,
    wanted: Option<usize>,
    within: Probe<'a>,
}

impl<'a> Probe<'a> {
    fn enter(self, shape: Shape, count: usize) -> Result<Members<'a>, Shape> {
        match self.0 {
            Some([]) => Err(shape),
            Some([nth, rest @ ..]) => Ok(Members { left: nth + 1, wanted: Some(*nth), within: Probe(Some(rest)) }),
            None => Ok(Members { left: count, wanted: None, within: self }),
        }
    }

    fn plain(self, word: &str) -> Result<(), Shape> {
        self.enter(Shape::Plain(word.into()), 0).map(drop)
    }
}

macro_rules! plain {
    ($($method:ident $word:literal $visit:ident($($value:expr)?),)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Shape> {
            self.plain($word).and_then(|()| visitor.$visit($($value)?))
        }
    )*};
}

type Names = &'static [&'static str];

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = Shape;

    plain! {
        deserialize_any "any" visit_unit(), deserialize_ignored_any "any" visit_unit(), deserialize_unit "()" visit_unit(),
        deserialize_bool "bool" visit_bool(true), deserialize_char "char" visit_char('1'),
        deserialize_i8 "i8" visit_i64(1), deserialize_i16 "i16" visit_i64(1), deserialize_i32 "i32" visit_i64(1),
        deserialize_i64 "i64" visit_i64(1), deserialize_u8 "u8" visit_u64(1), deserialize_u16 "u16" visit_u64(1),
        deserialize_u32 "u32" visit_u64(1), deserialize_u64 "u64" visit_u64(1),
        deserialize_f32 "f32" visit_f64(1.0), deserialize_f64 "f64" visit_f64(1.0),
        deserialize_str "text" visit_str("1"), deserialize_string "text" visit_str("1"),
        deserialize_identifier "text" visit_str("1"),
        deserialize_bytes "bytes" visit_bytes(b""), deserialize_byte_buf "bytes" visit_bytes(b""),
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Shape> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Shape> {
        let inside = self.enter(Shape::Holder(["", "?"], 1), 0)?;
        if inside.wanted.is_some() { visitor.visit_some(inside.within) } else { visitor.visit_none() }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Shape> {
        visitor.visit_newtype_struct(self.enter(Shape::Holder(["(", ")"], 1), 1)?.within)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Shape> {
        visitor.visit_seq(self.enter(Shape::Holder(["[", "]"], 1), 0)?)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Shape> {
        visitor.visit_map(self.enter(Shape::Holder(["{", "}"], 2), 0)?)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value, Shape> {
        visitor.visit_seq(self.enter(Shape::Holder(["(", ")"], count), count)?)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, count: usize, visitor: V) -> Result<V::Value, Shape> {
        self.deserialize_tuple(count, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        members: Names,
        visitor: V,
    ) -> Result<V::Value, Shape> {
        let shape = Shape::Named { rust_name: type_name::<V::Value>(), name, members, between: ", " };
        visitor.visit_seq(self.enter(shape, members.len())?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        members: Names,
        visitor: V,
    ) -> Result<V::Value, Shape> {
        let shape = Shape::Named { rust_name: type_name::<V::Value>(), name, members, between: " | " };
        visitor.visit_enum(self.enter(shape, 1)?)
    }
}

impl<'de> de::SeqAccess<'de> for Members<'_> {
    type Error = Shape;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Shape> {
        let Some(left) = self.left.checked_sub(1) else { return Ok(None) };
        self.left = left;
        seed.deserialize(if left == 0 { self.within } else { Probe(None) }).map(Some)
    }
}

impl<'de> de::MapAccess<'de> for Members<'_> {
    type Error = Shape;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Shape> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Shape> {
        seed.deserialize(self.within)
    }
}

impl<'de, 'a> de::EnumAccess<'de> for Members<'a> {
    type Error = Shape;
    type Variant = Probe<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Probe<'a>), Shape> {
        Ok((seed.deserialize((self.wanted.unwrap_or(0) as u64).into_deserializer())?, self.within))
    }
}

impl<'de> de::VariantAccess<'de> for Probe<'_> {
    type Error = Shape;

    fn unit_variant(self) -> Result<(), Shape> {
        self.plain("")
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Shape> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value, Shape> {
        self.deserialize_tuple(count, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, members: Names, visitor: V) -> Result<V::Value, Shape> {
        self.deserialize_struct("", members, visitor)
    }
}

#[test]
fn a_shape_is_told_through_lists_options_and_itself() {
    #[derive(serde::Deserialize)]
    #[expect(dead_code)]
    enum Tree {
        Leaf,
        Fork { name: String, limbs: Vec<(u8, Option<Tree>)> },
    }
    assert_eq!(
        of(|| note::<BTreeMap<bool, Tree>>(Some("wood"))),
        ["Tree = Leaf | Fork: (name: text, limbs: [(u8, Tree?)])", "state \"wood\": {bool, Tree}"]
    );
}
