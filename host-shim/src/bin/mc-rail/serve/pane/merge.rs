//! Fits a backlog into one answer, because the next request may never come.

use super::lines::{Line, MAX_CHARACTERS};
use plugin_api::EntryKind::{self, *};
use std::cmp::Reverse;

const SEPARATOR: &str = " | ";
/// More than an answer can hold of any real lines.
const MAX_CANDIDATES: usize = 100;
/// So many of the newest test results and recoveries count as the latest state.
const LATEST_RESULTS: usize = 3;
const LATEST_STATE: u8 = 6;

fn weight(kind: EntryKind) -> u8 {
    match kind {
        Warning => 5,
        TestsFailed | Failure => 4,
        TestsPassed | Recovered | Published => 3,
        Commit | Question | TestsUnknown | Cancelled => 2,
        _ => 1,
    }
}

struct Group {
    text: String,
    weight: u8,
}

/// At most `room` texts, of which there must be three or more, in order. The newest line stands alone.
pub fn fit(lines: &[Line], room: usize) -> Vec<String> {
    let Some((newest, earlier)) = lines.split_last() else { return Vec::new() };
    let mut kept: Vec<(usize, u8)> = earlier.iter().map(|line| weight(line.kind)).enumerate().collect();
    let is_result =
        |index: usize| matches!(earlier[index].kind, TestsPassed | TestsFailed | TestsUnknown | Recovered);
    let latest = kept.iter_mut().rev().filter(|(index, _)| is_result(*index)).take(LATEST_RESULTS);
    latest.for_each(|(_, weight)| *weight = LATEST_STATE);
    kept.sort_by_key(|&(index, weight)| Reverse((weight, index)));
    kept.truncate(MAX_CANDIDATES);
    loop {
        let mut in_order: Vec<_> = kept.iter().map(|(index, _)| *index).collect();
        in_order.sort_unstable();
        let note = (kept.len() < earlier.len()).then(|| {
            let (missing, all) = (earlier.len() - kept.len(), lines.len());
            Group {
                text: format!("… Left out here: {missing} of {all} entries. `mc-rail summarize` has all."),
                weight: 0,
            }
        });
        let group =
            |index: usize| Group { text: earlier[index].text.clone(), weight: weight(earlier[index].kind) };
        if let Some(groups) =
            join(note.into_iter().chain(in_order.into_iter().map(group)).collect(), room - 1)
        {
            return groups.into_iter().map(|group| group.text).chain([newest.text.clone()]).collect();
        }
        kept.pop();
    }
}

/// Joins neighbours until there are few enough, the lightest first, so that a warning stays alone longest.
fn join(mut groups: Vec<Group>, room: usize) -> Option<Vec<Group>> {
    while groups.len() > room {
        let cost = |(index, pair): (usize, &[Group])| {
            let length = pair[0].text.chars().count() + SEPARATOR.len() + pair[1].text.chars().count();
            (length <= MAX_CHARACTERS).then(|| (pair[0].weight.max(pair[1].weight), length, index))
        };
        let (weight, _, index) = groups.windows(2).enumerate().filter_map(cost).min()?;
        let second = groups.remove(index + 1);
        groups[index] = Group { text: [&*groups[index].text, &second.text].join(SEPARATOR), weight };
    }
    Some(groups)
}

#[cfg(test)]
mod tests {
    use super::super::lines::Lines;
    use super::*;
    use host_shim::sessions::SourceNames;
    use plugin_api::Entry;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_backlog_fits_in_order_and_keeps_the_last_result(
            entries in prop::collection::vec((prop::sample::select(vec![Change, TestsPassed, TestsFailed, Warning]), 0..700usize), 1..40),
        ) {
            let mut lines = Lines::default();
            for (number, (kind, length)) in entries.into_iter().enumerate() {
                let entry = Entry { kind, text: format!("<{number}>{}", "é".repeat(length)), ..Entry::default() };
                lines.add(&entry, &SourceNames::default());
            }
            let texts = fit(&lines.all, 6);
            prop_assert!(texts.len() <= 6 && texts.iter().all(|text| text.chars().count() <= MAX_CHARACTERS));
            prop_assert!(lines.beyond(&texts).0.is_empty());
            let whole = texts.concat();
            let places: Vec<_> = lines.all.iter().filter_map(|line| whole.find(&line.text)).collect();
            prop_assert!(places.is_sorted());
            prop_assert_eq!(places.len() < lines.all.len(), whole.contains("Left out"));
            let result = lines.all.iter().rfind(|line| matches!(line.kind, TestsPassed | TestsFailed));
            prop_assert!(result.is_none_or(|result| whole.contains(&result.text)));
        }
    }
}
