//! How numbers are named, and how they are written back.

use std::collections::BTreeSet;
use std::convert::Infallible;
use std::sync::Mutex;

use defilade_tune::Tuner;

/// Every text that a wide search tries, but for the first.
fn candidates(rules: &str, ranges: &str) -> BTreeSet<String> {
    let tried = Mutex::new(Vec::new());
    let tuner = Tuner::new(rules, ranges).unwrap().with_progress_bar(false).with_checks(2);
    let tuner = tuner.with_spread(1.0).with_generations(1).with_population(300);
    let record = |text: &str, _| {
        tried.lock().unwrap().push(text.to_owned());
        Ok::<_, Infallible>(0.0)
    };
    tuner.run(record).unwrap();
    tried.into_inner().unwrap().into_iter().skip(2).collect()
}

#[test]
fn only_the_named_numbers_change_however_the_file_was_saved() {
    let file = |a, b, c| {
        format!(
            "\u{feff}# café = 1\r\n[q.\"a b\"]\r\nsteps = [ 'x', {{ w={a},v = 1 }} ]   # 1\r\n\r\n\
             [[list]]\r\nn = 1\r\n[[list]]\r\n\tn   = {b}\r\nm.k = {c}"
        )
    };
    let ranges = "\u{feff}list.1 = { n = [16, 17, 1], m.k = [1000, 1001, 1] }\r\n\
                  [q.'a b']\r\nsteps.1.w = [1, 2, 1]";
    let mut all = BTreeSet::new();
    for a in ["1", "2"] {
        for b in ["16", "17"] {
            all.extend(["1000.0", "1001.0"].map(|c| file(a, b, c)));
        }
    }
    assert_eq!(candidates(&file("+1", "0x10", "1_0e2"), ranges), all);
}

#[test]
fn values_keep_to_the_range_and_its_steps() {
    for (range, values) in [
        ("[0, 0.3, 0.1]", &["0.0", "0.1", "0.2", "0.3"][..]),
        ("[-0.9, 0.1, 0.3]", &["-0.9", "-0.6", "-0.3", "0.0"]),
        ("[-3, 4, 2]", &["-3", "-1", "1", "3"]),
        ("[-0.25, 1, 1]", &["-0.25", "0.75"]),
    ] {
        let expected = values.iter().map(|value| format!("x = {value}")).collect();
        assert_eq!(candidates("x = 0", &format!("x = {range}")), expected);
    }
    for (range, places) in [("[0, 1]", 3), ("[0, 30]", 1), ("[0, 5000]", 1), ("[0, 1e-6]", 9)] {
        for text in candidates("x = 0", &format!("x = {range}")) {
            assert_eq!(text.split_once('.').unwrap().1.len(), places, "{text} in {range}");
        }
    }
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let rules = "name = 'a'\nlist = [1, 2]\n[gun]\nradius = 6";
    for (ranges, message) in [
        ("", "line 1 of the ranges: name from 1 to 1000 numbers, not 0"),
        ("\ngun.raduis = [1, 9]", "line 2 of the ranges: the rules have no `gun.raduis`; did you"),
        ("list.2 = [1, 9]", "no `list.2`; that list has 2 items"),
        ("list.01 = [1, 9]", "no `list.01`"),
        ("name = [1, 9]", "`name`: its type in the rules is string"),
        ("gun = [1, 9]", "`gun`: its type in the rules is table"),
        ("gun.radius = [1, 5]", "its value in the rules, 6, is outside"),
        ("gun.radius = 6", "a range is `[low, high]`"),
        ("gun.radius = [1, '9']", "a range is `[low, high]`"),
        ("gun.radius = [9, 1]", "low end must be below"),
        ("gun.radius = [1, inf]", "from -1e12 to 1e12"),
        ("gun.radius = [nan, 9]", "from -1e12 to 1e12"),
        ("gun.radius = [1, 9, 0]", "from 1 to 1e12 steps"),
        ("gun.radius = [1, 9, -1]", "from 1 to 1e12 steps"),
        ("gun.radius = [1, 9, 9]", "from 1 to 1e12 steps"),
        ("\n\ngun.radius 1", "line 3 of the ranges"),
    ] {
        let error = Tuner::new(rules, ranges).unwrap_err().to_string();
        assert!(error.contains(message), "{ranges}: {error}");
    }
    let error = Tuner::new("a = 1\nb", "a = [0, 2]").unwrap_err().to_string();
    assert!(error.starts_with("line 2 of the rules"), "{error}");
}
