//! Who wins a fight, by Lanchester's law of aimed fire: each side loses health as fast as the other
//! side's living units deal damage. For two sides of one kind of unit each, that is the square law.
//!
//! Stanescu, Barriga and Buro use the law's closed form for StarCraft, with a strength for each
//! unit that is learned from battles ("Using Lanchester Attrition Laws for Combat Prediction in
//! StarCraft", AIIDE 2015, <https://doi.org/10.1609/aiide.v11i1.12780>). The closed form has every
//! unit firing at every other from the start. This integrates the equations step by step instead,
//! so that range, arrival and what can hit what all count, and nothing has to be learned.
//!
//! Each fighter walks straight at the nearest enemy that it can hurt until one is in range, and then
//! drains that one's health at a steady rate. There are no single shots and no collisions, so a step
//! can run all the way to the next death or arrival.
//!
//! Both sides plan a step before either takes damage, so swapping the sides swaps the answer.

mod targets;

use targets::Targets;

use crate::body::length;
use crate::error::check_range;
use crate::{ArmyError, Fighter, Weapon};

/// One side of a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The first list of fighters.
    Ours,
    /// The second.
    Theirs,
}

/// How a fight is expected to end.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Forecast {
    /// The only side with anyone left. `None` if both are wiped out, time runs out, or the
    /// survivors cannot hurt each other.
    pub winner: Option<Side>,
    /// The share of our health that is left, less the share of theirs: from 1 for a win without a
    /// scratch to -1 for such a loss. Engage above one level and retreat below a lower one, so as
    /// not to dither.
    pub margin: f32,
    /// How long the fight lasts.
    pub seconds: f32,
    /// The health that each of our fighters has left.
    pub ours: Vec<f32>,
    /// The health that each of theirs has left.
    pub theirs: Vec<f32>,
}

/// Estimates who wins if both sides attack now, and what is left after at most `seconds`, which
/// may be infinite.
///
/// It weighs health, armour, damage, range, what can hit what, and who arrives in time. Fighters
/// close in by straight lines: give one that has a longer way its [`ready_in`](Fighter::ready_in).
/// It knows nothing of splash, healing, spells, kiting or chokes.
///
/// # Errors
/// If a number is out of range, or a side has over [`Fighter::MAX_PER_SIDE`] fighters.
#[doc(alias("Lanchester", "combat simulation", "engage", "retreat", "can_win"))]
pub fn forecast(
    ours: &[Fighter<'_>],
    theirs: &[Fighter<'_>],
    seconds: f32,
) -> Result<Forecast, ArmyError> {
    Fighter::check_side("our fighters", ours)?;
    Fighter::check_side("their fighters", theirs)?;
    check_range("a fight's time", seconds, 0.0..=f32::INFINITY)?;

    let [mut us, mut them] = [ours, theirs].map(Force::new);
    let (mut now, end) = (0.0, f64::from(seconds));
    let crowding = ((ours.len() + theirs.len()) as f64 / CROWD).clamp(1.0, MAX_CROWDING);
    let mut least_step = us.lifetime(&them).min(them.lifetime(&us)) * LEAST_STEP * crowding;
    for _ in 0..MAX_STEPS {
        us.list_living();
        them.list_living();
        let next_event = us.plan(&them, now).min(them.plan(&us, now));
        if next_event == f64::INFINITY || now >= end {
            break;
        }
        let step = next_event.max(least_step).min(end - now);
        us.fire(&mut them, step);
        them.fire(&mut us, step);
        us.walk(&them, step);
        them.walk(&us, step);
        now += step;
        least_step *= STEP_GROWTH;
    }

    let winner = match [&us, &them].map(|force| force.health.iter().any(|&left| left > 0.0)) {
        [true, false] => Some(Side::Ours),
        [false, true] => Some(Side::Theirs),
        _ => None,
    };
    let margin = (us.share_left() - them.share_left()) as f32;
    let [ours, theirs] = [us, them].map(|it| it.health.iter().map(|&left| left as f32).collect());
    Ok(Forecast { winner, margin, seconds: (now as f32).min(f32::MAX), ours, theirs })
}

/// A step runs to the next death or arrival, but lasts at least this share of the shortest time in
/// which the fight could end. So a large fight takes no more steps than a middling one.
const LEAST_STEP: f64 = 0.02;
/// Among more fighters than this, each event matters less, and the least step grows with their
/// number, up to so many times.
const CROWD: f64 = 80.0;
const MAX_CROWDING: f64 = 5.0;
/// The least step grows by this factor each step, which bounds the work in a fight that drags on.
const STEP_GROWTH: f64 = 1.01;
/// No fight of a size that is allowed needs this many steps. It only ends an endless chase.
const MAX_STEPS: usize = 10_000;
/// A fighter that has walked to within this distance of its range has arrived, whatever the rounding.
const RANGE_TOLERANCE: f64 = 1e-6;

/// A fighter's choice of enemy and weapon.
#[derive(Clone, Copy)]
struct Aim<'a> {
    target: usize,
    weapon: &'a Weapon,
    /// The health a second that it takes from the target, once in range.
    rate: f64,
    /// The gap between the two bodies, and the offset from its centre to the target's.
    gap: f64,
    offset: [f64; 2],
}

impl Aim<'_> {
    fn is_in_range(&self) -> bool {
        self.gap <= f64::from(self.weapon.range) + RANGE_TOLERANCE
    }

    /// What is in range comes first, then what is nearest, and then the best weapon for it.
    fn is_better_than(&self, other: &Self) -> bool {
        let key = |aim: &Self| {
            let merit = if aim.is_in_range() { aim.rate } else { aim.weapon.range.into() };
            (!aim.is_in_range(), aim.gap, -merit)
        };
        key(self) < key(other)
    }
}

