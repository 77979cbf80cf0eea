use std::path::Path;

use super::{Outcome, print};
use crate::files::{Problem, shipped, write_atomically};

#[derive(clap::Args)]
pub struct Desktop {
    /// Take it out of the menu again
    #[arg(long)]
    remove: bool,
}

impl Desktop {
    pub fn run(self) -> Outcome {
        if !cfg!(target_os = "linux") {
            return Err("desktop entries are for Linux desktops".into());
        }
        let folders = directories::BaseDirs::new().ok_or("there is no home folder to put a desktop entry in")?;
        let program = std::env::current_exe().map_err(|error| format!("this program cannot be found: {error}"))?;
        let files = [
            ("icons/hicolor/scalable/apps/embattle.svg", shipped::source("assets/art/ui/emblem.svg")?.text.to_string()),
            ("applications/embattle.desktop", entry(&program)?),
        ];
        for (name, text) in files {
            let path = folders.data_dir().join(name);
            if !self.remove {
                write_atomically(&path, text)?;
                print(format!("Wrote {}", path.display()));
            } else if path.exists() {
                let failed = |error| Problem::new(path.display(), format!("cannot be removed: {error}"));
                std::fs::remove_file(&path).map_err(failed)?;
                print(format!("Removed {}", path.display()));
            }
        }
        Ok(true)
    }
}

fn entry(program: &Path) -> Result<String, Problem> {
    let path = program.to_str().filter(|path| !path.contains(char::is_control));
    let path = path.ok_or_else(|| Problem::new(program.display(), "a desktop entry cannot name this path"))?;
    // Escaped once as an argument, and again as a value of the file.
    let escape = |letter| match letter {
        '"' | '`' | '$' => format!(r"\\{letter}"),
        '\\' => r"\\\\".into(),
        '%' => "%%".into(),
        _ => letter.to_string(),
    };
    let quoted: String = path.chars().map(escape).collect();
    Ok(format!(
        "[Desktop Entry]\nType=Application\nName=Embattle\nComment=Tabletop tactical fights on hexes and squares\n\
         Exec=\"{quoted}\" play %f\nIcon=embattle\nTerminal=false\nCategories=Game;RolePlaying;\nStartupWMClass=embattle\n"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_stays_one_argument() {
        let text = entry(Path::new(r#"/my "games"/100%/$x\é"#)).unwrap();
        assert!(text.contains(r#"Exec="/my \\"games\\"/100%%/\\$x\\\\é" play %f"#), "{text}");
        assert!(entry(Path::new("/a\nExec=b")).is_err());
    }
}
