//! Recipes as a designer writes them.

use defilade_grid::{Grid, Terrain};
use defilade_influence::{Curve, Reach, Template};
use defilade_query::{QueryError, Recipe, Response, Term, WrittenRecipe};
use defilade_vision::Sight;

use crate::worlds::World;

#[derive(Debug, serde::Deserialize)]
struct File {
    recipe: WrittenRecipe,
}

fn read(text: &str) -> Result<WrittenRecipe, toml::de::Error> {
    toml::from_str::<File>(text).map(|file| file.recipe)
}

fn world() -> World {
    World::new(Terrain::new(Grid::squares(3, 3).unwrap()), 1)
}

#[test]
fn every_step_and_term_means_what_its_method_does() {
    let written = read(
        r#"recipe = [
            { weights = { b = -1, a = 0.5 } },
            { add = "c" },
            { weight = -2, add = [{ add = 3 }, { multiply = [{ add = "d" }] }, "normalize"] },
            "invert",
            { min = 2.5 },
            { max = { asker = "distance" } },
            { mask = { input = "ours" } },
            { require = "a", at_least = 1 },
            { require = { asker = "present" }, at_least = 0, at_most = 0.5 },
            { clamp = [0, inf] },
            { threshold = 1 },
            { curve = "smooth" },
            { curve = { power = 2 } },
            { curve = { logistic = { middle = 0.5, steepness = 10 } } },
            { curve = { points = [[0, 0], [1, 5]] } },
            { interest = { radius = 8 } },
            { add = { interest = { radius = 4, curve = { power = 4 }, reach = "sight" } } },
            { add = { shooters = "cover" } },
            { require = { shots = { radius = 12 } }, at_least = 1 },
            { add = { flanks = { radius = 9 } }, weight = 2 },
            { prefer_near = 0.2 },
            { prefer_present = 1 },
        ]"#,
    )
    .unwrap();
    let World { stack, layers: [a, b, c, d], .. } = world();
    let watchful = Template::new(Curve::Power(4.0), 4.0).unwrap().with_reach(Reach::Sight);
    let built = Recipe::sum([(a, 0.5), (b, -1.0), (c, 1.0)])
        .plus(Recipe::of(3.0).times(Recipe::of(d)).normalize(), -2.0)
        .invert()
        .min(2.5)
        .max(Term::distance())
        .mask(Term::input("ours"))
        .require(a, 1.0..)
        .require(Term::present(), 0.0..=0.5)
        .clamp(0.0..)
        .threshold(1.0)
        .curve(Response::Smooth)
        .curve(Response::Power(2.0))
        .curve(Response::Logistic { middle: 0.5, steepness: 10.0 })
        .curve(Response::Points(vec![[0.0, 0.0], [1.0, 5.0]]))
        .interest(&Template::interest(8.0).unwrap())
        .plus(Term::interest(&watchful), 1.0)
        .plus(Term::cover(), 1.0)
        .require(Term::shots(Sight::new(12.0)), 1.0..)
        .plus(Term::flanks(Sight::new(9.0)), 2.0)
        .prefer_near(0.2)
        .prefer_present(1.0);
    assert_eq!(written.resolve(&stack), Ok(built));
    assert_eq!(written.names().collect::<String>(), "abcda");
}

#[test]
fn json_and_arrays_of_tables_read_the_same() {
    let inline = read(r#"recipe = [{ add = "a", weight = -1 }, { min = 2 }]"#).unwrap();
    let tables = "[[recipe]]\nadd = 'a'\nweight = -1\n[[recipe]]\nmin = 2";
    assert_eq!(read(tables).unwrap(), inline);
    let json = r#"[{"add": "a", "weight": -1}, {"min": 2}]"#;
    assert_eq!(serde_json::from_str::<WrittenRecipe>(json).unwrap(), inline);
}

#[test]
fn an_unknown_name_is_given_back() {
    let written = read(r#"recipe = [{ add = [{ add = "a.red" }] }]"#).unwrap();
    assert_eq!(written.resolve(&world().stack), Err(QueryError::UnknownName("a.red".into())));
}

#[test]
fn nesting_has_the_same_limit() {
    let nested = |depth| format!("recipe = {}[]{}", "[{add=".repeat(depth), "}]".repeat(depth));
    assert_eq!(read(&nested(16)).unwrap().resolve(&world().stack).unwrap().check(), Ok(()));
    assert_eq!(read(&nested(17)).unwrap_err().message(), "recipes may nest 16 deep at most");
}

#[test]
fn each_mistake_is_named_on_its_own_line() {
    let mistakes = [
        r#"{ ad = "a" }"#,
        r#""normalise""#,
        r#"{ add = "a", multiply = "b" }"#,
        r#"{ multiply = "a", weight = 2 }"#,
        r#"{ add = "a", at_most = 2 }"#,
        r#"{ require = "a" }"#,
        r#"{ require = "a", at_least = 2, at_most = 1 }"#,
        r#"{ weight = 2 }"#,
        r#"{ add = "a", weight = nan }"#,
        r#"{ add = 1e60 }"#,
        r#"{ add = true }"#,
        r#"{ add = { a = 1 } }"#,
        r#"{ add = { asker = "distance", input = "x" } }"#,
        r#"{ clamp = [0, 1, 2] }"#,
        r#"{ curve = { power = -1 } }"#,
        r#"{ curve = { points = [[0, 0], [1, 2, 3]] } }"#,
        r#"{ curve = { logistic = { middle = 0, steepness = 1, top = 2 } } }"#,
        r#"{ interest = { radius = -1 } }"#,
        r#"{ interest = { radius = 1, range = 2 } }"#,
        r#"{ interest = 8 }"#,
        r#"7"#,
    ];
    let messages = mistakes.map(|step| {
        let text = format!("recipe = [\n'invert',\n{step},\n]");
        let Err(error) = read(&text) else { return format!("{step}\n    is accepted") };
        assert_eq!(text[..error.span().unwrap().start].matches('\n').count(), 2, "{step}");
        format!("{step}\n    {}", error.message())
    });
    insta::assert_snapshot!(messages.join("\n"));
}
