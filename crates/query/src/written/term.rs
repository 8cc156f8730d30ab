//! Reading one written term.

use std::fmt;

use defilade_grid::Class;
use defilade_influence::{Curve, Reach, Template};
use defilade_vision::Sight;
use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::{ListAt, Steps};
use crate::recipe::{Operand, ShooterTerm, Step};

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Key {
    Asker,
    Interest,
    Input,
    Shooters,
    Shots,
    Flanks,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Shooters {
    Cover,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a weapon, such as { radius = 12 }")]
struct Weapon {
    radius: f32,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Asker {
    Distance,
    Present,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a template, such as { radius = 8 }")]
pub(super) struct Interest {
    radius: f32,
    curve: Option<Curve>,
    reach: Option<WrittenReach>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum WrittenReach {
    Direct,
    Walking,
    Sight,
}

impl Interest {
    pub(super) fn operand<E: Error>(self) -> Result<Operand<String>, E> {
        let reach = match self.reach {
            None | Some(WrittenReach::Direct) => Reach::Direct,
            Some(WrittenReach::Walking) => Reach::Walking(Class::WALKING),
            Some(WrittenReach::Sight) => Reach::Sight,
        };
        let template = Template::new(self.curve.unwrap_or(Curve::Linear), self.radius);
        Ok(Operand::Interest(template.map_err(E::custom)?.with_reach(reach)))
    }
}

/// Reads a term at a depth of nesting.
pub(super) struct TermAt(pub(super) usize);

/// The steps that make an operand ready, and the operand.
type Term = (Steps, Operand<String>);

impl<'de> DeserializeSeed<'de> for TermAt {
    type Value = Term;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Term, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for TermAt {
    type Value = Term;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            "a layer's name, a number, a list of steps, or a table such as \
             { asker = \"distance\" }",
        )
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Term, E> {
        Ok((Vec::new(), Operand::Layer(name.into())))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Term, E> {
        Ok((Vec::new(), Operand::Constant(number as f32)))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Term, E> {
        self.visit_f64(number as f64)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Term, E> {
        self.visit_f64(number as f64)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Term, A::Error> {
        let mut steps = vec![Step::Begin];
        steps.extend(ListAt(self.0 + 1).visit_seq(list)?);
        Ok((steps, Operand::Nested))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<Term, A::Error> {
        let operand = match table.next_key()?.ok_or_else(|| Error::invalid_length(0, &self))? {
            Key::Asker => match table.next_value()? {
                Asker::Distance => Operand::Distance,
                Asker::Present => Operand::Present,
            },
            Key::Interest => table.next_value::<Interest>()?.operand()?,
            Key::Input => Operand::Input(table.next_value()?),
            Key::Shooters => match table.next_value()? {
                Shooters::Cover => Operand::Shooters(ShooterTerm::Cover),
            },
            Key::Shots => Operand::Shooters(ShooterTerm::Shots(Sight::new(
                table.next_value::<Weapon>()?.radius,
            ))),
            Key::Flanks => Operand::Shooters(ShooterTerm::Flanks(Sight::new(
                table.next_value::<Weapon>()?.radius,
            ))),
        };
        match table.next_key::<IgnoredAny>()? {
            None => Ok((Vec::new(), operand)),
            Some(_) => {
                Err(Error::custom("a term has one key, such as `asker`, `interest` or `input`"))
            }
        }
    }
}
