//! The board among 20,000 old sessions, with 50 recent ones of 1 MB and with ten times as many.

use crate::live::{BUILT_IN_DELAY, IDLE_TIME};
use crate::measure::{Row, counter, in_turns, median, percentile, run, time, until_shown};
use crate::recordings::fill;
use mc_rail_tests::artifacts;
use mc_rail_tests::log::Log;
use mc_rail_tests::sandbox::Sandbox;
use mc_rail_tests::terminal::Terminal;
use std::fs::{self, File};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

const OLD_SESSIONS: usize = 20_000;
const PROJECTS: usize = 25;
const RUNS: usize = 15;

/// What is timed for one number of recent sessions.
struct Figures {
    first_rows: Duration,
    all_briefs: Duration,
    jq: Duration,
    /// From an appended record to its row and its alert.
    delays: Vec<Duration>,
    megabytes: f64,
    /// Bytes read, bytes drawn and inotify instances.
    idle: (u64, usize, usize),
}

pub fn all() -> Vec<Row> {
    let sandbox = Sandbox::default();
    for number in 0..OLD_SESSIONS {
        let log = Log::new(&sandbox, &format!("old-{number}"));
        log.user("Mend the cart").reply("Mended.");
        File::open(&log.path)
            .unwrap()
            .set_modified(SystemTime::now() - Duration::from_secs(3 * 86_400))
            .unwrap();
    }
    let mut recent = Vec::new();
    let [few, many] = [50, 500].map(|count| {
        recent.extend((recent.len()..count).map(|number| recent_session(&sandbox, number)));
        measure(&sandbox, &recent)
    });
    let both = |figure: &dyn Fn(&Figures) -> String| format!("{}; {}", figure(&few), figure(&many));
    let hold = |holds: &dyn Fn(&Figures) -> bool| holds(&few) && holds(&many);
    vec![
        Row {
            work: "The board's first rows, with 50 recent sessions; with 500",
            result: both(&|figures| time(figures.first_rows)),
            peer: format!("`jq` on a tenth of them {}", both(&|figures| time(figures.jq / 10))),
            target: "sooner",
            met: hold(&|figures| figures.first_rows < figures.jq / 10),
        },
        Row {
            work: "All of the board's briefs",
            result: both(&|figures| time(figures.all_briefs)),
            peer: format!("`jq` {}", both(&|figures| time(figures.jq))),
            target: "a fifth of `jq`'s",
            met: hold(&|figures| figures.all_briefs * 5 <= figures.jq),
        },
        Row {
            work: "From an appended record to its row and its alert",
            result: both(&|figures| {
                format!(
                    "{}, slowest {}",
                    time(median(&figures.delays)),
                    time(percentile(&figures.delays, 1.0))
                )
            }),
            peer: format!("the built-in {} †", time(BUILT_IN_DELAY)),
            target: "a thirtieth of the built-in's",
            met: hold(&|figures| median(&figures.delays) * 30 <= BUILT_IN_DELAY),
        },
        Row {
            work: "The board's peak memory",
            result: both(&|figures| format!("{:.0} MB", figures.megabytes)),
            peer: "a peer's index of 450 sessions, over 200 MB †".into(),
            target: "under 60 MB for 50",
            met: few.megabytes < 60.0,
        },
        Row {
            work: "An idle board",
            result: both(&|Figures { idle: (read, drawn, watchers), .. }| {
                format!("{read} bytes read, {drawn} drawn, {watchers} inotify")
            }),
            peer: "Linux allows a user 128 inotify instances".into(),
            target: "no reads, no redraws, at most 4",
            met: hold(&|figures| matches!(figures.idle, (0, 0, ..=4))),
        },
    ]
}

fn recent_session(sandbox: &Sandbox, number: usize) -> Log {
    let mut log = Log::new(sandbox, &format!("recent-{number}"));
    log.cwd = sandbox.root.join(format!("project-{}", number % PROJECTS));
    fs::create_dir_all(&log.cwd).unwrap();
    fill(&log, 1_000_000);
    log
}

fn measure(sandbox: &Sandbox, recent: &[Log]) -> Figures {
    let open = || {
        let began = Instant::now();
        let terminal = Terminal::program(sandbox, &artifacts::binary(), &["board"], 160, 40);
        let first_rows =
            until_shown(&terminal, began, "the first rows", || terminal.text().contains("Brief · "));
        let all_briefs =
            until_shown(&terminal, began, "all briefs", || !terminal.text().contains("Board · reading"));
        (terminal, first_rows, all_briefs)
    };
    let jq = || run(sandbox.program("jq").args(["-c", ".type"]).args(recent.iter().map(|log| &log.path)));
    let [first_rows, all_briefs, jq] = in_turns(RUNS, || {
        let (terminal, first_rows, all_briefs) = open();
        drop(terminal);
        [first_rows, all_briefs, jq()]
    });

    let (terminal, ..) = open();
    let delay = |(number, log): (usize, &Log)| {
        // Only one at a time has asked, so its row is the first.
        let goal = format!("Move fare table {number}.");
        log.user(&goal);
        thread::sleep(Duration::from_millis(fastrand::u64(50..100)));
        let (written, began) = (terminal.output().len(), Instant::now());
        log.reply("Which one should I keep?");
        let is_first =
            || terminal.text().lines().nth(1).is_some_and(|row| row.contains("asked") && row.contains(&goal));
        let delay =
            until_shown(&terminal, began, &goal, || is_first() && terminal.output()[written..].contains(&7));
        log.user("The first").reply("Moved.");
        delay
    };
    let delays = recent.iter().enumerate().take(30).map(delay).collect();

    thread::sleep(Duration::from_secs(2));
    let pid = terminal.pid();
    let sample = || (counter(pid, "io", "rchar").unwrap(), terminal.output().len());
    let before = sample();
    thread::sleep(IDLE_TIME);
    let descriptors = fs::read_dir(format!("/proc/{pid}/fd"))
        .unwrap()
        .flatten()
        .flat_map(|entry| fs::read_link(entry.path()));
    let watchers = descriptors.filter(|target| target.to_string_lossy().contains("inotify")).count();
    let idle = (sample().0 - before.0, sample().1 - before.1, watchers);
    let megabytes = counter(pid, "status", "VmHWM").unwrap() as f64 * 1024.0 / 1e6;
    Figures { first_rows, all_briefs, jq, delays, megabytes, idle }
}
