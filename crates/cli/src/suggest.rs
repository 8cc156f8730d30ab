//! Messages for unknown keys and names, with the nearest known one.

/// Comparing costs the product of two lengths, so longer names are cut.
const COMPARED: usize = 64;
const LISTED: usize = 12;

pub(crate) fn unknown<'a>(
    what: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    let known: Vec<_> = known.into_iter().collect();
    let start = |text: &str| text[..text.floor_char_boundary(COMPARED)].to_lowercase();
    let distance = |other: &&&str| strsim::osa_distance(&start(name), &start(other));
    let Some(nearest) = known.iter().min_by_key(distance) else {
        return format!("unknown {what} `{name}`; none is defined");
    };
    let choices = match known.len() {
        2..=LISTED => format!(" The choices are `{}`.", known.join("`, `")),
        _ => String::new(),
    };
    format!("unknown {what} `{name}`; did you mean `{nearest}`?{choices}")
}

/// The name in lower case, and all that is one slip of the keyboard from that.
pub(crate) fn slips(name: &str) -> impl Iterator<Item = String> {
    let letters: Vec<_> = name.to_lowercase().chars().take(COMPARED).collect();
    let mut found = vec![letters.clone()];
    for at in 0..=letters.len() {
        let (head, tail) = letters.split_at(at);
        let rest = tail.get(1..).unwrap_or_default();
        found.push([head, rest].concat());
        if let [one, other, rest @ ..] = tail {
            found.push([head, &[*other, *one], rest].concat());
        }
        for letter in ('a'..='z').chain(['-', '.']) {
            found.extend([tail, rest].map(|end| [head, &[letter], end].concat()));
        }
    }
    found.into_iter().map(String::from_iter)
}

/// How the messages of serde and toml start, and what a designer should read instead.
const PLAINER: [(&str, &str); 5] = [
    ("wanted string or table", "expected a name in quotes, or a table with one key"),
    ("wanted exactly 1 element", "expected a table with one key"),
    ("invalid type: unit variant", "this name needs a value: write { name = value }"),
    ("expected table, found", "this name takes no value: write it alone, in quotes"),
    ("cannot recurse further", "lists and tables nest too deep"),
];

/// One of serde's messages in a scenario's terms. It lists the known names only in its text.
pub(crate) fn reworded(message: &str) -> String {
    let with_suggestion = |(prefix, what)| {
        let (name, known) = message.strip_prefix(prefix)?.rsplit_once("`, expected ")?;
        Some(unknown(what, name, known.split('`').skip(1).step_by(2)))
    };
    let plainer = || PLAINER.iter().find(|(start, _)| message.starts_with(start));
    let mismatch = || {
        let (found, expected) =
            message.strip_prefix("invalid type: ")?.rsplit_once(", expected ")?;
        Some(format!("expected {}, not {}", type_name(expected), type_name(found)))
    };
    [("unknown field `", "key"), ("unknown variant `", "name")]
        .into_iter()
        .find_map(with_suggestion)
        .or_else(|| Some(plainer()?.1.into()))
        .or_else(|| Some(format!("missing key{}", message.strip_prefix("missing field")?)))
        .or_else(mismatch)
        .unwrap_or_else(|| message.into())
}

fn type_name(serdes: &str) -> &str {
    match serdes {
        "f32" | "f64" => "a number",
        "sequence" | "a sequence" => "a list",
        "map" | "a map" => "a table",
        "path string" => "a string",
        _ if serdes.starts_with("struct ") => "a table",
        _ => serdes,
    }
}
