//! Watching a question as it runs, to explain one cell's score or why no cell has one.

use defilade_grid::{Cell, Topology};
use defilade_influence::{LayerRef, Stack};

use crate::candidates::{Candidates, LaneIndex, Lanes};
use crate::explanation::{Explanation, Part, Removal};
use crate::recipe::{Join, Operand, ShooterTerm, Step, Transform};

/// Follows one cell, or all of them, through the stages of a question.
#[derive(Default)]
pub(crate) struct Probe {
    /// The cell to follow, or `None` to follow all.
    cell: Option<Cell>,
    /// What removed the last followed cell before any was scored.
    removal: Option<Removal>,
    /// The step since which no followed cell has had a finite score.
    fatal_step: Option<String>,
    parts: Vec<Part>,
    /// For each nested recipe under way, where its parts start and the score that it set aside.
    nested: Vec<(usize, f32)>,
    /// The one cell's score so far.
    score: f32,
}

impl Probe {
    pub(crate) fn following(cell: Cell) -> Self {
        Self { cell: Some(cell), ..Self::default() }
    }

    /// Whether any followed cell is still a candidate and passes a test.
    fn any_left(&self, candidates: &Candidates, test: impl Fn(LaneIndex) -> bool) -> bool {
        match self.cell {
            Some(cell) => candidates.find(cell).is_some_and(test),
            None => candidates.indices().any(test),
        }
    }

    /// Notes the reason, if the last followed cell has just been removed.
    pub(crate) fn after_removal(
        &mut self,
        candidates: &Candidates,
        reason: impl FnOnce() -> Removal,
    ) {
        if self.removal.is_none() && !self.any_left(candidates, |_| true) {
            self.removal = Some(reason());
        }
    }

    /// Notes a step, given the scores of the recipes that hold it and the values that it read.
    pub(crate) fn after_step<T: Topology>(
        &mut self,
        stack: &Stack<T>,
        step: &Step,
        candidates: &Candidates,
        outer_scores: &[Vec<Lanes>],
        values: Option<&Vec<Lanes>>,
    ) {
        if self.removal.is_some() {
            return;
        }
        let words = match step {
            Step::Begin => String::new(),
            Step::Join(join, operand) => describe_join(stack, *join, operand),
            Step::Transform(transform) => describe_transform(transform),
        };
        let has_score = |index: LaneIndex| {
            outer_scores.iter().chain([&candidates.scores]).all(|scores| scores[index].is_finite())
        };
        if self.any_left(candidates, has_score) {
            self.fatal_step = None;
        } else {
            self.fatal_step.get_or_insert_with(|| words.clone());
        }

        let Some(index) = self.cell.and_then(|cell| candidates.find(cell)) else { return };
        let score = candidates.scores[index];
        let mut before = (self.parts.len(), std::mem::replace(&mut self.score, score));
        match step {
            Step::Begin => return self.nested.push(before),
            // The step that reads a nested recipe is listed ahead of that recipe's own steps.
            Step::Join(_, Operand::Nested) => before = self.nested.pop().unwrap_or(before),
            _ => {}
        }
        let (depth, change) = (self.nested.len(), score - before.1);
        let value = values.map(|values| values[index]);
        self.parts.insert(before.0, Part { step: words, depth, value, change, score });
    }

    /// What removed the last followed cell, if none is left.
    pub(crate) fn take_removal(&mut self) -> Option<Removal> {
        let by_step = self.fatal_step.take().map(|description| Removal::Step { description });
        self.removal.take().or(by_step)
    }

    pub(crate) fn into_explanation<P>(mut self, at: P, score: Option<f32>) -> Explanation<P> {
        Explanation { at, score, removal: self.take_removal(), parts: self.parts }
    }
}

pub(crate) fn layer_name<T: Topology>(stack: &Stack<T>, layer: LayerRef) -> String {
    stack.name(layer).unwrap_or_default()
}

fn describe_join<T: Topology>(stack: &Stack<T>, join: Join, operand: &Operand) -> String {
    let term = match operand {
        Operand::Layer(layer) => layer_name(stack, *layer),
        Operand::Constant(number) => number.to_string(),
        Operand::Nested => "the recipe below".into(),
        Operand::Distance => "distance".into(),
        Operand::Interest(_) => "interest".into(),
        Operand::Present => "present choice".into(),
        Operand::Input(name) => name.clone(),
        Operand::Shooters(ShooterTerm::Cover) => "cover".into(),
        Operand::Shooters(ShooterTerm::Shots(_)) => "shots".into(),
        Operand::Shooters(ShooterTerm::Flanks(_)) => "flanks".into(),
    };
    match join {
        Join::Plus(1.0) => format!("add {term}"),
        Join::Plus(weight) => format!("add {weight} × {term}"),
        Join::Times => format!("multiply by {term}"),
        Join::Min => format!("min with {term}"),
        Join::Max => format!("max with {term}"),
        Join::Mask => format!("mask by {term}"),
        Join::Require(range) => format!("require {term} {range}"),
    }
}

fn describe_transform(transform: &Transform) -> String {
    match transform {
        Transform::Invert => "invert".into(),
        Transform::Normalize => "normalize".into(),
        Transform::Clamp(range) => format!("clamp to {range}"),
        Transform::Threshold(level) => format!("threshold at {level}"),
        Transform::Curve(response) => format!("curve: {response}"),
    }
}
