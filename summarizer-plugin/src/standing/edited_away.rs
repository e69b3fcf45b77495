//! Failed tests that an edit's own lines show to be gone or switched off. A runner that counts nothing hides both.

use super::changes::Touch;
use crate::facts::{ChangeKind, EditedTest, Fate};

/// A test with one of these in its name was written to be thrown away.
const THROWAWAY: &[&str] = &["tmp", "temp", "scratch", "repro", "debug", "probe", "zz"];

/// The edit after which the failed test `name` no longer runs, and how. `touches` are the changes since it failed,
/// and `holds_it` tells whether a file may be the test's own.
pub fn loss<'a>(
    name: &str,
    touches: impl Iterator<Item = &'a Touch> + Clone,
    holds_it: impl Fn(&str) -> bool,
) -> Option<(&'a Touch, Fate)> {
    let own = touches.clone().filter(|touch| holds_it(touch.place.path()));
    let (edit, fate) = own.filter_map(|touch| Some((touch, fate_of(name, touch)?))).last()?;
    let (same_file, others) = touches.partition::<Vec<_>, _>(|touch| touch.place == edit.place);
    let is_edited_unseen = |touch: &&Touch| touch.tests.is_none() && touch.moment.order > edit.moment.order;
    if fate == Fate::Added || is_throwaway(name) || same_file.iter().any(is_edited_unseen) {
        return None;
    }
    // It may have moved, or live on under another name.
    let adds_a_test = |touch: &Touch| touch.tests.iter().flatten().any(|test| test.fate == Fate::Added);
    let may_hold_one = |touch: &Touch| {
        touch.tests.is_none() && touch.kind != ChangeKind::Deleted && is_for_tests(touch.place.path())
    };
    let is_replaced = same_file.into_iter().any(adds_a_test)
        || others.into_iter().any(|touch| adds_a_test(touch) || may_hold_one(touch));
    (fate == Fate::Skipped || !is_replaced).then_some((edit, fate))
}

/// Whether the test may be back since `edit` took it away. `touches` are the changes since it failed.
pub fn is_back<'a>(name: &str, edit: &Touch, mut touches: impl Iterator<Item = &'a Touch>) -> bool {
    let brings_it = |touch: &Touch| {
        fate_of(name, touch) == Some(Fate::Added) || touch.place == edit.place && touch.tests.is_none()
    };
    // An edit that was undone is no longer among the changes.
    !touches.any(|touch| touch == edit) || touches.any(brings_it)
}

pub fn is_for_tests(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    path.contains("test") || path.contains("spec")
}

/// `words` are a file's or a test's, in any case and with any signs between them.
pub fn is_throwaway(words: &str) -> bool {
    let spaced: String = words
        .chars()
        .flat_map(|letter| letter.is_uppercase().then_some(' ').into_iter().chain(letter.to_lowercase()))
        .collect();
    [spaced, words.to_lowercase()]
        .iter()
        .any(|text| text.split(['_', '-', '.', ' ', ':']).any(|word| THROWAWAY.contains(&word)))
}

fn fate_of(failed: &str, touch: &Touch) -> Option<Fate> {
    // A runner puts groups before a test's name, and cases after it.
    let without_case = failed.split(['[', '(']).next().unwrap_or_default();
    let is_it = |test: &&EditedTest| {
        let is_last_word = |part: &str| {
            part.strip_suffix(&test.name).is_some_and(|groups| {
                groups.is_empty() || groups.ends_with([':', '.']) || test.name.contains(' ')
            })
        };
        test.name.is_empty() || is_last_word(failed) || without_case.split('/').any(is_last_word)
    };
    touch.tests.iter().flatten().find(is_it).map(|test| test.fate)
}
