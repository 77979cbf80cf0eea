//! Where each value lies in a RON text. `ron` forgets this once it has parsed, and an error about
//! meaning (an unknown weapon, a figure in a wall) needs it.

use std::ops::Range;

/// Deeper than `ron` will parse, so nothing that matters is cut off.
const DEEPEST: usize = 200;

#[derive(Clone, Debug, Default)]
pub(super) struct Node {
    /// The field name or map key before the colon.
    pub key: Option<Range<usize>>,
    pub span: Range<usize>,
    pub children: Vec<Node>,
}

impl Node {
    pub fn of(text: &str) -> Self {
        let mut scanner = Scanner { text: text.as_bytes(), at: 0 };
        scanner.skip_blank();
        while scanner.rest().starts_with(b"#!") {
            scanner.skip_past(b"]");
            scanner.skip_blank();
        }
        scanner.value(0)
    }
}

struct Scanner<'a> {
    text: &'a [u8],
    at: usize,
}

impl Scanner<'_> {
    fn rest(&self) -> &[u8] {
        self.text.get(self.at..).unwrap_or_default()
    }

    fn peek(&self) -> Option<u8> {
        self.rest().first().copied()
    }

    fn skip_past(&mut self, end: &[u8]) {
        let found = self.rest().windows(end.len()).position(|window| window == end);
        self.at = found.map_or(self.text.len(), |offset| self.at + offset + end.len());
    }

    fn skip_blank(&mut self) {
        loop {
            match self.rest() {
                [b'/', b'/', ..] => self.skip_past(b"\n"),
                [b'/', b'*', ..] => self.skip_block_comment(),
                [byte, ..] if byte.is_ascii_whitespace() => self.at += 1,
                _ => return,
            }
        }
    }

    fn skip_block_comment(&mut self) {
        let mut depth = 0;
        loop {
            let (change, width) = match self.rest() {
                [] => return,
                [b'/', b'*', ..] => (1, 2),
                [b'*', b'/', ..] => (-1, 2),
                _ => (0, 1),
            };
            (depth, self.at) = (depth + change, self.at + width);
            if depth == 0 {
                return;
            }
        }
    }

    fn skip_quoted(&mut self, quote: u8) {
        self.at += 1;
        while let Some(byte) = self.peek() {
            self.at = (self.at + if byte == b'\\' { 2 } else { 1 }).min(self.text.len());
            if byte == quote {
                return;
            }
        }
    }

    fn value(&mut self, depth: usize) -> Node {
        let mut node = Node { span: self.at..self.at, ..Node::default() };
        while let Some(byte) = self.peek() {
            match (byte, self.rest().get(1)) {
                (b',' | b':' | b')' | b']' | b'}', _) => break,
                (b'"' | b'\'', _) => self.skip_quoted(byte),
                (b'r', Some(b'#')) => self.skip_past(b"\"#"),
                (b'(' | b'[' | b'{', _) if depth < DEEPEST => node.children = self.members(depth + 1),
                _ => self.at += 1,
            }
            node.span.end = self.at;
            self.skip_blank();
        }
        node
    }

    fn members(&mut self, depth: usize) -> Vec<Node> {
        let mut members = Vec::new();
        let mut key = None;
        self.at += 1;
        loop {
            self.skip_blank();
            let node = self.value(depth);
            let end = self.peek();
            self.at += usize::from(end.is_some());
            if end == Some(b':') {
                key = Some(node.span);
                continue;
            }
            if !node.span.is_empty() {
                members.push(Node { key: key.take(), ..node });
            }
            if end != Some(b',') {
                return members;
            }
        }
    }
}
