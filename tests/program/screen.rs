//! A virtual screen for the real window to open on, and a scratch folder for its files.

use std::{
    io::{BufRead, BufReader},
    path::PathBuf,
    process::{Child, Command, Stdio},
};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_embattle");

/// The program, with no display and none of the developer's own content.
pub fn headless() -> Command {
    let mut command = Command::new(PROGRAM);
    command.env_remove("DISPLAY").env("XDG_DATA_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

/// Ends its process when dropped, even if a test has failed.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

pub fn scratch(name: &str) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = std::fs::remove_dir_all(&folder);
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

pub struct Screen {
    /// Holds the user's files, and the screen's pixels as `Xvfb_screen0`.
    pub folder: PathBuf,
    pub display: String,
    size: (usize, usize),
    _server: Running,
}

impl Screen {
    pub fn new(name: &str) -> Self {
        Self::of_size(name, (1280, 720))
    }

    pub fn of_size(name: &str, size: (usize, usize)) -> Self {
        let folder = scratch(name);
        let mut server = Command::new("Xvfb");
        server
            .args(["-displayfd", "1", "-noreset", "-screen", "0", &format!("{}x{}x24", size.0, size.1), "-fbdir"])
            .arg(&folder);
        let mut server = Running(
            server
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .expect("Xvfb is needed: scripts/test installs it"),
        );
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().unwrap()).read_line(&mut number).unwrap();
        Self { folder, display: format!(":{}", number.trim()), size, _server: server }
    }

    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY").current_dir(&self.folder);
        for variable in ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"] {
            command.env(variable, &self.folder);
        }
        command
    }

    /// Writes settings with no animation, and a table in a second window on a screen of this width.
    pub fn calibrate(&self, width_mm: f64) {
        let settings = format!(
            r#"Settings(version: 1, speed: Instant, table: Window,
                screens: [(monitor: "screen", width_mm: {width_mm:?}, cell_mm: 25.4, chairs: [FarRight, Left])])"#
        );
        std::fs::create_dir_all(self.folder.join("embattle")).unwrap();
        std::fs::write(self.folder.join("embattle/settings.ron"), settings).unwrap();
    }

    /// Row by row: blue, green, red and a spare byte.
    pub fn pixels(&self) -> Vec<[u8; 4]> {
        let bytes = std::fs::read(self.folder.join("Xvfb_screen0")).unwrap();
        bytes[bytes.len() - self.size.0 * self.size.1 * 4..].as_chunks().0.to_vec()
    }

    /// How much of the screen is the colour of grass, from 0 to 1.
    pub fn greenness(&self) -> f64 {
        let pixels = self.pixels();
        let sample = pixels.iter().step_by(97);
        sample.clone().filter(|pixel| is_grass(pixel)).count() as f64 / sample.count() as f64
    }
}

fn is_grass(pixel: &[u8; 4]) -> bool {
    pixel[1] > pixel[2].saturating_add(15) && pixel[1] > pixel[0].saturating_add(40)
}
