//! Embeds `assets/`, `campaigns/` and `maps/`, so that the installed program needs no files beside it.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    let root = env::current_dir()?;
    let mut names = Vec::new();
    for folder in ["assets", "campaigns", "maps"] {
        println!("cargo::rerun-if-changed={folder}");
        collect(&root, folder, &mut names)?;
    }
    names.sort();
    let rows: String = names
        .iter()
        .map(|name| {
            let path = format!("concat!(env!(\"CARGO_MANIFEST_DIR\"), {:?})", format!("/{name}"));
            format!("({name:?}, include_str!({path})),\n")
        })
        .collect();
    let out = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("OUT_DIR is not set"))?;
    fs::write(Path::new(&out).join("shipped.rs"), format!("&[\n{rows}]"))
}

fn collect(root: &Path, folder: &str, names: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(root.join(folder))? {
        let entry = entry?;
        let name = format!("{folder}/{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            collect(root, &name, names)?;
        } else if name.ends_with(".ron") || name.ends_with(".svg") {
            names.push(name);
        }
    }
    Ok(())
}
