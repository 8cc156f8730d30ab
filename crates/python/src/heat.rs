//! A heat map that keeps a copy of all that it draws.

use defilade::draw::Shape;
use defilade::prelude::*;
use pyo3::prelude::*;

use crate::arrays::{Column, Pairs};
use crate::board::{Board, class};

const SHAPES: [Shape; 6] =
    [Shape::Circle, Shape::Square, Shape::Diamond, Shape::Triangle, Shape::Cross, Shape::Star];

#[derive(FromPyObject)]
struct Overlays {
    title: String,
    routes: Vec<Pairs<i32>>,
    /// Each set of cells has a name.
    marks: Vec<(String, Pairs<i32>)>,
}

#[pyclass(frozen, module = "defilade._core")]
pub(crate) struct Heat {
    terrain: Terrain,
    class: Class,
    values: Field,
    overlays: Overlays,
}

impl Heat {
    fn drawing(&self) -> defilade::draw::Heat<'_> {
        let Overlays { title, routes, marks } = &self.overlays;
        let mut heat =
            defilade::draw::Heat::new(&self.terrain, &self.values).with_class(self.class);
        if !title.is_empty() {
            heat = heat.with_title(title);
        }
        for ((name, cells), &shape) in marks.iter().zip(SHAPES.iter().cycle()) {
            heat = heat.with_markers(shape, name, &cells.0);
        }
        routes.iter().fold(heat, |heat, route| heat.with_route(&route.0))
    }
}

#[pymethods]
impl Heat {
    #[new]
    fn new(
        py: Python<'_>,
        board: &Board,
        values: Column<f32>,
        class_: &str,
        overlays: Overlays,
    ) -> PyResult<Self> {
        board.read(py, |board| {
            let (values, class) = (values.to_field(board.terrain().grid())?, class(board, class_)?);
            Ok(Self { terrain: board.terrain().clone(), class, values, overlays })
        })
    }

    fn text(&self, py: Python<'_>, columns: usize, rows: usize) -> String {
        py.detach(|| self.drawing().with_text_size(columns, rows).to_string())
    }

    fn png(&self, py: Python<'_>, width: u32, height: u32) -> Vec<u8> {
        py.detach(|| self.drawing().with_picture_size(width, height).to_png())
    }
}
