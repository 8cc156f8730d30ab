use defilade_grid::{Class, Grid, Run, Terrain, Topology, Values};
use defilade_influence::{Layer, Source, SourceId};
use defilade_layers::*;

use crate::world::*;

fn front() -> World {
    let mut world = World::new(Terrain::new(Grid::squares(11, 3).unwrap()));
    world.unit(RED, [3, 1], 8.0);
    world.unit(BLUE, [7, 1], 8.0);
    world.unit(GREEN, [10, 1], 4.0);
    world.tick();
    world
}

#[test]
fn vulnerability_peaks_on_the_front() {
    let world = front();
    let names = ["own", "allied", "enemy", "balance", "tension", "vulnerability"];
    let read = |at| names.map(|name| world.value(&format!("combat.red.{name}"), at));
    assert_eq!(read([4, 1]), [6.0, 0.0, 2.0, 4.0, 8.0, 4.0]);
    assert_eq!(read([5, 1]), [4.0, 0.0, 4.0, 0.0, 8.0, 8.0]);
    assert_eq!(read([9, 1]), [0.0, 3.0, 4.0, -4.0, 4.0, 0.0]);
    assert_eq!(world.value("combat.red.balance.with-allies", [9, 1]), -1.0);
    assert_eq!(world.value("combat.blue.enemy", [9, 1]), 3.0);
    insta::assert_snapshot!(world.draw(&["combat.red.balance", "combat.red.vulnerability"]));
}

#[test]
fn a_truce_shows_at_once_and_may_be_one_sided() {
    let (mut world, mut factions) = (front(), factions());
    assert_eq!(world.value("combat.red.vulnerability", [5, 1]), 8.0);
    factions.set_stance_one_way(RED, BLUE, Stance::Neutral).unwrap();
    world.stack[world.combat].set_factions(&factions).unwrap();
    assert_eq!(world.value("combat.red.vulnerability", [5, 1]), 0.0);
    assert_eq!(world.value("combat.red.allied", [5, 1]), 0.0);
    assert_eq!(world.value("combat.blue.vulnerability", [5, 1]), 8.0);
}

#[test]
fn anti_air_frightens_only_fliers() {
    let (mut world, template) = (World::new(rooms()), linear(4.0));
    let gun = Unit::new(BLUE, Source::new(&template, [2, 2])).with_class(Class::TRACKED);
    world.stack[world.combat].insert(gun.with_targets([Class::FLYING])).unwrap();
    world.unit(BLUE, [2, 2], 10.0);
    world.tick();
    let read = |options: &str| world.value(&format!("combat.red.enemy.{options}"), [2, 2]);
    assert_eq!(["against-flying", "against-walking"].map(read), [11.0, 10.0]);
    assert_eq!(["of-tracked", "of-walking", "of-tracked.against-0"].map(read), [1.0, 10.0, 0.0]);
}

#[test]
fn a_unit_can_be_left_out_of_combat_and_of_fog() {
    let mut world = front();
    let asker = world.unit(RED, [4, 1], 100.0);
    world.tick();
    let without = |name, source: Option<SourceId>| {
        let share = world.stack.share(source.unwrap()).unwrap();
        let (mix, cell) =
            (world.stack.view(world.named(name)), world.terrain.grid().locate([4, 1]));
        let (view, cell) = (mix.unwrap().views()[0], cell.unwrap());
        let Values::Fixed(raw) = view.values() else { panic!("strength is in fixed point") };
        let mut raw = [raw[cell.index()]];
        assert!(share.is_in(view));
        share.subtract(Run::from(cell), &mut raw);
        raw[0] as f32 * view.scale()
    };
    assert_eq!(without("combat.red.own", world.stack[world.combat].source_id(asker)), 6.0);
    assert_eq!(without("fog.own", world.stack[world.fog].source_id(asker)), 6.0);
}

#[test]
fn a_refused_edit_changes_nothing() {
    let (mut world, template) = (front(), linear(4.0));
    let stranger = front().unit(RED, [0, 0], 1.0);
    let (id, gone) = (world.unit(RED, [0, 0], 1.0), world.unit(RED, [0, 0], 1.0));
    world.stack[world.combat].remove(gone).unwrap();
    world.tick();
    let combat = &mut world.stack[world.combat];
    let (before, source) = (combat.view().revision(), Source::new(&template, [1, 1]));
    let flier = |source| Unit::new(BLUE, source).with_class(Class::FLYING);
    let errors = [
        combat.move_to(stranger, [1, 1]),
        combat.remove(gone),
        combat.move_to(id, [11, 0]),
        combat.set_velocity(id, [f32::NAN, 0.0]),
        combat.replace(id, flier(source.with_strength(f32::INFINITY))),
        combat.replace(id, Unit::new(Faction(3), source)),
        combat.insert(flier(source.with_strength(1e30))).map(drop),
        combat.set_factions(&Factions::new(2).unwrap()),
    ];
    insta::assert_snapshot!(errors.map(|error| error.unwrap_err().to_string()).join("\n"));
    world.tick();
    assert_eq!(world.stack[world.combat].view().revision(), before);
}

#[test]
fn a_move_redoes_only_its_own_part_of_vulnerability() {
    let mut world = World::new(Terrain::new(Grid::squares(200, 200).unwrap()));
    let (unit, _) = (world.unit(RED, [50, 50], 8.0), world.unit(BLUE, [54, 50], 8.0));
    world.tick();
    let channel = world.combat.channel(Strength::vulnerability(RED));
    let before = world.stack.view(channel).unwrap().revision();
    world.stack[world.combat].move_to(unit, [52, 50]).unwrap();
    world.tick();
    let mix = world.stack.view(channel).unwrap();
    let area = mix.changes_since(&before).unwrap().map(|patch| patch.rows() * patch.top().len());
    assert!((1..400).contains(&area.sum::<usize>()));
    assert_eq!(world.stack.value(channel, [53, 50]).unwrap(), 12.0);
}
