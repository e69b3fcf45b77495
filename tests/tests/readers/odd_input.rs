//! Odd bytes change nothing else in the result.

use crate::support::*;
use host_shim::sessions::{Feed, FeedOptions, Session};
use host_shim::{Folders, Observer};
use mc_rail_tests::log::Log;
use mc_rail_tests::sandbox::{Finished, Sandbox};
use mc_rail_tests::{artifacts, wait_until};
use plugin_api::{Event, EventKind};
use std::fs;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;

fn recording() -> String {
    fs::read_to_string(artifacts::recording("0.104.0/fix-bug")).unwrap()
}

fn summarize(bytes: impl AsRef<[u8]>) -> Finished {
    let sandbox = Sandbox::default();
    sandbox.run(&["summarize", sandbox.write("log.jsonl", bytes).to_str().unwrap(), "--format", "json"])
}

#[test]
fn ordinary_oddities_change_no_entry() {
    let log = recording();
    let wanted = summarize(&log).texts();
    let in_every_record = |bytes: &[u8]| {
        let parts: Vec<&[u8]> = log.split(r#""payload":{"#).map(str::as_bytes).collect();
        parts.join(&[br#""payload":{"odd":""#, bytes, br#"","#].concat()[..])
    };
    let nested = format!(r#""payload":{{"deep":{}{},"#, "[".repeat(100_000), "]".repeat(100_000));
    let variants: [(&str, Vec<u8>); 11] = [
        ("BOM", format!("\u{FEFF}{log}").into()),
        ("CRLF", log.replace('\n', "\r\n").into()),
        ("blank lines", log.replace('\n', "\n \n\n").into()),
        ("NUL lines", log.replace('\n', "\n\0\0\0\n").into()),
        ("NULs before a record", log.replace('\n', "\n\0\0\0").into()),
        ("no last newline", log.trim_end().into()),
        ("all on one line", log.replace('\n', "").into()),
        ("lone surrogates", in_every_record(br"\ud83d")),
        ("a lone surrogate in output", log.replace("Ran 3 tests", r"\ud83d\nRan 3 tests").into()),
        ("invalid UTF-8", in_every_record(b"\xff\xc3")),
        ("deep nesting", log.replace(r#""payload":{"#, &nested).into()),
    ];
    for (name, bytes) in variants {
        let run = summarize(bytes);
        assert_eq!(run.stderr, "", "{name}");
        assert_eq!(run.texts(), wanted, "{name}");
    }
}

#[test]
fn damaged_lines_are_skipped_and_counted() {
    let log = recording();
    let (first, rest) = log.split_once('\n').unwrap();
    let run = summarize(format!("{first}\nnot JSON\n{{\"event_type\":\"tool_res\n{rest}"));
    assert_eq!(
        run.stderr,
        "mc-rail: Skipped 2 damaged lines in log.jsonl, first at line 2; the rest was read.\n"
    );
    assert_eq!(run.texts(), summarize(log).texts());
}

#[test]
fn a_failure_in_the_middle_of_megabytes_of_output_reaches_the_plugin() {
    let sandbox = Sandbox::default();
    let log = Log::new(&sandbox, "s");
    for lines in [250_000, 500_000] {
        log.bash("make", 0, &[&"noise\n".repeat(lines), "FAILED\n", &"noise\n".repeat(lines)].concat());
    }
    let mut results = crate::story::events(&log.path);
    results.retain(|event| event.kind == EventKind::ToolFinished);
    let has = |text: &str| results.iter().map(|result| result.text.contains(text)).collect::<Vec<_>>();
    assert_eq!([has("FAILED"), has(plugin_api::TEXT_LEFT_OUT)], [[true, true], [false, true]]);
}

#[test]
fn a_huge_result_is_read_by_its_ends_and_a_line_past_the_limit_is_skipped() {
    let sandbox = Sandbox::default();
    let log = Log::new(&sandbox, "s");
    log.bash("pytest | cat", 0, &format!("{}{FAIL}", "noise\n".repeat(1_000_000)));
    let file = fs::File::options().write(true).open(&log.path).unwrap();
    file.set_len(file.metadata().unwrap().len() + (129 << 20)).unwrap();
    log.raw("\n").tests_pass(3);
    let run = sandbox.run(&["summarize", "--format", "json"]);
    assert!(run.stderr.contains("Skipped 1 line longer than 128 MiB"), "{run:?}");
    assert_eq!(run.texts(), [FAILED, PASSED]);
}

#[test]
fn a_log_of_unknown_records_says_so() {
    let run = summarize(r#"{"event_type":"from_the_future","payload":{}}"#);
    assert!(run.stderr.contains("has no record that mc-rail knows") && run.stdout.is_empty(), "{run:?}");
    assert!(summarize("{\"a\":1}\n").failure().contains("is not a session log"));
}

struct Reader {
    observer: Observer,
    events: Vec<Event>,
}

impl Reader {
    fn new(sandbox: &Sandbox, path: &Path) -> Self {
        let session = Session::open(path).unwrap();
        let feed = Feed::open(&session, FeedOptions { follow: true, subagents: true }, Arc::new(|| {}));
        let folders = Folders { home: sandbox.home.clone(), project: sandbox.project.clone() };
        Reader { observer: Observer::new(session, feed, folders, Arc::new(|| {})), events: Vec::new() }
    }

    fn read_to_line(&mut self, line: usize) {
        wait_until("the line's events", || {
            self.observer.pump(|event| match event.kind {
                EventKind::Restart => self.events.clear(),
                EventKind::CaughtUp => {}
                _ => self.events.push(event.clone()),
            });
            self.events.last().map_or(0, |event| event.location.line) >= line as u64
        });
    }
}

#[test]
fn any_split_of_the_bytes_into_appends_gives_the_same_events() {
    let sandbox = Sandbox::default();
    let log = fs::read(artifacts::recording("0.104.0/moves-and-partials")).unwrap();
    let lines = |bytes: &[u8]| bytes.iter().filter(|byte| **byte == b'\n').count();
    let mut whole = Reader::new(&sandbox, &sandbox.write("whole.jsonl", &log));
    whole.read_to_line(lines(&log));
    for seed in 0..20 {
        let path = sandbox.write(format!("split-{seed}.jsonl"), "");
        let (mut reader, mut file) =
            (Reader::new(&sandbox, &path), fs::File::options().append(true).open(&path).unwrap());
        let (mut random, mut written) = (fastrand::Rng::with_seed(seed), 0);
        while written < log.len() {
            let largest = 1 << random.u32(0..14);
            let end = log.len().min(written + random.usize(1..=largest));
            file.write_all(&log[written..end]).unwrap();
            written = end;
            reader.read_to_line(lines(&log[..written]));
        }
        assert!(reader.events == whole.events, "seed {seed}");
    }
}
