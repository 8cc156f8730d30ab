//! The rules of influence, worked out slowly in `f64`, and random sources to try them on.

use defilade_grid::{Cell, Class, Mix, Terrain, Topology};
use defilade_influence::{Curve, Reach, Source, Template};
use defilade_testkit::pick;
use defilade_vision::{Sight, field_of_view};
use proptest::prelude::*;
use proptest::sample::select;

/// A source that fits any map.
#[derive(Clone, Debug)]
pub(crate) struct Unit {
    pub(crate) template: Template,
    pub(crate) place: usize,
    pub(crate) offset: Option<[f32; 2]>,
    pub(crate) strength: f32,
}

pub(crate) fn any_template() -> impl Strategy<Value = Template> {
    let radius = select(&[0.0, 1.0, 1.5, 2.0, 3.0, 4.3, 7.0, 11.0, 40.0][..]);
    let reaches = [Reach::Walking(Class::WALKING), Reach::Walking(Class::FLYING), Reach::Sight];
    let reach = prop_oneof![Just(Reach::Direct), select(reaches.to_vec())];
    let budget = proptest::option::weighted(0.15, select(&[0.0, 1.0, 2.6][..]));
    (0..7usize, radius, reach, budget).prop_map(|(curve, radius, reach, budget)| {
        let curves = [
            Curve::Constant,
            Curve::Linear,
            Curve::Power(2.5),
            Curve::Exponential(0.7),
            Curve::Plateau(radius * 0.4),
            Curve::Ring(radius * 0.47),
            Curve::Table(vec![0.2, 1.0, 0.5]),
        ];
        let template = Template::new(curves[curve].clone(), radius).unwrap().with_reach(reach);
        match budget {
            Some(budget) => template.after_move(Class::WALKING, budget).unwrap(),
            None => template,
        }
    })
}

pub(crate) fn any_strength() -> impl Strategy<Value = f32> {
    prop_oneof![8 => -30.0..30.0f32, 1 => Just(0.5), 1 => -20_000.0..20_000.0f32]
}

pub(crate) fn any_unit() -> impl Strategy<Value = Unit> {
    let offset = proptest::option::weighted(0.2, [-0.3..0.3f32, -0.3..0.3f32]);
    (any_template(), 0..10_000usize, offset, any_strength())
        .prop_map(|(template, place, offset, strength)| Unit { template, place, offset, strength })
}

impl Unit {
    pub(crate) fn source(&self, terrain: &Terrain) -> Source<'_> {
        let at = pick(terrain.grid(), self.place);
        let [x, y] = terrain.grid().center_of(at);
        let source = match self.offset {
            None => Source::new(&self.template, at),
            Some([right, down]) => Source::at_point(&self.template, [x + right, y + down]),
        };
        source.with_strength(self.strength)
    }

    /// What the source adds to each slot.
    pub(crate) fn shares(&self, terrain: &Terrain) -> Vec<f64> {
        let (grid, template) = (terrain.grid(), &self.template);
        let home = grid.locate(pick(grid, self.place)).unwrap();
        let (class, budget) = template.first_move().unwrap_or((Class::WALKING, 0.0));
        let mut weights = vec![0.0f64; grid.frame().slots()];
        for (stand, _) in walk(terrain, class, home, budget) {
            let point = self.source(terrain).point().filter(|_| stand == home);
            let direct = |at| {
                let cell = grid.locate(at).unwrap();
                let distance = match point {
                    Some(_) if template.radius() == 0.0 => f32::from(cell != stand),
                    Some(point) => grid.distance_from_point(point, cell),
                    None => grid.distance(stand, cell),
                };
                (distance <= template.radius()).then_some((cell, f64::from(distance)))
            };
            let reached: Vec<_> = match template.reach() {
                Reach::Walking(class) => walk(terrain, class, stand, template.radius()),
                Reach::Sight => {
                    let all = field_of_view(terrain, grid.position(stand), Sight::new(1e6));
                    all.unwrap().into_iter().filter_map(direct).collect()
                }
                _ => grid.positions().into_iter().filter_map(direct).collect(),
            };
            for (cell, distance) in reached {
                weights[cell.index()] = weights[cell.index()].max(curve(template, distance));
            }
        }
        weights.iter().map(|weight| weight * f64::from(self.strength)).collect()
    }
}

fn curve(template: &Template, d: f64) -> f64 {
    let radius = f64::from(template.radius());
    match template.curve() {
        _ if radius == 0.0 => 1.0,
        Curve::Constant => 1.0,
        Curve::Linear => 1.0 - d / radius,
        &Curve::Power(p) => 1.0 - (d / radius).powf(p.into()),
        &Curve::Exponential(k) => f64::from(k).powf(d),
        &Curve::Plateau(r) => ((radius - d) / (radius - f64::from(r))).min(1.0),
        &Curve::Ring(r) => f64::from(u8::from(d >= r.into())),
        _ => (0.2 + 1.6 * d / radius).min(1.5 - d / radius),
    }
}

/// Bellman and Ford's method.
fn walk(terrain: &Terrain, class: Class, from: Cell, budget: f32) -> Vec<(Cell, f64)> {
    let mut reached = std::collections::BTreeMap::from([(from, 0.0)]);
    loop {
        let before = reached.clone();
        for (&cell, &cost) in &before {
            terrain.moves_out(cell, class, |step| {
                let total = cost + f64::from(step.cost());
                if total <= f64::from(budget) + 2e-6 {
                    let best = reached.entry(step.cell).or_insert(total);
                    *best = total.min(*best);
                }
            });
        }
        if reached == before {
            return reached.into_iter().collect();
        }
    }
}

/// The bits of every cell's value.
pub(crate) fn bits(topology: &impl Topology, values: &Mix) -> Vec<u32> {
    let mut bits = Vec::new();
    topology.for_each_cell(|cell| bits.push(values.get(cell).to_bits()));
    bits
}
