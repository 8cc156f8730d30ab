#![no_main]

use defilade_fuzz::{checked, resaved};
use defilade_grid::Grid;
use defilade_maps::Problems;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let problems = checked(text.parse::<Problems>());
    assert_eq!(problems, checked(resaved(text).parse()));
    if let Some(problems) = problems {
        assert!(problems.iter().all(|problem| problem.accepts(problem.length())));
        checked(problems.check(&Grid::squares(4, 2).unwrap()));
    }
});
