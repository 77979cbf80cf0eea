//! Tests of the built program. They share one binary, because each would link Bevy again.

mod command_line;
mod duels;
mod epic;
mod layout;
mod screen;
#[cfg(target_os = "linux")]
mod window;
