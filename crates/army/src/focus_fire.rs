//! Focus fire without overkill: a greedy answer to the weapon-target assignment problem.
//!
//! Targets are taken in order of worth for their health. The first pass kills each that can be
//! killed, with shooters that have few other targets, and hands back each shot that the kill does
//! not need. The second pass puts the shots that are left on the best targets still standing.

use crate::{ArmyError, Fighter};

/// What one shooter fires at.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// The index of the target.
    pub target: usize,
    /// The index of the shooter's weapon.
    pub weapon: usize,
    /// What the shot takes from the target, after armour.
    pub damage: f32,
}

/// Chooses a target for each shooter's next shot, so as to kill what is worth most and waste little.
///
/// No target gets a shot that its death does not need. A shooter gets `None` only if it is dead or
/// not [ready](Fighter::ready_in), or all that it can hit from where it stands die without it. To
/// allow for missiles in flight, take their damage off their targets' health first.
///
/// The choice is greedy, so another may sometimes kill more.
///
/// # Errors
/// If a number is out of range, or a list has over [`Fighter::MAX_PER_SIDE`] fighters.
#[doc(alias("overkill", "target selection", "weapon-target assignment"))]
pub fn focus_fire(
    shooters: &[Fighter<'_>],
    targets: &[Fighter<'_>],
) -> Result<Vec<Option<Shot>>, ArmyError> {
    focus_fire_where(shooters, targets, |_, _| true)
}

/// Like [`focus_fire`], for a game in which walls block shots. A shooter fires only at targets for
/// which `is_clear(shooter, target)` holds, by their indices. Only pairs in range are asked about.
///
/// ```
/// use defilade_army::{Fighter, Weapon, focus_fire_where};
///
/// let rifle = [Weapon::new(10.0, 1.0, 6.0)];
/// let soldier = |x, health| Fighter::new([x, 0.0], health, &rifle);
/// let (ours, theirs) = ([soldier(0.0, 50.0)], [soldier(3.0, 5.0), soldier(-3.0, 50.0)]);
///
/// // The wounded one is behind a wall.
/// let shots = focus_fire_where(&ours, &theirs, |_, target| target != 0)?;
/// assert_eq!(shots[0].map(|shot| shot.target), Some(1));
/// # Ok::<(), defilade_army::ArmyError>(())
/// ```
///
/// # Errors
/// As for [`focus_fire`].
pub fn focus_fire_where(
    shooters: &[Fighter<'_>],
    targets: &[Fighter<'_>],
    is_clear: impl FnMut(usize, usize) -> bool,
) -> Result<Vec<Option<Shot>>, ArmyError> {
    Fighter::check_side("the shooters", shooters)?;
    Fighter::check_side("the targets", targets)?;
    let mut volley = Volley::new(shooters, targets, is_clear);

    let mut order: Vec<_> = (0..targets.len()).filter(|&it| targets[it].is_alive()).collect();
    let priority = |target: usize| targets[target].worth / targets[target].health;
    order.sort_by(|&a, &b| {
        priority(b).total_cmp(&priority(a)).then(targets[a].health.total_cmp(&targets[b].health))
    });
    order.retain(|&target| !volley.kill(target) && !volley.kill_by_exchange(target));
    for target in order {
        if !volley.kill(target) {
            for &(shooter, shot) in &volley.options[target] {
                volley.shots[shooter].get_or_insert(shot);
            }
        }
    }
    Ok(volley.shots)
}

struct Volley<'a> {
    targets: &'a [Fighter<'a>],
    /// For each target, the shooters that can hit it: first those that have fewest other targets.
    options: Vec<Vec<(usize, Shot)>>,
    /// For each shooter, its shot so far.
    shots: Vec<Option<Shot>>,
    /// For each target, the damage of the shots that kill it, less its health.
    excess: Vec<f64>,
    /// For each killed target, the shooters that could have hit it but were not needed.
    spares: Vec<Vec<(usize, Shot)>>,
}

impl<'a> Volley<'a> {
    fn new(
        shooters: &[Fighter<'_>],
        targets: &'a [Fighter<'a>],
        mut is_clear: impl FnMut(usize, usize) -> bool,
    ) -> Self {
        let mut lists: Vec<(usize, Vec<Shot>)> = Vec::new();
        for (index, shooter) in shooters.iter().enumerate() {
            if shooter.is_alive() && shooter.ready_in == 0.0 {
                let shots = targets.iter().enumerate().filter_map(|(target, it)| {
                    let weapon = shooter.weapon_against(it).filter(|_| it.is_alive())?;
                    Some(Shot { target, weapon, damage: it.damage_from(&shooter.weapons[weapon]) })
                });
                lists.push((index, shots.filter(|shot| is_clear(index, shot.target)).collect()));
            }
        }
        lists.sort_by_key(|(_, shots)| shots.len());
        let mut options = vec![Vec::new(); targets.len()];
        for (shooter, shots) in lists {
            shots.into_iter().for_each(|shot| options[shot.target].push((shooter, shot)));
        }
        let (excess, spares) = (vec![0.0; targets.len()], vec![Vec::new(); targets.len()]);
        Self { targets, options, shots: vec![None; shooters.len()], excess, spares }
    }

    /// The health that a target would have left if every free shooter fired at it.
    fn shortfall(&self, target: usize) -> f64 {
        let free = self.options[target].iter().filter(|it| self.shots[it.0].is_none());
        f64::from(self.targets[target].health) - free.map(|it| f64::from(it.1.damage)).sum::<f64>()
    }

    /// Kills a target with free shooters, or changes nothing and returns `false`.
    fn kill(&mut self, target: usize) -> bool {
        if self.shortfall(target) > 0.0 {
            return false;
        }
        let (mut left, mut spares) = (f64::from(self.targets[target].health), Vec::new());
        for &(shooter, shot) in &self.options[target] {
            if self.shots[shooter].is_none() && f64::from(shot.damage) <= left {
                self.shots[shooter] = Some(shot);
                left -= f64::from(shot.damage);
            } else if self.shots[shooter].is_none() {
                spares.push((shooter, shot));
            }
        }
        // Each shot that was passed over would finish the target, so the weakest does.
        let weakest = spares.iter().min_by(|a, b| a.1.damage.total_cmp(&b.1.damage));
        if let Some(&(shooter, shot)) = weakest.filter(|_| left > 0.0) {
            self.shots[shooter] = Some(shot);
            left -= f64::from(shot.damage);
        }
        (self.excess[target], self.spares[target]) = (-left, spares);
        self.release_needless(target);
        true
    }

    /// Frees the shooters without which a killed target still dies.
    fn release_needless(&mut self, target: usize) {
        for &(shooter, shot) in self.options[target].iter().rev() {
            if self.shots[shooter] == Some(shot) && f64::from(shot.damage) <= self.excess[target] {
                self.excess[target] -= f64::from(shot.damage);
                self.shots[shooter] = None;
                self.spares[target].push((shooter, shot));
            }
        }
    }

    /// Tries to kill a target with shooters that are busy with earlier kills, by putting free
    /// shooters that cannot reach this target in their places. The earlier kills always stand.
    fn kill_by_exchange(&mut self, target: usize) -> bool {
        let mut can_reach = vec![false; self.shots.len()];
        self.options[target].iter().for_each(|&(shooter, _)| can_reach[shooter] = true);
        let mut shortfall = self.shortfall(target);
        for option in 0..self.options[target].len() {
            let (busy, wanted) = self.options[target][option];
            let Some(old) = self.shots[busy].filter(|_| shortfall > 0.0) else { continue };
            let needed = f64::from(old.damage) - self.excess[old.target];
            self.spares[old.target].retain(|&(spare, _)| self.shots[spare].is_none());
            let mut spares = self.spares[old.target].iter();
            let found = spares.find(|it| !can_reach[it.0] && f64::from(it.1.damage) >= needed);
            if let Some(&(spare, new)) = found {
                (self.shots[busy], self.shots[spare]) = (None, Some(new));
                self.excess[old.target] = f64::from(new.damage) - needed;
                self.release_needless(old.target);
                shortfall -= f64::from(wanted.damage);
            }
        }
        self.kill(target)
    }
}
