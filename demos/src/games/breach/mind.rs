//! The AI of one side. The squad and the guards each have one, and neither sees through walls.

use std::time::Duration;

use anyhow::{Context, Result};
use defilade::layers::{Search, Sound, TurnThreat};
use defilade::prelude::*;
use defilade::query::{Term, cover_against, line_of_fire};

use super::{Order, POINTS, Pos, RIFLE};

/// What a side knows, as layers.
#[derive(Debug)]
pub(super) struct Mind {
    pub(super) stack: Stack,
    /// The other side's noises.
    pub(super) sound: LayerId<Sound>,
    /// Where a foe that nobody sees may be.
    pub(super) search: LayerId<Search>,
    /// What the foes in sight could shoot at after their next move.
    pub(super) danger: LayerId<TurnThreat>,
    pub(super) foes_in_sight: Vec<Pos>,
    /// Whether it has seen or heard anything. Until then, nobody leaves their post.
    pub(super) is_alert: bool,
}

impl Mind {
    pub(super) fn new(terrain: &Terrain, is_alert: bool) -> Result<Self> {
        let mut stack = Stack::new(terrain);
        let sound = stack.add("sound", Sound::new(terrain).with_fade(8.0)?)?;
        let search = stack.add("search", Search::new(terrain, Class::WALKING, 1.0)?)?;
        let danger = stack.add("danger", TurnThreat::new(terrain))?;
        Ok(Self { stack, sound, search, danger, foes_in_sight: Vec::new(), is_alert })
    }

    /// Looks and listens. This is the only place where the foes' true positions are read.
    pub(super) fn perceive(
        &mut self,
        terrain: &Terrain,
        friends: &[Pos],
        foes: &[Pos],
        elapsed: Duration,
    ) -> Result<()> {
        let Self { stack, sound, search, danger, foes_in_sight, is_alert } = self;
        let sees = |friend, foe| matches!(line_of_fire(terrain, friend, foe, RIFLE), Ok(Some(_)));
        foes_in_sight.clear();
        foes_in_sight.extend(foes.iter().filter(|&&foe| friends.iter().any(|&us| sees(us, foe))));

        for &friend in friends {
            stack[*search].look(terrain, friend, RIFLE)?;
        }
        stack.update(terrain, elapsed)?;
        let heard = friends.iter().find_map(|&friend| stack[*sound].origin(friend));
        if let Some(clue) = foes_in_sight.first().copied().or(heard) {
            stack[*search].seen_at(clue)?;
            *is_alert = true;
        }

        let rifle = Template::threat(RIFLE.radius())?.with_reach(Reach::Sight);
        stack[*danger].clear();
        for &foe in foes_in_sight.iter() {
            let turn = Turns::new(foe, POINTS).with_blocked(friends.iter().copied());
            stack[*danger].add(
                terrain,
                &MoveRange::new(terrain, &turn, Mix::new())?,
                &rifle,
                1.0,
            )?;
        }
        Ok(())
    }

    /// Where one soldier should go, by the safest way.
    pub(super) fn decide(
        &self,
        terrain: &Terrain,
        me: Pos,
        friends: &[Pos],
        caution: f32,
    ) -> Result<Order> {
        if !self.is_alert {
            return Ok(vec![me]);
        }
        let turn = Turns::new(me, POINTS)
            .with_allies(friends.iter().copied())
            .with_blocked(self.foes_in_sight.iter().copied())
            .with_safest_way(true);
        let range = MoveRange::new(terrain, &turn, &self.stack[self.danger])?;
        let exposure = |at: Pos| range.get(at).map_or(0.0, |it| it.exposure);
        let way = FlowField::new(terrain, &Goals::new(self.likeliest(terrain)), Mix::new())?;
        let way = |at: Pos| way.distance(at).unwrap_or(0.0);

        // With nobody in sight, only the way to the likeliest hiding place counts.
        let recipe = Recipe::of(Term::shots(RIFLE))
            .clamp(..=1.0)
            .plus(Term::flanks(RIFLE), 0.3)
            .plus(Term::cover(), 0.8 * caution)
            .plus(Term::input("exposure"), -0.02 * caution)
            .plus(Term::input("way"), -0.05);
        let foes = Vec::from_iter(self.foes_in_sight.iter().map(|&foe| (foe, RIFLE)));
        let area = Area::move_range(terrain, &range)
            .with_shooters(&foes)
            .with_input("exposure", &exposure)
            .with_input("way", &way);
        let spot = recipe.best(&self.stack, &area)?.context("a soldier can always stay put")?;
        range.route_to(spot.at).context("the spot is in range")
    }

    /// The cells that are nearly as likely as any to hide a foe.
    fn likeliest(&self, terrain: &Terrain) -> Vec<Pos> {
        let search = &self.stack[self.search];
        let most = search.likeliest().and_then(|at| search.get(at)).unwrap_or(0.0);
        let cells = terrain.grid().positions().into_iter();
        cells.filter(|&at| search.get(at) >= Some(0.95 * most)).collect()
    }
}

/// The foe with the least cover of all that a soldier has a shot at.
pub(super) fn pick_target(terrain: &Terrain, me: Pos, foes: &[Pos]) -> Option<Pos> {
    let has_shot = |&foe: &Pos| matches!(line_of_fire(terrain, me, foe, RIFLE), Ok(Some(_)));
    foes.iter().copied().filter(has_shot).min_by_key(|&foe| cover_against(terrain, foe, me).ok())
}
