//! Small changes that often leave a file readable, so that what lies behind its parser is reached too.

use rand::{RngExt, seq::IndexedRandom};
use rand_pcg::Pcg32;

const NUMBERS: [&str; 22] = [
    "0",
    "1",
    "2",
    "-1",
    "7",
    "40",
    "99",
    "100",
    "127",
    "-128",
    "200",
    "255",
    "256",
    "1000",
    "32767",
    "-32768",
    "65535",
    "2147483647",
    "4294967295",
    "0.001",
    "1e30",
    "NaN",
];

/// Runs of digits, runs of letters, and single marks.
fn tokens(text: &str) -> Vec<&str> {
    let class = |letter: char| letter.is_alphanumeric().then(|| letter.is_ascii_digit());
    let (mut found, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let is_other = |letter| class(first).is_none() || class(letter) != class(first);
        let length = rest.find(is_other).unwrap_or(rest.len()).max(first.len_utf8());
        found.push(&rest[..length]);
        rest = &rest[length..];
    }
    found
}

/// From an opening bracket or quote to the one that closes it.
fn group(tokens: &[&str], start: usize) -> std::ops::Range<usize> {
    let mut depth = 0;
    let is_closed = |token: &&str| {
        depth += i32::from("([{<".contains(token)) - i32::from(")]}>".contains(token));
        depth <= 0
    };
    let length = match tokens[start] {
        "\"" => tokens[start + 1..].iter().position(|&token| token == "\"").map(|at| at + 1),
        _ => tokens[start..].iter().position(is_closed),
    };
    start..start + length.unwrap_or(0) + 1
}

pub fn text(text: &str, rng: &mut Pcg32) -> String {
    let mut tokens = tokens(text);
    for _ in 0..rng.random_range(1..=3) {
        let kind = rng.random_range(0..10);
        let is_fit = |token: &str| match kind {
            0..5 => token.starts_with(|letter: char| letter.is_ascii_digit()),
            5 => token.starts_with(char::is_uppercase) || ["true", "false"].contains(&token),
            6..9 => "([{<\"".contains(token),
            _ => true,
        };
        let fit: Vec<usize> = (0..tokens.len()).filter(|&nth| is_fit(tokens[nth])).collect();
        let (Some(&here), Some(&there)) = (fit.choose(rng), fit.choose(rng)) else { continue };
        let (span, other) = (group(&tokens, here), tokens[group(&tokens, there)].to_vec());
        let new = match kind {
            0..=4 => vec![*NUMBERS.choose(rng).unwrap()],
            6 => vec![tokens[here], tokens[span.end - 1]],
            7 => [&tokens[span.clone()], &[","], &tokens[span.clone()]].concat(),
            9 => vec![*["", "-", "é", "\0", "\u{202e}", "../", "\\"].choose(rng).unwrap()],
            _ => other,
        };
        tokens.splice(span, new);
    }
    tokens.concat()
}

pub fn bytes(bytes: &[u8], rng: &mut Pcg32) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..rng.random_range(1..=4) {
        let (at, any) = (rng.random_range(0..bytes.len()), rng.random());
        bytes[at] = *[0, 0xff, bytes[at] ^ 1, any].choose(rng).unwrap();
    }
    bytes.truncate(if rng.random_ratio(1, 10) { rng.random_range(0..bytes.len()) } else { usize::MAX });
    bytes
}
