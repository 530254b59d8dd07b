//! What a user is likely to have meant by a name that is not known.

use super::{code_point, quoted};

/// The one of `known` that `wrong` is most like, if it is like any. The first of equals wins.
pub(crate) fn nearest<S: AsRef<str>>(wrong: &str, known: impl IntoIterator<Item = S>) -> Option<S> {
    const LONGEST_COMPARED: usize = 120;
    const LEAST_LIKENESS: f64 = 0.6;
    let short = |text: &str| text[..text.floor_char_boundary(LONGEST_COMPARED)].to_lowercase();
    let wrong = short(wrong);
    let likeness = |name: &S| {
        let name = short(name.as_ref());
        let is_part =
            wrong.len().min(name.len()) >= 3 && (name.contains(&wrong) || wrong.contains(&name));
        let by_edits = strsim::normalized_damerau_levenshtein(&wrong, &name);
        if is_part { by_edits.max(LEAST_LIKENESS) } else { by_edits }
    };
    let alike = known.into_iter().map(|name| (likeness(&name), name));
    let alike = alike.filter(|&(likeness, _)| likeness >= LEAST_LIKENESS);
    alike.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, name)| name)
}

/// A hint to append to a message, or nothing.
#[cfg(feature = "import")]
pub(crate) fn did_you_mean<S: AsRef<str>>(
    wrong: &str,
    known: impl IntoIterator<Item = S>,
) -> String {
    let hint = |near: S| format!(" (did you mean {}?)", quoted(near.as_ref()));
    nearest(wrong, known).map(hint).unwrap_or_default()
}

/// What would be right in the place of `wrong`: the nearest of `known`, or else the first few.
pub(crate) fn suggestion<S: AsRef<str>>(wrong: &str, known: impl IntoIterator<Item = S>) -> String {
    let known: Vec<S> = known.into_iter().collect();
    match nearest(wrong, known.iter().map(S::as_ref)) {
        Some(name) => {
            // The two may look the same.
            let foreign = wrong.chars().find(|c| !c.is_ascii()).filter(|&c| !name.contains(c));
            let difference = foreign.map(|c| format!(" This one has {}", code_point(c)));
            format!("did you mean {}?{}", quoted(name), difference.unwrap_or_default())
        }
        None if known.is_empty() => "the file defines none".into(),
        None => format!("expected one of {}", listed(&known)),
    }
}

/// The first few names, each in backquotes.
pub(crate) fn listed(names: &[impl AsRef<str>]) -> String {
    const MOST_LISTED: usize = 40;
    let first = Vec::from_iter(names.iter().take(MOST_LISTED).map(|it| quoted(it.as_ref())));
    first.join(", ") + if names.len() > MOST_LISTED { ", …" } else { "" }
}
