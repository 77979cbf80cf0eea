//! Tiled's JSON, put into the shape of its XML so that one reader serves both.

use std::{path::Path, rc::Rc};

use serde_json::{Value, json};

use super::element::Element;

/// A tree takes many times the room of its text.
const MOST_VALUES: usize = 10_000_000;
const MOST_OBJECTS: usize = 500_000;

pub fn parse(text: &str, file: &Rc<Path>) -> Result<Element, String> {
    let count = |mark| text.matches(mark).count();
    if count(',') + count('[') > MOST_VALUES || count('{') > MOST_OBJECTS {
        return Err(format!("this JSON is over the limit of {MOST_VALUES} values or {MOST_OBJECTS} objects"));
    }
    let root: Value =
        serde_json::from_str(text).map_err(|error| format!("this JSON is damaged or cut short: {error}"))?;
    // Early files do not say what they are.
    let telling = [("orientation", "map"), ("tilewidth", "tileset"), ("object", "template")];
    let tag = telling.into_iter().find(|(field, _)| root.get(field).is_some()).map_or("", |(_, tag)| tag);
    Ok(element(file, tag, &root))
}

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}

fn element(file: &Rc<Path>, tag: &str, value: &Value) -> Element {
    let mut made = Element::new(file, tag);
    for (key, field) in value.as_object().into_iter().flatten() {
        let each = |tag: &'static str, items: &[Value]| items.iter().map(|item| element(file, tag, item)).collect();
        let children: Vec<Element> = match (key.as_str(), field) {
            ("layers", Value::Array(layers)) => layers.iter().map(|it| element(file, layer_tag(it), it)).collect(),
            ("tilesets", Value::Array(items)) => each("tileset", items),
            ("objects", Value::Array(items)) => each("object", items),
            ("tiles", Value::Array(items)) => each("tile", items),
            ("tiles", Value::Object(by_id)) => {
                let tile = |(id, tile): (&String, &Value)| {
                    let mut tile = element(file, "tile", tile);
                    tile.attributes.push(("id".into(), id.clone()));
                    tile
                };
                by_id.iter().map(tile).collect()
            }
            ("animation", Value::Array(items)) => {
                vec![Element { children: each("frame", items), ..Element::new(file, key) }]
            }
            ("properties", Value::Array(items)) => {
                vec![Element { children: each("property", items), ..Element::new(file, key) }]
            }
            ("properties", Value::Object(by_name)) => {
                let items: Vec<_> = by_name.iter().map(|(name, value)| json!({"name": name, "value": value})).collect();
                vec![Element { children: each("property", &items), ..Element::new(file, key) }]
            }
            ("polygon" | "polyline", Value::Array(points)) => {
                let points: Vec<_> = points.iter().map(|point| format!("{},{}", point["x"], point["y"])).collect();
                vec![element(file, key, &json!({ "points": points.join(" ") }))]
            }
            ("ellipse" | "point", Value::Bool(true)) => vec![Element::new(file, key)],
            ("image", Value::String(source)) => {
                vec![element(file, key, &json!({ "source": source, "trans": value["transparentcolor"] }))]
            }
            ("text", Value::Object(_)) => {
                vec![Element { text: field["text"].as_str().unwrap_or_default().into(), ..Element::new(file, key) }]
            }
            ("data" | "chunks", _) if tag == "layer" => vec![data(file, value)],
            ("data", _) => {
                made.text = cells(field);
                continue;
            }
            (_, Value::Object(_)) => vec![element(file, key, field)],
            (_, Value::Null | Value::Array(_)) => continue,
            _ => {
                made.attributes.push((key.clone(), plain(field)));
                continue;
            }
        };
        made.children.extend(children);
    }
    made
}

fn layer_tag(layer: &Value) -> &str {
    layer["type"].as_str().filter(|&kind| kind != "tilelayer").unwrap_or("layer")
}

fn data(file: &Rc<Path>, layer: &Value) -> Element {
    let encoding = layer["encoding"].as_str().unwrap_or("csv");
    let chunks = layer["chunks"].as_array().into_iter().flatten();
    Element {
        children: chunks.map(|chunk| element(file, "chunk", chunk)).collect(),
        text: cells(&layer["data"]),
        ..element(file, "data", &json!({ "encoding": encoding, "compression": layer["compression"] }))
    }
}

/// An array is CSV but for its brackets.
fn cells(data: &Value) -> String {
    if data.is_null() { String::new() } else { plain(data).trim_matches(['[', ']']).into() }
}
