//! A full pass over a large log, its brief, its memory, and resuming it.

use crate::measure::{self, Row, in_turns, time, until_shown};
use crate::recordings;
use mc_rail_tests::artifacts;
use mc_rail_tests::log::Log;
use mc_rail_tests::sandbox::Sandbox;
use mc_rail_tests::terminal::{Terminal, key};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

const RUNS: usize = 15;
const LAST_ENTRY: &str = "Committed 5eed5ed";

fn generate(sandbox: &Sandbox, bytes: usize) -> Log {
    let log = Log::new(sandbox, "large");
    recordings::fill(&log, bytes);
    log.user("Finish").commit("5eed5ed", "Finish").reply("Finished.");
    // Else the kernel would write it out during the measurements.
    std::fs::File::open(&log.path).unwrap().sync_all().unwrap();
    log
}

/// From nothing, saving every entry.
fn full_pass(sandbox: &Sandbox, log: &Log) -> Command {
    let summaries = sandbox.home.join("sessions/summaries");
    if summaries.exists() {
        std::fs::remove_dir_all(summaries).unwrap();
    }
    sandbox.command(&["summarize", log.arg(), "--engine", "rules"])
}

fn first_screen(sandbox: &Sandbox, program: &Path, log: &Log) -> Duration {
    let began = Instant::now();
    let terminal = Terminal::program(sandbox, program, &[log.arg(), "--engine", "rules"], 120, 30);
    until_shown(&terminal, began, "the first frame", || terminal.text().contains("Prompt"));
    terminal.press(key::ALT_2);
    until_shown(&terminal, began, "the saved entries", || terminal.rail().contains(LAST_ENTRY))
}

pub fn run() -> Vec<Row> {
    let sandbox = Sandbox::default();
    let log = generate(&sandbox, 100_000_000);
    let peer = |program, arguments: &[&str]| {
        let mut command = sandbox.program(program);
        command.args(arguments).arg(&log.path);
        command
    };
    let jq = || peer("jq", &["-c", ".event_type"]);
    let brief = || sandbox.command(&["brief", log.arg()]);
    let [memory, brief_memory, jq_memory] =
        [full_pass(&sandbox, &log), brief(), jq()].map(|mut it| measure::peak_memory(&mut it));
    // With no plugin file beside it, the program uses its bundled copy, as after `cargo install`.
    let alone = sandbox.bin.join("mc-rail");
    std::fs::copy(artifacts::binary(), &alone).unwrap();
    let [ours, from_file, bundled, brief, jq, wc] = in_turns(RUNS, || {
        [
            measure::run(&mut full_pass(&sandbox, &log)),
            first_screen(&sandbox, &artifacts::binary(), &log),
            first_screen(&sandbox, &alone, &log),
            measure::run(&mut brief()),
            measure::run(&mut jq()),
            measure::run(&mut peer("wc", &["-l"])),
        ]
    });
    let resumed = |work, took: Duration| {
        let peer = format!("{:.0}% of the full pass", 100.0 * took.div_duration_f64(ours));
        Row { work, result: time(took), peer, target: "10%", met: took * 10 <= ours }
    };

    let larger = Sandbox::default();
    let larger_memory = measure::peak_memory(&mut full_pass(&larger, &generate(&larger, 1_000_000_000)));
    let (speedup, to_wc) = (jq.div_duration_f64(ours), ours.div_duration_f64(wc));
    vec![
        Row {
            work: "Summarize a 100 MB log",
            result: format!(
                "{}: {speedup:.1} times as fast as `jq`, {to_wc:.0} times as slow as `wc`",
                time(ours)
            ),
            peer: format!("`jq -c .event_type` {}; `wc -l` {}", time(jq), time(wc)),
            target: "7 times as fast as `jq`",
            met: speedup >= 7.0,
        },
        Row {
            work: "The brief of that log",
            result: format!(
                "{}: {:.1} times as fast as `jq`, in {brief_memory:.0} MB",
                time(brief),
                jq.div_duration_f64(brief)
            ),
            peer: format!("`jq` {}", time(jq)),
            target: "10 times as fast as `jq`",
            met: brief * 10 <= jq,
        },
        Row {
            work: "Peak memory",
            result: format!("{memory:.0} MB; for 1 GB {larger_memory:.0} MB"),
            peer: format!("`jq` {jq_memory:.0} MB"),
            target: "under 50 MB, and under 1.5 times as much for 1 GB",
            met: memory.max(larger_memory) < 50.0 && larger_memory < memory * 1.5,
        },
        resumed("First screen of the 100 MB log, resumed, with the plugin file", from_file),
        resumed("The same with the bundled plugin", bundled),
    ]
}
