//! Copies between numpy's arrays and the library's lists and fields.

use defilade::prelude::*;
use numpy::ndarray::ArrayView2;
use numpy::{Element, IntoPyArray, PyArray2, PyArrayMethods, PyReadonlyArrayDyn, ToPyArray};
use pyo3::prelude::*;

use crate::errors::input;

pub(crate) type Cell = [i32; 2];
pub(crate) type Point = [f32; 2];
pub(crate) type Array2<'py, V> = Bound<'py, PyArray2<V>>;

/// A copy of an array's numbers in C order. No other thread can change it once the GIL is released.
pub(crate) struct Column<V>(pub(crate) Vec<V>);

/// A copy of an array of shape `(n, 2)`.
pub(crate) struct Pairs<V>(pub(crate) Vec<[V; 2]>);

impl<'py, V: Element + Copy> FromPyObject<'_, 'py> for Column<V> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let array: PyReadonlyArrayDyn<V> = object.extract()?;
        Ok(Self(array.as_slice()?.to_vec()))
    }
}

impl<'py, V: Element + Copy> FromPyObject<'_, 'py> for Pairs<V> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let array: PyReadonlyArrayDyn<V> = object.extract()?;
        Ok(Self(array.as_slice()?.as_chunks().0.to_vec()))
    }
}

impl<V: Copy + Default> Column<V> {
    /// The item for one of a list. A column of one item gives it to all.
    #[inline]
    pub(crate) fn get(&self, index: usize) -> V {
        self.0.get(index).or(self.0.first()).copied().unwrap_or_default()
    }

    /// Reads it as a map's values, by position.
    pub(crate) fn over(&self, grid: &Grid) -> PyResult<impl Fn(Cell) -> V + use<'_, V>> {
        let ([left, top], width) = (grid.first(), grid.width() as usize);
        if self.0.len() != width * grid.height() as usize {
            return Err(input("the array does not have the shape of the map"));
        }
        Ok(move |[x, y]: Cell| self.0[(y - top) as usize * width + (x - left) as usize])
    }

    pub(crate) fn to_field(&self, grid: &Grid) -> PyResult<Field<V>> {
        Ok(Field::from_fn(grid, self.over(grid)?))
    }
}

/// A map's values in rows, on their way out.
pub(crate) struct Rows<V> {
    values: Vec<V>,
    shape: [usize; 2],
}

impl<V: Copy> Rows<V> {
    /// `value` is asked for every position of the map's rectangle.
    pub(crate) fn from_fn(grid: &Grid, value: impl FnMut(Cell) -> V) -> Self {
        let ([left, top], [width, height]) = (grid.first(), [grid.width(), grid.height()]);
        let row = |y| (left..left + width as i32).map(move |x| [x, y]);
        let values = (top..top + height as i32).flat_map(row).map(value).collect();
        Self { values, shape: [height as usize, width as usize] }
    }
}

impl Rows<f32> {
    pub(crate) fn of_mix(mix: &Mix, grid: &Grid) -> Self {
        if grid.is_masked() {
            return Self::from_fn(grid, |at| grid.cell(at).map_or(f32::NAN, |it| mix.get(it)));
        }
        let frame = grid.frame();
        let mut values = vec![0.0; frame.area()];
        for (run, row) in frame.runs().zip(values.chunks_mut(frame.width())) {
            mix.write(run, row);
        }
        Self { values, shape: [frame.height(), frame.width()] }
    }
}

impl<'py, V: Element> IntoPyObject<'py> for Rows<V> {
    type Target = PyArray2<V>;
    type Output = Array2<'py, V>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        self.values.into_pyarray(py).reshape(self.shape)
    }
}

impl<'py, V: Element> IntoPyObject<'py> for Pairs<V> {
    type Target = PyArray2<V>;
    type Output = Array2<'py, V>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        Ok(numpy::ndarray::Array2::from(self.0).into_pyarray(py))
    }
}

impl<'py, V: Element> IntoPyObject<'py> for Column<V> {
    type Target = numpy::PyArray1<V>;
    type Output = Bound<'py, Self::Target>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        Ok(self.0.into_pyarray(py))
    }
}

impl<V> FromIterator<V> for Column<V> {
    fn from_iter<I: IntoIterator<Item = V>>(items: I) -> Self {
        Self(items.into_iter().collect())
    }
}

impl<V> FromIterator<[V; 2]> for Pairs<V> {
    fn from_iter<I: IntoIterator<Item = [V; 2]>>(items: I) -> Self {
        Self(items.into_iter().collect())
    }
}

/// A copy in the shape `(n, 2)`. A list that is owned needs none: see [`Pairs`].
pub(crate) fn pairs_array<'py, V: Element>(py: Python<'py>, pairs: &[[V; 2]]) -> Array2<'py, V> {
    ArrayView2::from(pairs).to_pyarray(py)
}

/// A pair as Python's tuple. An array of two would become a list.
pub(crate) fn tuple<V>([x, y]: [V; 2]) -> (V, V) {
    (x, y)
}
