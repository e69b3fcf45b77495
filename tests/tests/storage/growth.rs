//! A live summary log after many subagents.

use crate::support::*;
use mc_rail_tests::log::Log;
use mc_rail_tests::sandbox::Sandbox;
use serde_json::Value;
use std::fs;

const SUBAGENTS: usize = 120;
const LIVE_ENTRIES: u32 = 40;

/// Many subagents have ended. Then the primary and one more take turns, with a checkpoint each.
fn followed() -> (Sandbox, Log, Vec<String>) {
    let (sandbox, log) = session();
    for number in 0..SUBAGENTS {
        let id = format!("{number:036}");
        log.child(&id, "g", "Work").commit(&format!("a{number:06}"), "Mend a part");
        log.child_ended(&id, "completed", "");
    }
    texts(&sandbox);
    let (following, last) = (follow(&sandbox), log.child("last", "g", "Work"));
    for number in 0..LIVE_ENTRIES {
        let hash = format!("b{number:06}");
        [&log, &last][number as usize % 2].commit(&hash, "Go on");
        following.wait_for(&hash);
    }
    let told = following.terminate().texts();
    (sandbox, log, told)
}

fn lines(sandbox: &Sandbox) -> Vec<String> {
    fs::read_to_string(sandbox.summary_log("s")).unwrap().split_inclusive('\n').map(Into::into).collect()
}

#[test]
fn positions_that_rest_are_seldom_written_again() {
    let (sandbox, log, told) = followed();
    let records: Vec<Value> =
        lines(&sandbox).iter().map(|line| serde_json::from_str(line).unwrap()).collect();
    let live = &records[records.len() - LIVE_ENTRIES as usize..];
    let positions = |record: &Value, key: &str| {
        record["payload"][key]["progress"]["positions"].as_object().map_or(0, |positions| positions.len())
    };
    let (whole, moved) = ["mc_rail", "mc_rail_step"]
        .map(|key| live.iter().map(|record| positions(record, key)).sum::<usize>())
        .into();
    assert!((1..2 * SUBAGENTS).contains(&whole) && moved <= 2 * live.len(), "{whole}, {moved}");
    assert!(live.iter().all(|record| record["payload"]["cursors"].as_object().unwrap().len() == 33));

    log.commit("c000000", "Go on");
    let resumed = sandbox.run(&SUMMARIZE).json();
    assert_eq!(resumed.len(), told.len() + 1);
    assert!(
        resumed
            .iter()
            .zip(&told)
            .all(|(entry, text)| entry["text"] == *text && entry["evidence"][0].is_object())
    );
}

#[test]
fn a_damaged_step_or_a_reader_that_knows_no_steps_repeats_nothing() {
    let (sandbox, _log, told) = followed();
    let mut saved = lines(&sandbox);
    sandbox.write(sandbox.summary_log("s"), saved.concat().replace("mc_rail_step", "unknown_key"));
    assert_eq!(texts(&sandbox), told);

    let last_but_one = saved.len() - 2;
    saved[last_but_one] = "garbled\n".into();
    sandbox.write(sandbox.summary_log("s"), saved.concat());
    assert_eq!(texts(&sandbox), told);
}
