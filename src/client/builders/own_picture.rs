//! Taking a picture of the user's into their folder of standees.

use std::path::Path;

use bevy_egui::egui::{self, Ui};
use egui_file_dialog::{DialogState, FileDialog};

use super::super::{Frame, characters, file_picker, theme::Button};
use crate::{
    art,
    files::{Name, Problem, own, write_atomically},
};

#[derive(Default)]
pub struct OwnPictures {
    files: Option<Box<FileDialog>>,
    names: Option<Vec<Name>>,
}

impl OwnPictures {
    pub fn names(&mut self) -> Vec<Name> {
        self.names.get_or_insert_with(own::standees).clone()
    }

    /// Gives a picture's name once one has been picked.
    pub fn button(ui: &mut Ui, frame: &mut Frame) -> Option<Name> {
        let button = Button::new("Your own picture…").icon("open").small().show(ui, frame.textures);
        if button.on_hover_text("A PNG, JPEG or WebP. One with a clear background is cut out").clicked() {
            frame
                .standees
                .files
                .insert(Box::new(file_picker("A picture for the standee", "Pictures", &own::PICTURE_ENDINGS)))
                .pick_file();
        }
        let mut files = frame.standees.files.take()?;
        match files.update(frame.ctx).state() {
            DialogState::Open if !frame.ctx.input(|input| input.key_pressed(egui::Key::Escape)) => {
                frame.standees.files = Some(files)
            }
            DialogState::Picked(path) => {
                frame.standees.names = None;
                let copied = copy(path, &own::standees_folder()?);
                if copied.as_ref().is_ok_and(|&name| art::forget_standee(name)) {
                    *frame.textures = Default::default();
                }
                return copied.inspect_err(|problem| *frame.trouble = Some(problem.to_string())).ok();
            }
            _ => {}
        }
        None
    }
}

/// It replaces no other picture, and no shipped body by taking its name.
fn copy(picture: &Path, folder: &Path) -> Result<Name, Problem> {
    let bytes = own::read_picture(picture)?;
    art::decode(&bytes, 1).map_err(|cause| Problem::new(picture.display(), cause))?;
    let stem = characters::stem(&picture.file_stem().unwrap_or_default().to_string_lossy());
    let ending = art::ending_of(&bytes).unwrap_or("png");
    let mut stems = (1..).map(|nth| if nth == 1 { stem.clone() } else { format!("{stem}-{nth}") });
    let is_free = |stem: &String| {
        let there = std::fs::read(folder.join(format!("{stem}.{ending}")));
        own::check_body(Name::new(stem)).is_err() && there.ok().is_none_or(|there| there == bytes)
    };
    let name = format!("{}.{ending}", stems.find(is_free).unwrap_or_default());
    write_atomically(&folder.join(&name), &bytes).map(|()| Name::new(&name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_replaces_no_other_and_takes_no_shipped_bodys_name() {
        let folder = std::env::temp_dir().join(format!("embattle-{}-standees", std::process::id()));
        let take = |name: &str, bytes: &[u8]| {
            write_atomically(&folder.join(name), bytes).unwrap();
            copy(&folder.join(name), &folder.join("standees")).map(Name::as_str).map_err(|problem| problem.cause)
        };
        let [one, other] = [1, 2].map(|grey| {
            let mut bytes = Vec::new();
            png::Encoder::new(&mut bytes, 1, 1).write_header().unwrap().write_image_data(&[grey]).unwrap();
            bytes
        });
        assert_eq!(
            [&one, &one, &other].map(|bytes| take("My Frog.JPG", bytes).unwrap()),
            ["my-frog.png", "my-frog.png", "my-frog-2.png"]
        );
        assert_eq!(take("Goblin.png", &one), Ok("goblin-2.png"));
        assert_eq!(take("notes.png", b"words"), Err("this is not a PNG, JPEG or WebP picture".into()));
        std::fs::remove_dir_all(folder).unwrap();
    }
}
