//! Following sessions as they grow, and as they do not.

use crate::measure::{Row, counter, median, percentile, time, until};
use mc_rail_tests::log::Log;
use mc_rail_tests::sandbox::Sandbox;
use mc_rail_tests::terminal::{Terminal, key};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

/// Measured once on magi-code's own summarizer, from the end of a turn to its request.
pub const BUILT_IN_DELAY: Duration = Duration::from_millis(1500);
pub const IDLE_TIME: Duration = Duration::from_secs(15);

/// A screen that is summarizing, and has shown all that the log holds.
fn screen(sandbox: &Sandbox, log: &Log) -> Terminal {
    log.commit("5eed5ed", "Begin");
    let terminal = Terminal::sized(sandbox, &[log.arg(), "--engine", "rules"], 120, 30);
    terminal.press(key::ALT_2).submit("/summarize-start").wait_in_rail("Committed 5eed5ed");
    terminal
}

/// Appends commits at uneven intervals, and times each until its hash is `shown`.
fn delays(log: &Log, shown: impl Fn() -> String) -> Vec<Duration> {
    let mut random = fastrand::Rng::with_seed(1);
    let delay = |number: u32| {
        thread::sleep(Duration::from_millis(random.u64(50..100)));
        let (hash, began) = (format!("c{number:06x}"), Instant::now());
        log.commit(&hash, "Next");
        until(began, &hash, || shown().replace('\n', "").contains(&hash))
    };
    (0..50).map(delay).collect()
}

pub fn latency() -> Vec<Row> {
    let sandbox = Sandbox::default();
    let (log, plain) = (Log::new(&sandbox, "ours"), Log::new(&sandbox, "plain"));
    let terminal = screen(&sandbox, log.user("Work"));
    let ours = delays(&log, || terminal.rail());
    let tail = Terminal::program(&sandbox, Path::new("tail"), &["-f", plain.arg()], 120, 30);
    let floor = median(&delays(&plain, || tail.text()));
    vec![Row {
        work: "From an appended line to its entry on screen",
        result: format!("{}; slowest {}", time(median(&ours)), time(percentile(&ours, 1.0))),
        peer: format!("`tail -f` {}; the built-in {} †", time(floor), time(BUILT_IN_DELAY)),
        target: "a thirtieth of the built-in's",
        met: median(&ours) * 30 <= BUILT_IN_DELAY,
    }]
}

pub fn idle() -> Vec<Row> {
    let sandbox = Sandbox::default();
    let log = Log::new(&sandbox, "idle");
    log.user("Work");
    for number in 0..32 {
        log.child(&format!("child-{number}"), &format!("g{number}"), "Read").read("a.py", "pass");
    }
    let terminal = screen(&sandbox, &log);
    thread::sleep(Duration::from_secs(2));
    let sample = || (counter(terminal.pid(), "io", "rchar").unwrap(), terminal.output().len());
    let before = sample();
    thread::sleep(IDLE_TIME);
    let (read, drawn) = (sample().0 - before.0, sample().1 - before.1);
    vec![Row {
        work: "Idle, with 33 sources",
        result: format!("{read} bytes read and {drawn} drawn in {} s", IDLE_TIME.as_secs()),
        peer: "the built-in reads 5 MB a minute, with one source †".into(),
        target: "no reads, no redraws",
        met: (read, drawn) == (0, 0),
    }]
}

pub fn subagents() -> Vec<Row> {
    vec![crowd("32 subagents writing at once", 1, 32, 20), crowd("100 subagents in turn", 100, 1, 3)]
}

/// Runs waves of subagents that each make some commits, and waits for the entry of each commit.
fn crowd(work: &'static str, waves: usize, at_once: usize, commits: usize) -> Row {
    let sandbox = Sandbox::default();
    let log = Log::new(&sandbox, "parent");
    log.user("Work").commit("5eed5ed", "Begin");
    let host = sandbox.spawn(&["summarize", log.arg(), "--follow", "--engine", "rules"]);
    host.wait_for("5eed5ed");
    let (mut waits, mut lost) = (Vec::new(), 0);
    for wave in 0..waves {
        let numbers = wave * at_once..(wave + 1) * at_once;
        let children: Vec<_> =
            numbers.map(|number| (number, log.child(&format!("child-{number}"), "g", "Commit"))).collect();
        let commit = |(number, child): &(usize, Log), index: usize| {
            let hash = format!("c{number:03x}{index:03x}");
            child.read("a.py", &"pass\n".repeat(500)).commit(&hash, &format!("Step {index}"));
            (hash, Instant::now())
        };
        let mut awaited: Vec<_> = thread::scope(|scope| {
            let write = |child| {
                scope.spawn(move || (0..commits).map(|index| commit(child, index)).collect::<Vec<_>>())
            };
            let writers: Vec<_> = children.iter().map(write).collect();
            writers.into_iter().flat_map(|writer| writer.join().unwrap()).collect()
        });
        let deadline = Instant::now() + Duration::from_secs(10);
        while !awaited.is_empty() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
            let printed = host.stdout();
            waits.extend(
                awaited
                    .extract_if(.., |(hash, _)| printed.contains(hash.as_str()))
                    .map(|(_, at)| at.elapsed()),
            );
        }
        lost += awaited.len();
        for (_, child) in &children {
            log.child_ended(&child.reply("Done.").id, "completed", "Done.");
        }
    }
    let slowest = percentile(&waits, 1.0);
    Row {
        work,
        result: format!("{} commits reported; slowest after {}", waits.len(), time(slowest)),
        peer: format!("{} were made", waits.len() + lost),
        target: "none lost, none later than 1 s",
        met: lost == 0 && slowest < Duration::from_secs(1),
    }
}
