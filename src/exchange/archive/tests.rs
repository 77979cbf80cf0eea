use resvg::tiny_skia::Pixmap;

use super::*;

#[test]
fn an_archive_is_played_with_no_files_written() {
    let folder = std::env::temp_dir().join(format!("embattle-archive-{}", std::process::id()));
    let character = include_str!("../../../docs/epic.md").split("```ron\n").nth(1).unwrap().split("```").next();
    let encounter = r#"Encounter(version: 1, name: "Yard", rules: "epic", sides: [(name: "Us"), (name: "Them")],
        figures: [(is: "party/Tamsin.RON", side: "Us", at: (0, 0)), (is: "Kobold", side: "Them", at: (2, 0))],
        map: "Yard.map.ron")"#;
    let map = r#"Map(version: 1, grid: Square, legend: {'.': (terrain: "Open Ground")}, rows: ["..."],
        picture: (file: "yard.png", from: (-0.5, -0.5), to: (2.5, 0.5)))"#;
    let picture = crate::exchange::picture::to_png(Pixmap::new(3, 1).unwrap()).unwrap();
    let files = [
        ("Yard/fight.ron", encounter.as_bytes()),
        ("Yard/yard.map.ron", map.as_bytes()),
        ("Yard/party/tamsin.ron", character.unwrap().as_bytes()),
        ("Yard/yard.png", &picture),
    ];
    let path = folder.join("yard.zip");
    let files = files.map(|(name, bytes)| (name.into(), bytes.into()));
    write_atomically(&path, entries::pack(&files.into()).unwrap()).unwrap();
    let scenario = scenario(&path).unwrap();
    assert_eq!(*scenario.map.picture.clone().unwrap().bytes.unwrap(), *picture);
    assert_eq!(crate::battle::Battle::new(scenario.into(), 0).view().figures[0].name.as_str(), "Tamsin");
    assert_eq!(folder.read_dir().unwrap().count(), 1);
    std::fs::remove_dir_all(folder).unwrap();
}
