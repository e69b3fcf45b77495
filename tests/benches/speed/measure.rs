//! Clocks, counters and their wording.

use mc_rail_tests::terminal::Terminal;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Row {
    pub work: &'static str,
    pub result: String,
    pub peer: String,
    pub target: &'static str,
    pub met: bool,
}

/// The sample that this share of them does not exceed.
pub fn percentile(samples: &[Duration], share: f64) -> Duration {
    let mut sorted = samples.to_vec();
    sorted.sort();
    sorted[(sorted.len() as f64 * share).ceil() as usize - 1]
}

pub fn median(samples: &[Duration]) -> Duration {
    percentile(samples, 0.5)
}

pub fn time(duration: Duration) -> String {
    match duration.as_secs_f64() {
        seconds @ 1.0.. => format!("{seconds:.2} s"),
        seconds @ 0.01.. => format!("{:.0} ms", seconds * 1e3),
        seconds @ 0.001.. => format!("{:.1} ms", seconds * 1e3),
        seconds => format!("{:.1} µs", seconds * 1e6),
    }
}

/// The time from `began` until `reached`, looked at more often than the tests do.
pub fn until(began: Instant, what: &str, mut reached: impl FnMut() -> bool) -> Duration {
    while !reached() {
        assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}");
        thread::sleep(Duration::from_micros(200));
    }
    began.elapsed()
}

/// The same for a screen, which is read only after new output: reading it all the time would take much of
/// a core from the program.
pub fn until_shown(
    terminal: &Terminal,
    began: Instant,
    what: &str,
    mut reached: impl FnMut() -> bool,
) -> Duration {
    let mut written = 0;
    loop {
        let patience = PATIENCE.saturating_sub(began.elapsed());
        written =
            terminal.writes_beyond(written, patience).unwrap_or_else(|| panic!("gave up waiting for {what}"));
        if reached() {
            return began.elapsed();
        }
    }
}

/// A number in one of a process's files under `/proc`.
pub fn counter(pid: u32, file: &str, name: &str) -> Option<u64> {
    let text = fs::read_to_string(format!("/proc/{pid}/{file}")).ok()?;
    text.lines()
        .find_map(|line| line.strip_prefix(name)?.strip_prefix(':')?.split_whitespace().next()?.parse().ok())
}

/// The time that a program takes, without its output.
pub fn run(command: &mut Command) -> Duration {
    let began = Instant::now();
    assert!(command.stdout(Stdio::null()).status().is_ok_and(|status| status.success()), "{command:?}");
    began.elapsed()
}

/// Each command's median time.
pub fn medians<const N: usize>(runs: usize, commands: impl Fn() -> [Command; N]) -> [Duration; N] {
    in_turns(runs, || commands().map(|mut command| run(&mut command)))
}

/// The median of each of a round's times. They are taken in turns, so that a change in the machine's load falls on all.
pub fn in_turns<const N: usize>(runs: usize, round: impl Fn() -> [Duration; N]) -> [Duration; N] {
    let rounds: Vec<_> = (0..runs).map(|_| round()).collect();
    std::array::from_fn(|who| median(&rounds.iter().map(|round| round[who]).collect::<Vec<_>>()))
}

/// What all of a process's threads have used so far.
pub fn processor_time(pid: u32) -> Duration {
    times(pid, 11)
}

/// The same for the children that this process has waited for, and theirs.
pub fn children_s_processor_time() -> Duration {
    times(std::process::id(), 13)
}

fn times(pid: u32, first_field: usize) -> Duration {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
    // The user's and the system's share, in hundredths of a second, counted from the field after the name.
    let shares = stat.rsplit_once(") ").unwrap().1.split(' ').skip(first_field).take(2);
    shares.map(|ticks| Duration::from_millis(10 * ticks.parse::<u64>().unwrap())).sum()
}

/// In MB, from a run of its own, because watching takes a share of the cores. The kernel's figure at
/// exit would include this process's own memory, from before the exec.
pub fn peak_memory(command: &mut Command) -> f64 {
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    let samples = std::iter::from_fn(|| {
        thread::sleep(Duration::from_millis(5));
        counter(child.id(), "status", "VmHWM")
    });
    let peak = samples.max().unwrap_or(0);
    assert!(child.wait().unwrap().success(), "{command:?}");
    peak as f64 * 1024.0 / 1e6
}
