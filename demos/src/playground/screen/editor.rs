//! The text, with its colours, line numbers and any mistake.

use std::ops::Range;

use anyhow::Result;
use defilade_scenario::ScenarioError;
use eframe::egui::text::LayoutJob;
use eframe::egui::text_edit::TextEditOutput;
use eframe::egui::{
    Align, Align2, Color32, Event, FontId, Frame, Id, Label, Margin, Panel, Rect, RichText,
    ScrollArea, Sense, TextBuffer, TextEdit, TextFormat, Ui, pos2, vec2,
};
use toml_parser::lexer::TokenKind;

use crate::playground::Session;
use crate::playground::document::check_text_size;
use crate::viewer::theme;

const FONT_SIZE: f32 = 11.5;
/// The width of the line numbers, in points.
const GUTTER: i8 = 38;

const COMMENT: Color32 = Color32::from_rgb(125, 137, 158);
const NUMBER: Color32 = Color32::from_rgb(255, 190, 110);
const STRING: Color32 = Color32::from_rgb(140, 195, 255);
const PLAIN: Color32 = Color32::from_rgb(214, 220, 232);

#[derive(Default)]
pub(super) struct Editor {
    /// The line, from 1, that a widget last changed.
    changed: Option<usize>,
    /// A line to bring into view.
    wanted: Option<usize>,
    /// In points, once the text has been laid out.
    line_height: Option<f32>,
}

pub(super) fn frame() -> Frame {
    Frame::NONE.fill(Color32::from_rgb(20, 23, 32))
}

impl Editor {
    pub(super) fn go_to(&mut self, line: usize) {
        self.wanted = Some(line);
    }

    /// Shows where the last edit went.
    pub(super) fn follow(&mut self, line: Option<usize>) {
        (self.changed, self.wanted) = (line, line.or(self.wanted));
    }

    pub(super) fn show(&mut self, ui: &mut Ui, session: &mut Session) -> Result<()> {
        let pasted = refuse_long_paste(ui);
        if let Some(mistake) = session.mistake() {
            self.message(ui, mistake);
        }
        let mut text = session.document().text().to_owned();
        // The id is fixed, or the text would lose the focus when a message appears under it.
        let area = ScrollArea::both().id_salt("rules").auto_shrink(false).animated(false);
        let output = area.show(ui, |ui| {
            let [top, bottom] = [ui.clip_rect().top(), ui.clip_rect().bottom()].map(|y| {
                ((y - ui.max_rect().top()) / self.line_height.unwrap_or(FONT_SIZE)) as usize
            });
            let mut layouter = |ui: &Ui, text: &dyn TextBuffer, _| {
                let job = highlighted(text.as_str(), top.saturating_sub(3)..bottom + 3);
                ui.fonts_mut(|fonts| fonts.layout_job(job))
            };
            let margin = Margin { left: GUTTER + 6, ..Margin::same(8) };
            let edit = TextEdit::multiline(&mut text).id(Id::unique("rules")).code_editor();
            let edit = edit.frame(Frame::NONE.inner_margin(margin)).layouter(&mut layouter);
            let output = edit.desired_width(f32::INFINITY).min_size(ui.available_size()).show(ui);
            self.line_height =
                Some(output.galley.size().y / output.galley.rows.len().max(1) as f32);
            self.decorate(ui, &output, session.mistake());
            ui.ctx().accesskit_node_builder(output.response.id, |node| node.set_label("Rules"));
            output.response.changed()
        });
        match output.inner {
            true => session.set_text(text.replace("\r\n", "\n")),
            false => pasted,
        }
    }

    fn message(&mut self, ui: &mut Ui, mistake: &ScenarioError) {
        let frame = Frame::NONE.fill(Color32::from_rgb(70, 26, 32)).inner_margin(10);
        Panel::bottom("mistake").resizable(false).frame(frame).show(ui, |ui| {
            let place = mistake.line().map_or(String::new(), |line| format!("Line {line}: "));
            let text = RichText::new(place + &mistake.cause()).color(theme::BRIGHT);
            let response = ui.add(Label::new(text).wrap().sense(Sense::click()));
            if response.on_hover_text("Go to the line").clicked() {
                self.wanted = mistake.line();
            }
        });
    }

