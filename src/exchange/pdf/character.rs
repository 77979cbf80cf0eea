//! A character's sheet on paper, from whatever sections its ruleset supplies.

use resvg::tiny_skia::Transform;

use super::{
    Paper, body,
    document::{Document, Image, Sheet},
    layout::MARGIN,
    margins::{GREY, HAIR, write},
};
use crate::{
    art::{
        self,
        print::{
            BLACK, Colour, Drawing, Pen, Shape,
            lettering::{Align, Text, can_write},
        },
    },
    battle::{Battle, Field, Id, Region, Section},
};

const GAP: f32 = 8.0;
const HEAD: f32 = 46.0;
const BAND: Colour = [228, 220, 204, 255];
const BOX: [f32; 2] = [23.0, 14.0];
const SMALL: f32 = 2.7;

/// Lines no wider than `room`.
fn flow(words: &str, size: f32, room: f32) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in words.split_whitespace() {
        match lines.last_mut().filter(|line| Text::new(&format!("{line} {word}")).width * size <= room) {
            Some(line) => *line = format!("{line} {word}"),
            None => lines.push(word.into()),
        }
    }
    lines
}

fn faint(drawing: &mut Drawing, words: &str, at: [f32; 2], size: f32, room: f32, align: Align) {
    let text = Text::new(words);
    drawing.draw(&text.at(at, text.fit(size, room), align), Pen::Fill, GREY);
}

/// Fills two columns a page, from the top down.
struct Pages {
    paper: [f32; 2],
    done: Vec<Drawing>,
    drawing: Drawing,
    top: f32,
    is_right: bool,
    y: f32,
}

impl Pages {
    fn column(&self) -> (f32, f32) {
        let width = (self.paper[0] - 2.0 * MARGIN - GAP) / 2.0;
        (MARGIN + if self.is_right { width + GAP } else { 0.0 }, width)
    }

    fn make_room(&mut self, height: f32) {
        if self.y + height > self.paper[1] - MARGIN && self.y > self.top {
            if self.is_right {
                self.done.push(std::mem::take(&mut self.drawing));
                self.top = MARGIN;
            }
            (self.is_right, self.y) = (!self.is_right, self.top);
        }
    }

    /// Across the whole page, with room beside each number to pencil in a new one.
    fn boxes(&mut self, fields: &[Field]) {
        let width = self.paper[0] - 2.0 * MARGIN;
        let across = (width / BOX[0]).floor();
        for row in fields.chunks(across as usize) {
            for (nth, field) in row.iter().enumerate() {
                let (left, room) = (MARGIN + nth as f32 * width / across, width / across - 2.0);
                let frame = [[left, self.y], [left + room, self.y + BOX[1] - 2.0]];
                self.drawing.draw(Shape::default().rectangle(frame), Pen::Line(2.0 * HAIR), BLACK);
                faint(&mut self.drawing, &field.label, [left + 1.5, self.y + 2.6], SMALL, room - 3.0, Align::Left);
                write(&mut self.drawing, &field.value, [left + 1.5, self.y + 7.8], 5.0, room - 3.0, Align::Left);
            }
            self.y += BOX[1];
        }
        (self.y, self.top) = (self.y + 2.0, self.y + 2.0);
    }

    /// Ruled lines down the last page's right column, or what is left of it.
    fn notes(&mut self) {
        if !self.is_right {
            (self.is_right, self.y) = (true, self.top);
        }
        if self.y + 40.0 < self.paper[1] - MARGIN {
            self.section(&Section { title: "Notes", fields: Vec::new() });
            let ((left, width), bottom) = (self.column(), self.paper[1] - MARGIN);
            for y in (1..).map(|nth| self.y + 7.0 * nth as f32).take_while(|&y| y < bottom) {
                self.drawing.draw(Shape::default().line([[left, y], [left + width, y]]), Pen::Line(HAIR), GREY);
            }
        }
    }

