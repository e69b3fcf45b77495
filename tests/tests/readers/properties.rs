//! What holds for every agent's recordings.

use crate::recorded;
use crate::story::events;
use crate::support::contents;
use mc_rail_tests::sandbox::{Running, Sandbox};
use mc_rail_tests::wait_for;
use plugin_api::EventKind;
use serde_json::Value;
use std::fs;
use std::io::Write;

/// Follows a session while its steps are taken, killing the follower at random, and compares all that it
/// told with one later pass.
pub fn following_equals_a_later_pass(
    sandbox: &Sandbox,
    id: &str,
    seed: u64,
    steps: Vec<Box<dyn FnOnce() + '_>>,
) {
    let follow = || sandbox.spawn(&["summarize", id, "--follow", "--format", "json"]);
    let (mut random, count) = (fastrand::Rng::with_seed(seed), steps.len());
    let mut following = follow();
    for step in steps {
        step();
        // Not to wait for anything, but so that the follower meets the steps one by one.
        std::thread::sleep(std::time::Duration::from_millis(random.u64(0..20)));
        if random.usize(0..count) < 4 {
            drop(following);
            following = follow();
        }
    }
    let parse = |output: &str| output.lines().flat_map(serde_json::from_str).collect::<Vec<Value>>();
    let later = parse(&sandbox.run(&["summarize", id, "--fresh", "--format", "json"]).ok());
    let is_whole = |following: &Running| parse(&following.stdout()).len() >= later.len();
    wait_for(
        || format!("{later:#?} in {}{}", following.stdout(), following.stderr()),
        || is_whole(&following).then_some(()),
    );
    assert_eq!(parse(&following.terminate().ok()), later, "{id}");
}

fn follow_as_it_grows(agent: &str) {
    // A follower keeps open what a turn that never ends has left open.
    let has_ended = |name: &&String| name.starts_with(agent) && !name.ends_with("permission");
    for (seed, name) in (0..).zip(recorded::all_with_logs().iter().filter(has_ended)) {
        let sandbox = recorded::home(name);
        let primary = recorded::listed(&sandbox);
        let mut lines = Vec::new();
        for (path, content) in contents(&sandbox.root) {
            if path.extension().is_none_or(|ending| ending != "jsonl") {
                continue;
            }
            let (text, mut time) = (String::from_utf8(content).unwrap(), String::new());
            let kept = usize::from(path == primary);
            fs::write(&path, text.split_inclusive('\n').take(kept).collect::<String>()).unwrap();
            for line in text.split_inclusive('\n').skip(kept) {
                let record: Value = serde_json::from_str(line).unwrap();
                let written = record["toolCalls"][0]["timestamp"].as_str().or(record["timestamp"].as_str());
                time = time.max(written.unwrap_or_default().to_owned());
                lines.push((time.clone(), path.clone(), line.to_owned()));
            }
        }
        lines.sort_by_key(|(time, ..)| time.clone());
        let append = |(_, path, line): (String, std::path::PathBuf, String)| -> Box<dyn FnOnce()> {
            Box::new(move || {
                fs::File::options().append(true).open(path).unwrap().write_all(line.as_bytes()).unwrap()
            })
        };
        following_equals_a_later_pass(
            &sandbox,
            primary.to_str().unwrap(),
            seed,
            lines.into_iter().map(append).collect(),
        );
    }
}

#[test]
fn copilot_cli_followed_and_killed_equals_a_later_pass() {
    follow_as_it_grows("copilot-cli");
}

#[test]
fn gemini_cli_followed_and_killed_equals_a_later_pass() {
    follow_as_it_grows("gemini-cli");
}

#[test]
fn claude_code_followed_and_killed_equals_a_later_pass() {
    follow_as_it_grows("claude-code");
}

#[test]
fn codex_followed_and_killed_equals_a_later_pass() {
    follow_as_it_grows("codex");
}

#[test]
fn pi_followed_and_killed_equals_a_later_pass() {
    follow_as_it_grows("pi");
}

#[test]
fn a_log_s_start_gives_the_start_of_its_events() {
    for name in recorded::all_with_logs() {
        let sandbox = recorded::home(&name);
        let log = recorded::listed(&sandbox);
        let own = || events(&log).into_iter().filter(|event| event.is_primary()).collect::<Vec<_>>();
        let (text, whole) = (fs::read_to_string(&log).unwrap(), own());
        let first_line = whole[0].location.line as usize;
        for (end, _) in text.match_indices('\n').skip(first_line.saturating_sub(1)) {
            fs::write(&log, &text[..=end]).unwrap();
            let mut start = own();
            // An end that the log does not mark is believed only because nothing follows.
            start.pop_if(|last| matches!(last.kind, EventKind::TurnEnded | EventKind::UserText));
            assert!(whole.starts_with(&start), "{name} up to byte {end}");
        }
    }
}

/// Replaces one value somewhere in a record by one of another type.
pub fn damage(value: &mut Value, random: &mut fastrand::Rng) {
    let mut inner: Vec<&mut Value> = match value {
        Value::Object(members) => members.values_mut().collect(),
        Value::Array(items) => items.iter_mut().collect(),
        _ => Vec::new(),
    };
    if !inner.is_empty() && random.u8(0..8) > 0 {
        return damage(inner.swap_remove(random.usize(0..inner.len())), random);
    }
    let odd =
        ["null", "-1", "9223372036854775807", r#""""#, r#""é\n<\"#, "[]", "[[]]", "{}", r#""../…""#, "true"];
    *value = serde_json::from_str(odd[random.usize(0..odd.len())]).unwrap_or_else(|_| "/".into());
}

#[test]
fn records_that_are_damaged_dropped_or_doubled_give_located_events_and_no_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    for name in recorded::all_with_logs() {
        let sandbox = recorded::home(&name);
        let log = recorded::listed(&sandbox);
        let session = host_shim::sessions::Session::open(&log).unwrap();
        let records: Vec<Value> =
            fs::read_to_string(&log).unwrap().lines().flat_map(serde_json::from_str).collect();
        for _ in 0..20 {
            let mut text = String::new();
            for mut record in records.clone() {
                (0..random.u8(0..3)).for_each(|_| damage(&mut record, &mut random));
                text += &format!("{record}\n").repeat([0, 1, 1, 1, 1, 2][random.usize(0..6)]);
            }
            fs::write(&log, text).unwrap();
            for event in host_shim::sessions::events(&session, true) {
                assert!(event.location.line > 0 && !event.location.source.is_empty(), "{name}: {event:?}");
            }
        }
    }
}