    fn decorate(&mut self, ui: &Ui, output: &TextEditOutput, mistake: Option<&ScenarioError>) {
        let (painter, view, rows) = (ui.painter(), ui.clip_rect(), &output.galley.rows);
        // Nothing wraps, so each row is a line.
        let band = |line: usize| {
            let row = rows.get(line.checked_sub(1)?)?.rect().translate(output.galley_pos.to_vec2());
            Some(Rect::from_x_y_ranges(view.x_range(), row.y_range()))
        };
        let faulty = mistake.and_then(ScenarioError::line);
        for (line, color) in [(self.changed, theme::ACCENT), (faulty, theme::MISTAKE)] {
            if let Some(band) = line.and_then(band) {
                painter.rect_filled(band, 0, color.gamma_multiply(0.16));
            }
        }
        if let Some((line, column)) = faulty.zip(mistake.and_then(ScenarioError::column))
            && let Some((row, band)) = rows.get(line - 1).zip(band(line))
        {
            let left = row.glyphs.get(column - 1).map_or(row.size.x, |glyph| glyph.pos.x);
            let left = output.galley_pos.x + left;
            painter.hline(left..=left + 16.0, band.bottom(), (2.0, theme::MISTAKE));
        }
        painter.rect_filled(view.with_max_x(view.left() + f32::from(GUTTER)), 0, frame().fill);
        for line in 1..=rows.len() {
            let Some(band) = band(line).filter(|band| band.intersects(view)) else { continue };
            let color =
                if faulty == Some(line) { theme::MISTAKE } else { COMMENT.gamma_multiply(0.7) };
            let at = pos2(view.left() + f32::from(GUTTER) - 6.0, band.center().y);
            painter.text(at, Align2::RIGHT_CENTER, line, FontId::monospace(10.5), color);
        }
        if let Some(band) = self.wanted.take().and_then(band).filter(|it| !view.contains_rect(*it))
        {
            ui.scroll_to_rect(band.shrink2(vec2(1.0, 0.0)), Some(Align::Center));
        }
    }
}

/// Drops a paste that is too long before the text is laid out with it.
fn refuse_long_paste(ui: &Ui) -> Result<()> {
    let mut outcome = Ok(());
    ui.input_mut(|input| {
        input.events.retain(|event| {
            let Event::Paste(text) = event else { return true };
            outcome = check_text_size("what was pasted", text.len() as u64);
            outcome.is_ok()
        });
    });
    outcome
}

/// Only the lines in view, counted from 0, get colours, as each change of colour costs time.
fn highlighted(text: &str, lines: Range<usize>) -> LayoutJob {
    let [first, end]: [usize; 2] = [lines.start, lines.end]
        .map(|line| text.split_inclusive('\n').take(line).map(str::len).sum());
    let (mut job, font) = (LayoutJob::default(), FontId::monospace(FONT_SIZE));
    let (mut start, mut color, mut depth) = (0, PLAIN, 0usize);
    let (mut is_value, mut is_header) = (false, false);
    for token in toml_parser::Source::new(text).lex().take_while(|it| it.span().start() < end) {
        let at = token.span().start();
        match token.kind() {
            TokenKind::LeftSquareBracket if !is_value => is_header = true,
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                depth = depth.saturating_sub(1)
            }
            TokenKind::Equals => is_value = true,
            TokenKind::Newline if depth == 0 => (is_value, is_header) = (false, false),
            _ => {}
        }
        let is_number = || text[at..].starts_with(|it: char| it.is_ascii_digit() || it == '-');
        let next = match token.kind() {
            _ if token.span().end() <= first => PLAIN,
            TokenKind::Comment => COMMENT,
            TokenKind::Whitespace | TokenKind::Newline | TokenKind::Dot | TokenKind::Eof => color,
            _ if is_header => theme::ACCENT,
            TokenKind::Atom if is_value && is_number() => NUMBER,
            kind if kind.encoding().is_some() => STRING,
            _ => PLAIN,
        };
        if next != color {
            job.append(&text[start..at], 0.0, TextFormat::simple(font.clone(), color));
            (start, color) = (at, next);
        }
    }
    job.append(&text[start..end], 0.0, TextFormat::simple(font.clone(), color));
    job.append(&text[end..], 0.0, TextFormat::simple(font, PLAIN));
    job
}
