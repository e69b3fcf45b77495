//! Summary logs that the first release saved halfway through each agent's sessions.
//!
//! Wording may change, so entries are compared by the records that they rest on.

use mc_rail_tests::artifacts;
use mc_rail_tests::sandbox::Sandbox;
use serde::Deserialize;
use serde_json::Value;
use std::collections::{BTreeSet, HashMap};
use std::fs;

/// A line of the fixture, as `scripts/pin/summary-logs` prints it.
#[derive(Deserialize)]
struct Sample {
    log: String,
    cut: Cut,
    killed: bool,
    id: String,
    saved: String,
}

/// How much of the session there was.
#[derive(Debug, Deserialize)]
struct Cut {
    history: Option<u32>,
    line: u64,
    /// The lines of each subagent's file, whose name ends with its id.
    children: HashMap<String, u64>,
}

#[derive(Debug, PartialEq, Deserialize)]
struct Entry {
    text: String,
    kind: String,
    evidence: Vec<Record>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
struct Record {
    source: String,
    history: Option<u32>,
    line: u64,
}

impl Cut {
    fn has(&self, record: &Record) -> bool {
        let place = |history: Option<u32>, line| (history.unwrap_or(u32::MAX), line);
        match self.children.iter().find(|(file, _)| file.ends_with(&record.source)) {
            Some((_, lines)) => record.line <= *lines,
            None => place(record.history, record.line) <= place(self.history, self.line),
        }
    }
}

impl Entry {
    fn tells_edits(&self) -> bool {
        self.kind == "change" || self.kind.starts_with("tests_")
    }
}

fn summarize(sample: &Sample, saved: Option<&str>) -> Vec<Entry> {
    let (sandbox, log) = (Sandbox::default(), artifacts::root().join("tests/fixtures").join(&sample.log));
    saved.map(|saved| sandbox.write(sandbox.summary_log(&sample.id), saved));
    let entries = sandbox.run(&["summarize", log.to_str().unwrap(), "--format", "json"]).json();
    serde_json::from_value(entries.into()).unwrap()
}

fn saved_texts(saved: &str) -> Vec<String> {
    let last: Value = serde_json::from_str(saved.lines().last().unwrap()).unwrap();
    serde_json::from_value(last["payload"]["entries"].clone()).unwrap()
}

/// `unbroken` is what today's rules make of the whole session in one go.
fn faults(sample: &Sample, unbroken: &[Entry]) -> Vec<String> {
    let (resumed, texts, cut) =
        (summarize(sample, Some(&sample.saved)), saved_texts(&sample.saved), &sample.cut);
    if !resumed.iter().map(|entry| &entry.text).take(texts.len()).eq(&texts) {
        return vec![format!("changed what was saved: {resumed:#?}")];
    }
    let (old, new) = resumed.split_at(texts.len());
    let cited = |entries: &[Entry], wanted: fn(&Entry) -> bool| -> BTreeSet<Record> {
        entries.iter().filter(|entry| wanted(entry)).flat_map(|entry| entry.evidence.clone()).collect()
    };
    let (told, told_edits) = (cited(old, |_| true), cited(old, |entry| entry.kind == "change"));
    let repeats = |entry: &&Entry| {
        let is_old = entry.evidence.iter().all(|record| cut.has(record));
        is_old && told.contains(&entry.evidence[0])
            || entry.tells_edits() && entry.evidence.iter().any(|record| told_edits.contains(record))
    };
    let (now_cited, edits_now_cited) = (cited(new, |_| true), cited(&resumed, Entry::tells_edits));
    // A reply or a run that was under way at the input's end was told then, by an earlier record.
    let is_early = |entry: &&Entry| {
        !sample.killed
            && entry.kind != "change"
            && unbroken.iter().all(|other| other.evidence[0] != entry.evidence[0])
    };
    let stands_for = |early: &Entry| {
        let source = &early.evidence[0].source;
        let is_next = |record: &Record| record.source == *source && !cut.has(record);
        unbroken.iter().find(|entry| entry.kind == early.kind && is_next(&entry.evidence[0]))
    };
    let told_early: Vec<&Entry> = old.iter().filter(is_early).filter_map(stands_for).collect();
    let is_lost = |entry: &&Entry| {
        let is_told = |other: &Entry| (&other.kind, &other.evidence[0]) == (&entry.kind, &entry.evidence[0]);
        if told_early.contains(entry) {
            return false;
        }
        // So were the last words taken for the reply, which Mission Control then writes once more.
        let is_its_copy =
            |other: &Entry| other.kind == "reply" && other.evidence[0].line + 1 == entry.evidence[0].line;
        if matches!(&*entry.kind, "reply" | "warning") && old.iter().any(is_its_copy) {
            return false;
        }
        let is_late = !cut.has(&entry.evidence[0]);
        // Edits are grouped by where a run ended, so only their records can be compared.
        let lacks = |record| match cut.has(record) {
            true => is_late && entry.tells_edits() && !edits_now_cited.contains(record),
            false => !now_cited.contains(record),
        };
        is_late && entry.kind != "change" && !new.iter().any(is_told) || entry.evidence.iter().any(lacks)
    };
    let repeated = new.iter().filter(repeats).map(|entry| format!("repeated {entry:?}"));
    repeated.chain(unbroken.iter().filter(is_lost).map(|entry| format!("lost {entry:?}"))).collect()
}

fn resumes_with_nothing_repeated_or_lost(agent: &str) {
    let file = artifacts::root().join("tests/fixtures/summary-logs/version-1.halfway.jsonl");
    let lines = fs::read_to_string(file).unwrap();
    let samples = lines.lines().map(|line| serde_json::from_str::<Sample>(line).unwrap());
    let (mut unbroken, mut found) = (HashMap::new(), Vec::new());
    for sample in samples.filter(|sample| sample.log.split('/').any(|folder| folder == agent)) {
        let unbroken = unbroken.entry(sample.log.clone()).or_insert_with(|| summarize(&sample, None));
        let Sample { log, cut, killed, .. } = &sample;
        found.extend(
            faults(&sample, unbroken)
                .iter()
                .map(|fault| format!("{log}, {cut:?}, killed: {killed}\n  {fault}")),
        );
    }
    assert!(unbroken.len() >= 3, "no samples of {agent}");
    assert!(found.is_empty(), "{}", found.join("\n"));
}

#[test]
fn mission_control() {
    resumes_with_nothing_repeated_or_lost("mission-control");
}

#[test]
fn claude_code() {
    resumes_with_nothing_repeated_or_lost("claude-code");
}

#[test]
fn codex() {
    resumes_with_nothing_repeated_or_lost("codex");
}

#[test]
fn pi() {
    resumes_with_nothing_repeated_or_lost("pi");
}
