//! The map, and the tools that work on it.

use anyhow::Result;
use defilade::prelude::*;
use eframe::egui::{
    Align2, Button, ComboBox, CursorIcon, DragValue, Event, FontId, PointerButton, Pos2, Response,
    Sense, Ui,
};

use super::Playground;
use crate::playground::{Edge, Ground, Position, Run, Session};
use crate::viewer::camera::Camera;
use crate::viewer::{overlays, panel, theme};

/// A piece can be grabbed from this many points away, however small the cells are.
const GRAB_RADIUS: f32 = 8.0;

#[derive(Clone, Copy, PartialEq)]
enum Tool {
    Move,
    Wall,
    Cost,
    Edge,
}

const TOOLS: [(Tool, &str, &str); 4] = [
    (Tool::Move, "Move", "Drag a unit, a source, the asker or a target. Drag the ground to pan."),
    (Tool::Wall, "Wall", "Paint walls. The right button clears them."),
    (Tool::Cost, "Cost", "Paint open ground of this cost. The right button makes it 1."),
    (Tool::Edge, "Edge", "Draw along the edges between cells. The right button clears them."),
];

/// What a button that is down on the map is doing.
enum Hold {
    Panning,
    /// With where the button went down, until the mouse has left that place.
    Dragging(Vec<usize>, Option<Pos2>),
    /// With where the mouse last was, and whether it clears.
    Painting(Pos2, bool),
}

pub(super) struct Stage {
    pub(super) camera: Camera,
    pub(super) hovered: Option<Position>,
    tool: Tool,
    cost: u8,
    edge: Edge,
    hold: Option<Hold>,
}

impl Default for Stage {
    fn default() -> Self {
        let camera = Camera::default();
        Self { camera, hovered: None, tool: Tool::Move, cost: 4, edge: Edge::Wall, hold: None }
    }
}

impl Playground {
    pub(super) fn toolbar(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let stage = &mut self.stage;
            for (tool, name, help) in TOOLS {
                if ui
                    .add(Button::new(name).selected(stage.tool == tool))
                    .on_hover_text(help)
                    .clicked()
                {
                    stage.tool = tool;
                }
            }
            match stage.tool {
                Tool::Cost => {
                    _ = ui
                        .add(
                            DragValue::new(&mut stage.cost)
                                .range(1..=9)
                                .speed(0.05)
                                .prefix("costs "),
                        )
                        .on_hover_text("The cost to paint")
                }
                Tool::Edge => {
                    let list = ComboBox::from_id_salt("edge").width(84.0);
                    list.selected_text(stage.edge.meaning().0)
                        .show_ui(ui, |ui| {
                            for edge in Edge::SOLID {
                                ui.selectable_value(&mut stage.edge, edge, edge.meaning().0);
                            }
                        })
                        .response
                        .on_hover_text("The kind of edge to draw");
                }
                Tool::Move | Tool::Wall => {}
            }
            ui.add_space(14.0);
            let grid = self.session.run().map(|run| run.board.terrain().grid());
            let has_hexes = grid.map(|grid| grid.kind().stagger().is_some());
            for (is_hex, name) in [(false, "Squares"), (true, "Hexes")] {
                let is_so = has_hexes == Some(is_hex);
                if ui.add(Button::new(name).selected(is_so)).clicked() && !is_so {
                    match self.session.set_hexes(is_hex) {
                        Ok(0) => {}
                        Ok(lost) => self.tell(format!(
                            "Squares have no place for {lost} of the edges. Undo brings them back."
                        )),
                        Err(error) => self.check(Err(error)),
                    }
                }
            }
            ui.add_space(14.0);
            if ui.button("Fit").on_hover_text("Show the whole map. Scroll to zoom.").clicked() {
                self.stage.camera.reset();
            }
        });
    }

    pub(super) fn stage(&mut self, ui: &mut Ui) {
        let (response, painter) = ui.allocate_painter(ui.available_size(), Sense::click_and_drag());
        let (was_hovered, stage) = (self.stage.hovered.take(), &mut self.stage);
        if let Some((run, (picture, ..))) = self.session.run().zip(self.picture.as_ref()) {
            let (terrain, grid) = (run.board.terrain(), run.board.terrain().grid());
            if let Some(Hold::Panning) = stage.hold {
                stage.camera.pan(response.drag_delta());
            }
            stage.camera.follow(ui, &response, grid);
            picture.map.paint(&painter, &stage.camera, terrain);
            overlays::paint(&painter, &stage.camera, grid, &picture.overlays);
            if let Some(pointer) = response.hover_pos() {
                stage.hovered = stage.camera.position_at(grid, pointer);
                stage
                    .cursor(ui, run, pointer)
                    .into_iter()
                    .for_each(|it| overlays::cursor(&painter, it));
            }
            let outcome = stage.take_input(ui, &response, &mut self.session);
            if outcome.is_err() {
                stage.let_go();
            }
            self.check(outcome);
        } else {
            painter.rect_filled(response.rect, 0, theme::STAGE);
            let (text, font) =
                ("The map shows once the text has no mistake.", FontId::proportional(15.0));
            painter.text(response.rect.center(), Align2::CENTER_CENTER, text, font, theme::DIM);
        }
        if let Some(text) = self.notice() {
            panel::notice(ui, response.rect, text);
        }
        if self.stage.hovered != was_hovered {
            ui.ctx().request_repaint();
        }
    }
}

