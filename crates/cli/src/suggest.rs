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

/// One of serde's messages in a scenario's terms. It lists the known names only in its text.
pub(crate) fn reworded(message: &str) -> String {
    let with_suggestion = |(prefix, what)| {
        let (name, known) = message.strip_prefix(prefix)?.rsplit_once("`, expected ")?;
        Some(unknown(what, name, known.split('`').skip(1).step_by(2)))
    };
    let suggestion = [("unknown field `", "key"), ("unknown variant `", "name")];
    suggestion.into_iter().find_map(with_suggestion).unwrap_or_else(|| {
        match (message.strip_prefix("missing field"), message.strip_suffix("expected f32")) {
            (Some(key), _) => format!("missing key{key}"),
            (_, Some(found)) => format!("{found}expected a number"),
            _ => message.into(),
        }
    })
}
