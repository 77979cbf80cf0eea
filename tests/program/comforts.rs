//! Settings, help and the user's own standees, in the real window.

use crate::{
    driver::{Seen, Window, alone, find},
    own,
    screen::Screen,
};

fn labels<'a>(seen: &'a [Seen], kind: &str) -> Vec<&'a str> {
    seen.iter().filter(|it| it.kind == kind).map(|it| it.label.as_str()).collect()
}

#[test]
fn a_click_counts_after_the_pointer_has_rested_and_the_window_has_slept() {
    let _turn = alone();
    let screen = Screen::new("rested");
    let mut window = Window::open(&screen, &[]);
    let (x, y) =
        find(&window.wait_for("the menu", |seen| find(seen, "button", "Play").is_some()), "button", "Play").unwrap().at;
    window.xdotool(&format!("mousemove {x} {y} sleep 4 mousedown 1 sleep 0.1 mouseup 1"));
    window.wait_for("the fights", |seen| find(seen, "button", "First Fight").is_some());
}

#[test]
fn settings_hold_in_the_next_run_and_help_finds_a_rule() {
    let _turn = alone();
    let screen = Screen::new("settings");
    let mut window = Window::open(&screen, &[]);
    window.press("Settings");
    window.xdotool("search --name Embattle windowfocus");
    for label in ["Instant", "Colour-blind", "F1"] {
        window.press(label);
    }
    window.xdotool("key F9");
    let usual = window.wait_for("the new key", |seen| find(seen, "button", "F9").is_some());
    let span = |seen: &[Seen]| {
        f64::from(find(seen, "button", "Done").unwrap().at.1 - find(seen, "button", "Small").unwrap().at.1)
    };
    window.press("Large");
    window.wait_for("all a fifth larger", |seen| (span(seen) / span(&usual) - 1.2).abs() < 0.03);
    drop(window);
    let stored = std::fs::read_to_string(screen.folder.join("embattle/settings.ron")).unwrap();
    assert!(["Instant", "ColourBlind", "Large", "Help: \"F9\""].iter().all(|part| stored.contains(part)), "{stored}");

    let mut window = Window::open(&screen, &["play", "pericle-crossroads", "--seed", "1"]);
    window.wait_for("the board", |seen| find(seen, "hero", "").is_some());
    window.xdotool("search --name Embattle windowfocus sleep 0.5 key F9");
    window.wait_for("the rules in play", |seen| labels(seen, "topic").first() == Some(&"A round"));
    window.xdotool("type --delay 300 embattled");
    window.wait_for("that rule first", |seen| labels(seen, "topic").first() == Some(&"Embattled"));
    window.xdotool("key Escape");
    let seen = window.wait_for("the help to close", |seen| labels(seen, "topic").is_empty());
    assert!(find(&seen, "button", "Back to the fight").is_none(), "Esc did one thing only");
}

#[test]
fn a_picture_stands_on_the_board_and_the_save_outlives_the_content_folder() {
    let _turn = alone();
    let screen = Screen::new("own-standee");
    let content = screen.folder.join("embattle/content");
    ["pericle", "standees"].iter().for_each(|folder| std::fs::create_dir_all(content.join(folder)).unwrap());
    std::fs::write(content.join("pericle/foes.ron"), own::content()).unwrap();
    std::fs::write(screen.folder.join("fight.ron"), own::FIGHT).unwrap();
    let mut picture = resvg::tiny_skia::Pixmap::new(600, 900).unwrap();
    picture.fill(resvg::tiny_skia::Color::from_rgba8(255, 0, 255, 255));
    let mut encoder = png::Encoder::new(std::fs::File::create(content.join("standees/Lurker.PNG")).unwrap(), 600, 900);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(picture.data()).unwrap();
    let magenta = || screen.pixels().iter().filter(|pixel| pixel[0] > 240 && pixel[1] < 20 && pixel[2] > 240).count();

    let mut window = Window::open(&screen, &["play", "fight.ron", "--seed", "1"]);
    window.wait_for("the picture", |seen| find(seen, "foe", "Bog Lurker").is_some() && magenta() > 2000);
    window.play_until(|seen| find(seen, "button", "Undo").is_some());
    drop(window);

    std::fs::remove_dir_all(content.join("standees")).unwrap();
    let mut window = Window::open(&screen, &["edit", "fight.ron"]);
    window.wait_for("word of the picture", |seen| {
        find(seen, "trouble", "").is_some_and(|it| it.label.contains("lurker.png"))
    });
    assert_eq!(magenta(), 0);
    drop(window);

    std::fs::remove_dir_all(content).unwrap();
    let mut window = Window::open(&screen, &[]);
    window.press("Continue");
    window.wait_for("the saved picture", |seen| find(seen, "foe", "Bog Lurker").is_some() && magenta() > 2000);
}
