//! Tests of the built program. They share one binary, because each would link Bevy again.

#[cfg(target_os = "linux")]
mod comforts;
mod command_line;
#[cfg(target_os = "linux")]
mod driver;
mod duels;
mod epic;
mod exchange_tiled;
mod exchange_uvtt;
mod generate;
mod layout;
#[cfg(target_os = "linux")]
mod limits;
mod manual;
#[cfg(target_os = "linux")]
mod mishaps;
#[cfg(target_os = "linux")]
mod own;
mod pericle;
mod print;
mod screen;
#[cfg(target_os = "linux")]
mod table;
#[cfg(target_os = "linux")]
mod window;
