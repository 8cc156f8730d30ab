use defilade_grid::Class;
use defilade_influence::Channel;
use defilade_layers::*;

use crate::world::*;

/// The numbers are in saved references, so they never change.
#[test]
fn names_and_types_give_the_same_fixed_channels() {
    let world = World::new(rooms());
    let options = Strength::tension(BLUE).of(Class::TRACKED).against(Class::FLYING).with_allies();
    let cases = [
        ("combat.0.enemy", world.combat.channel(Strength::enemy(RED)), 0x0100_04FF),
        (
            "combat.blue.tension.against-2.with-allies.of-tracked",
            world.combat.channel(options),
            0x0101_0912,
        ),
    ];
    for (name, typed, number) in cases {
        assert_eq!([world.named(name), world.combat.channel(Channel(number))], [typed; 2]);
    }
    let others: [(&str, Channel, u32); 4] = [
        ("crowd.green.friendly", Whose::Friendly(GREEN).into(), 0x0202_0200),
        ("assets.red.at-risk", AtRisk(RED).into(), 0x0300_0000),
        ("sight.blue.unseen-for", Sighting::UnseenFor(BLUE).into(), 0x0401_0400),
        ("ground.flying.blocked", Passage::Blocked(Class::FLYING).into(), 0x0502_0100),
    ];
    for (name, typed, number) in others {
        let layer = world.stack.entry(world.named(name)).unwrap().layer();
        assert_eq!(layer.channel_named(name.split_once('.').unwrap().1), Some(typed));
        assert_eq!(typed, Channel(number));
    }
}

#[test]
fn a_channel_gives_its_name_back() {
    let world = World::new(rooms());
    let names = "combat.red.enemy combat.blue.tension.with-allies.of-tracked.against-7 \
        crowd.green.friendly assets.red.at-risk assets.red.own sight.blue.unseen-for \
        ground.flying.blocked";
    for name in names.split(' ') {
        assert_eq!(world.stack.name(world.named(name)).as_deref(), Some(name));
    }
}

#[test]
fn unknown_channels_are_refused() {
    let world = World::new(rooms());
    let names = "combat.red combat.3.own combat.pink.own combat.red.own. combat.red.own.of-8 \
        combat.red.own.of-0.of-1 sight.red.own assets.blue.at-risk ground.boat.open gold.red.own";
    for name in names.split(' ') {
        assert!(world.stack.resolve(name).is_err(), "{name}");
    }
    assert!(world.stack.view(world.combat.channel(Whose::Own(RED))).is_err());
    assert!(world.stack.view(world.crowd.channel(Whose::Own(Faction(3)))).is_err());
}

#[test]
fn a_table_refuses_names_that_data_could_not_tell_apart() {
    for name in ["", "a.b", "0", "red"] {
        assert!(Factions::named(["red", name]).is_err(), "{name}");
    }
    for count in [0, 65, usize::MAX] {
        assert_eq!(Factions::new(count), Err(FactionError::Count));
    }
    assert_eq!(factions().set_stance(RED, RED, Stance::Hostile), Err(FactionError::Itself));
}