impl Stage {
    pub(super) fn let_go(&mut self) {
        self.hold = None;
    }

    /// The outline of what the tool would work on.
    fn cursor(&self, ui: &Ui, run: &Run, pointer: Pos2) -> Option<Vec<Pos2>> {
        let grid = run.board.terrain().grid();
        match (self.tool, &self.hold) {
            (Tool::Edge, _) => return self.edge_near(grid, pointer).map(|(_, ends)| ends.into()),
            (Tool::Move, Some(_)) => ui.ctx().set_cursor_icon(CursorIcon::Grabbing),
            (Tool::Move, None) if self.piece_near(run, pointer).is_some() => {
                ui.ctx().set_cursor_icon(CursorIcon::Grab);
            }
            _ => {}
        }
        self.hovered.map(|at| self.camera.outline(grid, at))
    }

    fn take_input(&mut self, ui: &Ui, response: &Response, session: &mut Session) -> Result<()> {
        let (pressed, is_down) = ui.input(|input| {
            let press = input.events.iter().find_map(|event| match *event {
                Event::PointerButton { pos, button, pressed: true, .. } => Some((pos, button)),
                _ => None,
            });
            (press, input.pointer.any_down())
        });
        let Some(pointer) = response.interact_pointer_pos() else {
            self.let_go();
            return Ok(());
        };
        let is_first = pressed.is_some();
        if let Some((start, button)) = pressed {
            self.hold = Some(self.take_hold(session, start, button)?);
        }
        let Some(grid) = session.run().map(|run| run.board.terrain().grid()) else { return Ok(()) };
        match self.hold {
            Some(Hold::Dragging(ref pieces, ref mut start)) => {
                // A click beside a piece must not move it.
                start.take_if(|start| start.distance(pointer) > 2.0);
                if let Some(to) = self.camera.position_at(grid, pointer).filter(|_| start.is_none())
                {
                    session.drag(pieces, to)?;
                }
            }
            Some(Hold::Painting(last, clears)) if is_first || last != pointer => {
                self.hold = Some(Hold::Painting(pointer, clears));
                self.stroke(session, [last, pointer], clears)?;
            }
            _ => {}
        }
        if !is_down {
            self.let_go();
        }
        Ok(())
    }

    fn take_hold(&self, session: &mut Session, at: Pos2, button: PointerButton) -> Result<Hold> {
        let piece = session.run().and_then(|run| self.piece_near(run, at));
        Ok(match (self.tool, button, piece) {
            (Tool::Move, PointerButton::Primary, Some(cell)) => {
                Hold::Dragging(session.grab(cell)?, Some(at))
            }
            (Tool::Move, ..) | (_, PointerButton::Middle, _) => Hold::Panning,
            _ => Hold::Painting(at, button == PointerButton::Secondary),
        })
    }

    /// Paints all that the mouse passed over between two frames.
    fn stroke(&self, session: &mut Session, [from, to]: [Pos2; 2], clears: bool) -> Result<()> {
        let Some(grid) = session.run().map(|run| run.board.terrain().grid()) else { return Ok(()) };
        let pitch = self.camera.pitch();
        let count = (4.0 * from.distance(to) / pitch).ceil().clamp(1.0, 8192.0);
        let points = (0..=count as u32).map(|nth| from.lerp(to, nth as f32 / count));
        if self.tool == Tool::Edge {
            // In a drag only the middle of an edge counts, or each corner would sprout a spur.
            let mut pairs = Vec::from_iter(points.filter_map(|point| {
                let (pair, [one, other]) = self.edge_near(grid, point)?;
                (from == to || point.distance(one.lerp(other, 0.5)) < 0.28 * pitch).then_some(pair)
            }));
            pairs.dedup();
            return session.paint_edges(&pairs, if clears { Edge::None } else { self.edge });
        }
        let mut cells = Vec::from_iter(points.filter_map(|it| self.camera.position_at(grid, it)));
        cells.dedup();
        let ground = match self.tool {
            _ if clears => Ground::Open(1),
            Tool::Cost => Ground::Open(self.cost),
            _ => Ground::Wall,
        };
        session.paint_cells(&cells, ground)
    }

    /// The cell of the nearest piece in reach.
    fn piece_near(&self, run: &Run, pointer: Pos2) -> Option<Position> {
        let (grid, reach) =
            (run.board.terrain().grid(), GRAB_RADIUS.max(0.7 * self.camera.pitch()));
        let gap = |at: &Position| self.camera.to_screen(grid.center_of(*at)).distance(pointer);
        let cells = run.pieces.iter().filter_map(|piece| piece.at(&run.board));
        cells.filter(|at| gap(at) <= reach).min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }

    /// The cells on the two sides of the nearest edge, and its ends on the screen.
    fn edge_near(&self, grid: &Grid, pointer: Pos2) -> Option<([Position; 2], [Pos2; 2])> {
        let at = self.camera.position_at(grid, pointer)?;
        let corners = self.camera.outline(grid, at);
        let ends = |side: usize| [corners[side], corners[(side + 1) % corners.len()]];
        let gap = |&side: &usize| ends(side)[0].lerp(ends(side)[1], 0.5).distance(pointer);
        let side = (0..corners.len()).min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
        let step = grid.directions(at)[side];
        let other = grid.position(grid.wrapped_cell([at[0] + step[0], at[1] + step[1]])?);
        (other != at).then(|| ([at, other], ends(side)))
    }
}
