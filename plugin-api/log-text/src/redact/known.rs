//! The values of loaded credentials, which need no pattern.

use std::ops::Range;
use std::sync::{PoisonError, RwLock};

/// Shorter values are the dummies that local servers take, such as `ollama`, and ordinary words.
const MIN_LENGTH: usize = 8;

static VALUES: RwLock<Vec<String>> = RwLock::new(Vec::new());

/// Redacts this value from now on, for the life of the process.
pub fn remember(secret: &str) {
    let secret = secret.trim();
    let mut values = VALUES.write().unwrap_or_else(PoisonError::into_inner);
    if secret.len() >= MIN_LENGTH && !values.iter().any(|value| value == secret) {
        values.push(secret.to_owned());
    }
}

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let values = VALUES.read().unwrap_or_else(PoisonError::into_inner);
    let matches = values.iter().flat_map(|value| text.match_indices(value.as_str()));
    matches.map(|(start, value)| start..start + value.len()).collect()
}