/// One side, as the fight goes on.
struct Force<'a> {
    fighters: &'a [Fighter<'a>],
    health: Vec<f64>,
    points: Vec<[f64; 2]>,
    /// What each fighter does in this step: it fires if it is in range, and otherwise walks.
    aims: Vec<Option<Aim<'a>>>,
    has_fired: Vec<bool>,
    /// The soonest that an enemy could come in range of each. Until then it keeps its target.
    next_search: Vec<f64>,
    /// Those who were alive at the start of the step, where they stood then.
    living: Targets,
    top_speed: f32,
    /// Scratch: the health a second that each enemy is to lose.
    incoming: Vec<f64>,
}

impl<'a> Force<'a> {
    fn new(fighters: &'a [Fighter<'a>]) -> Self {
        Self {
            fighters,
            health: fighters.iter().map(|it| f64::from(it.health.max(0.0))).collect(),
            points: fighters.iter().map(|it| it.body.point.map(f64::from)).collect(),
            aims: vec![None; fighters.len()],
            has_fired: vec![false; fighters.len()],
            next_search: vec![0.0; fighters.len()],
            living: Targets::default(),
            top_speed: fighters.iter().map(|it| it.speed).fold(0.0, f32::max),
            incoming: Vec::new(),
        }
    }

    fn list_living(&mut self) {
        self.living.clear();
        for (index, fighter) in self.fighters.iter().enumerate() {
            if self.health[index] > 0.0 {
                self.living.push(index, fighter, self.points[index]);
            }
        }
    }

    /// How long this side would last if every enemy's every weapon hit it with its whole damage.
    fn lifetime(&self, enemy: &Self) -> f64 {
        let weapons = enemy.fighters.iter().flat_map(|fighter| fighter.weapons);
        let rate = |it: &Weapon| {
            f64::from(it.damage + it.bonus) * f64::from(it.hits) / f64::from(it.cooldown)
        };
        self.health.iter().sum::<f64>() / weapons.map(rate).sum::<f64>().max(f64::MIN_POSITIVE)
    }

    fn share_left(&self) -> f64 {
        let at_first: f64 = self.fighters.iter().map(|it| f64::from(it.health.max(0.0))).sum();
        if at_first > 0.0 { self.health.iter().sum::<f64>() / at_first } else { 0.0 }
    }

    /// Gives each fighter its aim, and returns the time until an enemy dies, or a fighter arrives or
    /// becomes ready. That is infinite if nobody can do anything.
    fn plan(&mut self, enemy: &Self, now: f64) -> f64 {
        self.incoming.clear();
        self.incoming.resize(enemy.health.len(), 0.0);
        let mut next_event = f64::INFINITY;
        for (index, fighter) in self.fighters.iter().enumerate() {
            let last = self.aims[index].take().filter(|aim| enemy.health[aim.target] > 0.0);
            if self.health[index] == 0.0 {
                continue;
            }
            let mut aim = last.and_then(|aim| self.follow(index, enemy, aim));
            if aim.is_none_or(|aim| !aim.is_in_range() && now >= self.next_search[index]) {
                aim = self.search(index, enemy);
                let spare = aim.map_or(0.0, |aim| aim.gap - longest_range(fighter));
                self.next_search[index] = now + spare / f64::from(fighter.speed + enemy.top_speed);
            }
            let Some(aim) = aim.filter(|aim| aim.is_in_range() || fighter.speed > 0.0) else {
                continue;
            };
            let wait = f64::from(fighter.ready_in) - now;
            self.aims[index] = (wait <= 0.0).then_some(aim);
            next_event = next_event.min(if wait > 0.0 {
                wait
            } else if aim.is_in_range() {
                self.incoming[aim.target] += aim.rate;
                enemy.health[aim.target] / self.incoming[aim.target]
            } else {
                let closing = fighter.speed + enemy.fighters[aim.target].speed;
                (aim.gap - f64::from(aim.weapon.range)) / f64::from(closing)
            });
        }
        next_event
    }

    /// A fighter's best aim among all enemies, or `None` if it can hurt none of them.
    fn search(&self, index: usize, enemy: &Self) -> Option<Aim<'a>> {
        let fighter = &self.fighters[index];
        best(fighter.weapons.iter().filter_map(|weapon| {
            let nearest = enemy.living.nearest(self.points[index], fighter.body.radius, weapon)?;
            // A weapon whose only damage is its bonus may do nothing to the nearest.
            self.aim(index, weapon, enemy, nearest).or_else(|| {
                let living = enemy.living.fighters.iter().filter(|&&it| enemy.health[it] > 0.0);
                best(living.filter_map(|&target| self.aim(index, weapon, enemy, target)))
            })
        }))
    }

    /// A fighter's aim at the target of its last step, now that both may have moved.
    #[inline]
    fn follow(&self, index: usize, enemy: &Self, last: Aim<'a>) -> Option<Aim<'a>> {
        match self.fighters[index].weapons {
            [weapon] => {
                let (gap, offset) = self.gap(index, enemy, last.target);
                (gap >= f64::from(weapon.min_range)).then_some(Aim { gap, offset, ..last })
            }
            all => best(all.iter().filter_map(|it| self.aim(index, it, enemy, last.target))),
        }
    }

    /// `None` if the weapon cannot hurt the target, or that is too near.
    #[inline]
    fn aim(
        &self,
        index: usize,
        weapon: &'a Weapon,
        enemy: &Self,
        target: usize,
    ) -> Option<Aim<'a>> {
        let (other, (gap, offset)) = (&enemy.fighters[target], self.gap(index, enemy, target));
        // What the last shot wastes is spread over all the shots that the kill takes.
        let shots = libm::ceil(f64::from(other.health) / f64::from(other.damage_from(weapon)));
        let rate = f64::from(other.health) / (shots * f64::from(weapon.cooldown));
        let aim = Aim { target, weapon, rate, gap, offset };
        (rate > 0.0 && gap >= f64::from(weapon.min_range)).then_some(aim)
    }

    /// The gap between a fighter and an enemy, and the offset between their centres.
    #[inline]
    fn gap(&self, index: usize, enemy: &Self, target: usize) -> (f64, [f64; 2]) {
        let offset = [0, 1].map(|axis| enemy.points[target][axis] - self.points[index][axis]);
        let radii = [self.fighters[index].body, enemy.fighters[target].body].map(|it| it.radius);
        ((length(offset) - f64::from(radii[0]) - f64::from(radii[1])).max(0.0), offset)
    }

    /// Those who are in range fire for one step. One whose target dies goes on to the next.
    fn fire(&mut self, enemy: &mut Self, step: f64) {
        for index in 0..self.aims.len() {
            let Some(mut aim) = self.aims[index].filter(Aim::is_in_range) else { continue };
            // A real weapon fires at the start of each cooldown, so on average it is half a shot
            // ahead of a steady stream of damage.
            let has_fired = std::mem::replace(&mut self.has_fired[index], true);
            let mut time =
                step + if has_fired { 0.0 } else { f64::from(aim.weapon.cooldown) / 2.0 };
            loop {
                let health = &mut enemy.health[aim.target];
                let to_kill = *health / aim.rate;
                // The margin lets a step that ends on a death really kill, whatever the rounding.
                if to_kill > time * (1.0 + 1e-9) {
                    *health -= aim.rate * time;
                    break;
                }
                if std::mem::take(health) > 0.0 {
                    enemy.living.remove(aim.target);
                }
                time = (time - to_kill).max(0.0);
                let next = self.search(index, enemy).filter(Aim::is_in_range);
                let Some(next) = next else { break };
                (aim, self.aims[index]) = (next, Some(next));
            }
        }
    }

    /// Those who are out of range walk for one step.
    fn walk(&mut self, enemy: &Self, step: f64) {
        for (index, aim) in self.aims.iter().enumerate() {
            let Some(aim) = aim.filter(|aim| !aim.is_in_range()) else { continue };
            // Two that are both walking share the distance, or a long step would swap them over.
            let speed = f64::from(self.fighters[index].speed);
            let is_walking = enemy.aims[aim.target].is_some_and(|it| !it.is_in_range());
            let other = if is_walking { enemy.fighters[aim.target].speed } else { 0.0 };
            // It heads a little inside its range, so that it can catch a target that moves on.
            let stop = 0.9 * f64::from(aim.weapon.range) + 0.1 * f64::from(aim.weapon.min_range);
            let time = step.min((aim.gap - stop) / (speed + f64::from(other)));
            let share = speed * time / length(aim.offset);
            let [x, y] = self.points[index];
            self.points[index] = [x + aim.offset[0] * share, y + aim.offset[1] * share];
        }
    }
}

#[inline]
fn best<'a>(aims: impl Iterator<Item = Aim<'a>>) -> Option<Aim<'a>> {
    aims.reduce(|best, aim| if aim.is_better_than(&best) { aim } else { best })
}

fn longest_range(fighter: &Fighter<'_>) -> f64 {
    fighter.weapons.iter().map(|weapon| weapon.range).fold(0.0, f32::max).into()
}
