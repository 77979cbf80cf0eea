//! The files in a zip, within limits that are checked as it is read.

use std::io::{Cursor, Read, Write};

use zip::{CompressionMethod, ZipArchive, ZipWriter, result::ZipResult, write::SimpleFileOptions};

use crate::{battle::MOST_FIGURES, files::LARGEST_FILE};

/// A character for every figure, with room to spare.
const MOST_ENTRIES: usize = MOST_FIGURES + 100;
/// Of all the RON files together.
pub const MOST_TEXT: u64 = 16 << 20;

/// Each file's path, with `/` between folders, and its contents.
pub type Entries = Vec<(String, Vec<u8>)>;

pub fn is_ron(name: &str) -> bool {
    name.trim().to_lowercase().ends_with(".ron")
}

/// How many more bytes may be unpacked.
struct Room {
    all: u64,
    text: u64,
}

impl Room {
    const FULL: Self = Self { all: LARGEST_FILE, text: MOST_TEXT };

    fn left_for(&self, name: &str) -> u64 {
        if is_ron(name) { self.text.min(self.all) } else { self.all }
    }

    fn take(&mut self, name: &str, size: u64) -> Result<(), String> {
        if size > self.left_for(name) {
            let (all, text) = (LARGEST_FILE >> 20, MOST_TEXT >> 20);
            return Err(format!("unpacks to over the limit of {all} MiB, or {text} MiB of RON, at {name:?}"));
        }
        self.all -= size;
        self.text -= if is_ron(name) { size } else { 0 };
        Ok(())
    }
}

fn damaged(error: impl std::fmt::Display) -> String {
    format!("this archive is damaged or cut short: {error}")
}

/// From the record that ends a zip, so that a vast list is refused without being read.
fn stated_count(bytes: &[u8]) -> Option<usize> {
    let mut records = bytes.windows(22).rev().take(1 << 16);
    records.find(|record| record.starts_with(b"PK\x05\x06")).map(|end| u16::from_le_bytes([end[10], end[11]]).into())
}

pub fn unpack(bytes: &[u8]) -> Result<Entries, String> {
    let too_many = || format!("an archive holds at most {MOST_ENTRIES} files");
    if stated_count(bytes).ok_or("this is not a zip archive, or it has been cut short")? > MOST_ENTRIES {
        return Err(too_many());
    }
    let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if zip.len() > MOST_ENTRIES {
        return Err(too_many());
    }
    let mut stated = Room::FULL;
    for index in 0..zip.len() {
        let entry = zip.by_index_raw(index).map_err(damaged)?;
        let name = entry.name().replace('\\', "/");
        let is_rooted = name.starts_with('/') || name.get(1..2) == Some(":");
        if is_rooted || entry.is_symlink() || name.split('/').any(|part| part.trim() == "..") {
            return Err(format!("the path {name:?} leaves the archive's folder"));
        }
        stated.take(&name, entry.size())?;
    }
    // The stated sizes may be false, so the real bytes are counted too.
    let (mut room, mut entries) = (Room::FULL, Vec::new());
    for index in 0..zip.len() {
        let entry = zip.by_index(index).map_err(|error| format!("this archive cannot be unpacked: {error}"))?;
        let (name, mut contents) = (entry.name().replace('\\', "/"), Vec::new());
        entry.take(room.left_for(&name) + 1).read_to_end(&mut contents).map_err(damaged)?;
        room.take(&name, contents.len() as u64)?;
        // A Mac adds a hidden twin of every file.
        if !name.ends_with('/') && !name.starts_with("__MACOSX/") {
            entries.push((name, contents));
        }
    }
    Ok(entries)
}

/// Refuses what `unpack` would.
pub fn pack(entries: &Entries) -> Result<Vec<u8>, String> {
    let mut room = Room::FULL;
    entries.iter().try_for_each(|(name, contents)| room.take(name, contents.len() as u64))?;
    let write = || -> ZipResult<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, contents) in entries {
            // A picture is compressed already.
            let level = (!is_ron(name)).then_some(1);
            let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
            zip.start_file(name, options.compression_level(level))?;
            zip.write_all(contents)?;
        }
        Ok(zip.finish()?.into_inner())
    };
    match write().map_err(|error| format!("cannot be written: {error}"))? {
        bytes if bytes.len() as u64 > LARGEST_FILE => Err(format!("would be over {} MiB", LARGEST_FILE >> 20)),
        bytes => Ok(bytes),
    }
}