    fn body(&mut self, regions: &[Region]) {
        self.make_room(body::SIDE + 12.0);
        self.section(&Section { title: "Hit locations", fields: Vec::new() });
        let (left, width) = self.column();
        body::draw(&mut self.drawing, regions, [left + (width - body::SIDE) / 2.0, self.y]);
        self.y += body::SIDE + 3.0;
    }

    fn section(&mut self, section: &Section) {
        self.make_room(24.0);
        let (left, width) = self.column();
        self.drawing.draw(Shape::default().rectangle([[left, self.y], [left + width, self.y + 6.0]]), Pen::Fill, BAND);
        write(&mut self.drawing, section.title, [left + 1.5, self.y + 3.0], 3.8, width, Align::Left);
        self.y += 7.5;
        for field in &section.fields {
            let lines = flow(&field.why.join(" "), SMALL, width);
            self.make_room(5.5 + lines.len() as f32 * 3.3);
            let (left, at) = (self.column().0, self.y + 2.0);
            let share = if field.value.is_empty() { 1.0 } else { 0.55 };
            write(&mut self.drawing, &field.label, [left, at], 3.3, width * share, Align::Left);
            write(&mut self.drawing, &field.value, [left + width, at], 3.0, width * 0.43, Align::Right);
            self.y += 4.2;
            for line in lines {
                faint(&mut self.drawing, &line, [left, self.y + 1.5], SMALL, width, Align::Left);
                self.y += 3.3;
            }
            self.y += 1.3;
        }
        self.y += 2.0;
    }
}

/// The PDF of a battle's first figure, and anything that its reader should know.
pub fn compose(battle: &Battle, paper: Paper) -> Result<(Vec<u8>, Vec<String>), String> {
    let (view, paper) = (battle.view(), paper.upright());
    let figure = view.figure(Id(1)).ok_or("there is nobody to print")?;
    let sections = battle.rules().sheet(battle.world(), figure.id);
    let top = MARGIN + HEAD;
    let mut pages = Pages { paper, done: Vec::new(), drawing: Drawing::default(), top, is_right: false, y: top };
    let (left, name) = (MARGIN + 44.0, figure.name.as_str());
    let room = paper[0] - MARGIN - left;
    write(&mut pages.drawing, name, [left, MARGIN + 12.0], 11.0, room, Align::Left);
    faint(&mut pages.drawing, battle.rules().title(), [left, MARGIN + 22.0], 4.0, room, Align::Left);
    for (nth, line) in figure.portrait.summary.lines().take(2).enumerate() {
        write(&mut pages.drawing, line, [left, MARGIN + 30.0 + 5.5 * nth as f32], 3.8, room, Align::Left);
    }
    let (numbers, words): (Vec<_>, Vec<_>) = sections.iter().partition(|section| section.is_numbers());
    numbers.into_iter().for_each(|section| pages.boxes(&section.fields));
    if !figure.portrait.body.is_empty() {
        pages.body(&figure.portrait.body);
    }
    words.into_iter().for_each(|section| pages.section(section));
    pages.notes();

    let mut document = Document::new(name);
    let standee = art::standee(&figure.portrait.look, 3.0).ok_or("its standee cannot be drawn")?;
    let height = HEAD - 3.0;
    let covers =
        [[MARGIN, MARGIN], [MARGIN + height * standee.width() as f32 / standee.height() as f32, MARGIN + height]];
    let mut picture = Some(document.image(&Image::on_white(&standee)?));
    for drawing in pages.done.iter().chain([&pages.drawing]) {
        let mut sheet = Sheet::new(paper);
        picture.take().into_iter().for_each(|picture| sheet.image(picture, covers, Transform::identity()));
        sheet.draw(drawing, Transform::identity());
        document.add(sheet)?;
    }
    Ok((document.finish(), (!can_write(name)).then(|| super::UNWRITABLE.into()).into_iter().collect()))
}
