use base64::{Engine, prelude::BASE64_STANDARD};
use png::{BitDepth, ColorType};

use super::*;

/// Both are 16 by 8 pixels: `RED` on the left and `BLUE` on the right.
const JPEG: &str = "/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAAMCAgMCAgMDAwMEAwMEBQgFBQQEBQoHBwYIDAoMDAsKCwsNDhIQDQ4RDgsLEBYQERMU\
    FRUVDA8XGBYUGBIUFRT/2wBDAQMEBAUEBQkFBQkUDQsNFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBT/\
    wAARCAAIABADAREAAhEBAxEB/8QAFAABAAAAAAAAAAAAAAAAAAAAB//EABQQAQAAAAAAAAAAAAAAAAAAAAD/xAAWAQEBAQAAAAAAAAAAAAAAAAAJ\
    Bwj/xAAUEQEAAAAAAAAAAAAAAAAAAAAA/9oADAMBAAIRAxEAPwAcRRs0TlAHU//Z";
const WEBP: &str = "UklGRigAAABXRUJQVlA4TBwAAAAvD8ABAA8wMqegPRPy/EcLxILJ/KU7U4jof+QA";
const RED: [u8; 4] = [0xc8, 0x32, 0x14, 255];
const BLUE: [u8; 4] = [0x14, 0x32, 0xc8, 255];

fn png(size: (u32, u32), colour: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size.0, size.1);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    bytes
}

fn halves() -> [Vec<u8>; 3] {
    let data = [RED.repeat(8), BLUE.repeat(8)].concat().repeat(8);
    let [jpeg, webp] = [JPEG, WEBP].map(|text| BASE64_STANDARD.decode(text).unwrap());
    [png((16, 8), ColorType::Rgba, BitDepth::Eight, &data), jpeg, webp]
}

#[test]
fn each_format_is_read_and_reduced() {
    for (bytes, ending) in halves().iter().zip(["png", "jpg", "webp"]) {
        assert_eq!((ending_of(bytes), dimensions(bytes)), (Some(ending), Ok((16, 8))));
        assert_eq!(decode(bytes, 100).unwrap().width(), 16);
        let reduced = decode(bytes, 2).unwrap();
        let is_near = reduced.data().iter().zip([RED, BLUE].concat()).all(|(a, b)| a.abs_diff(b) < 4);
        assert!(is_near && reduced.data().len() == 8, "{ending}: {:?}", reduced.data());
    }
}

#[test]
fn a_picture_that_is_cut_short_anywhere_is_refused() {
    for bytes in halves() {
        (0..bytes.len()).for_each(|end| assert!(decode(&bytes[..end], 4).is_err(), "{end} of {}", bytes.len()));
    }
}

#[test]
fn greys_depths_and_transparency_become_premultiplied_colour() {
    let cases: [(_, _, &[u8], _); 4] = [
        (ColorType::Grayscale, BitDepth::One, &[0x80], [255; 4]),
        (ColorType::GrayscaleAlpha, BitDepth::Eight, &[200, 51], [40, 40, 40, 51]),
        (ColorType::Rgb, BitDepth::Sixteen, &[1, 1, 2, 2, 3, 3], [1, 2, 3, 255]),
        (ColorType::Rgba, BitDepth::Eight, &[255, 255, 255, 0], [0; 4]),
    ];
    for (colour, depth, data, expected) in cases {
        assert_eq!(decode(&png((1, 1), colour, depth, data), 9).unwrap().data(), expected);
    }
}

#[test]
fn lines_keep_their_places_in_a_reduced_picture() {
    let row: Vec<u8> = (0..1000).map(|x| if x % 100 == 50 { 255 } else { 0 }).collect();
    for size in [(1000, 1), (1, 1000)] {
        let reduced = decode(&png(size, ColorType::Grayscale, BitDepth::Eight, &row), 613).unwrap();
        let lit: Vec<_> = (0..613).filter(|&x| reduced.pixels()[x].red() > 0).collect();
        assert_eq!(lit, (0..10).map(|nth| ((f64::from(nth) * 100.0 + 50.5) * 0.613) as usize).collect::<Vec<_>>());
    }
}

#[test]
fn a_picture_past_the_limit_is_refused_by_its_header() {
    let [_, mut jpeg, _] = halves();
    let frame = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    jpeg[frame + 5..frame + 9].copy_from_slice(&[0x4e, 0x20, 0x4e, 0x20]);
    assert!(decode(&jpeg, 9).unwrap_err().contains("20000 by 20000 pixels, and the limit is 256 megapixels"));
}
