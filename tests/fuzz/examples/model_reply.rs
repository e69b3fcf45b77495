//! Any text as a model's reply, and as text to redact. The parser is private to the summarizer and needs
//! nothing else of it, so its source is compiled in here.
#![no_main]

#[path = "../../../summarizer-plugin/src/model/parse.rs"]
mod parse;

libfuzzer_sys::fuzz_target!(init: log_text::remember("a-known-secret"), |reply: &str| {
    let redacted = log_text::redact(reply);
    assert_eq!(log_text::redact(&redacted), redacted, "redacting twice changed {reply:?}");
    let entries = parse::entries(reply).unwrap_or_default();
    assert!(entries.len() <= 6);
    for entry in entries {
        assert!(!entry.is_empty() && entry.chars().count() <= 600 && !entry.contains(char::is_control), "{entry:?}");
    }
});
