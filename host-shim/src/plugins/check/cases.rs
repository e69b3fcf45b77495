//! What is checked.

use super::driver::{self, Driver, Rig, Step};
use super::verdict::Verdict;
use crate::plugins::Library;
use crate::plugins::table::CheckedTable;
use plugin_api::{
    Event, EventKind, FileAction, FileTouch, Location, Outcome, PRIMARY, Range, RowKind, Settings, StartMode,
    State, ToolKind, View,
};
use std::path::Path;

pub(super) struct Case {
    pub name: &'static str,
    pub description: &'static str,
    run: fn(&Rig) -> Step,
}

const fn case(name: &'static str, description: &'static str, run: fn(&Rig) -> Step) -> Case {
    Case { name, description, run }
}

pub(super) const CASES: &[Case] = &[
    case("table", "has this host's ABI version and layout, and names its own version", table),
    case("hook-order", "takes its hooks in any order, and can be destroyed unused", hook_order),
    case("start-stop", "can be started and stopped again and again, and keeps its entries", start_stop),
    case("ranges", "sends the entries that are asked for", ranges),
    case("restart", "repeats no entry when the session is sent again", restart),
    case("empty-events", "takes events of any kind, known or not, that hold nothing", empty_events),
    case("huge-events", "takes megabytes of odd text and thousands of files", huge_events),
    case("blocking", "takes thousands of events, and no hook waits", blocking),
    case("settings", "takes changed, empty and unreadable settings", settings),
    case("instances", "keeps two instances apart, and can be destroyed at work", instances),
    case("no-storage", "writes nothing when it is given no folder", no_storage),
    case("brief", "gives one brief for the same events, started or not, or has no brief hook", brief),
    case(
        "brief-instance",
        "gives that brief from an instance that is never started and writes nothing",
        brief_instance,
    ),
];

/// Runs in the child. `None` if there is no such check.
pub(in crate::plugins) fn run_case(
    name: &str,
    private_copy: &Path,
    entering: &dyn Fn(&str),
) -> Option<Verdict> {
    let case = CASES.iter().find(|case| case.name == name)?;
    // Beside the copy, so that the parent deletes it even after a crash.
    let home = private_copy.with_file_name(name);
    let table = match CheckedTable::open(private_copy) {
        Ok(table) => table,
        Err(defect) => return Some(Verdict::Failed(format!("It {defect}"))),
    };
    let library = Library { name: "under test".into(), identity: 0, table };
    let rig = Rig { library, home, entering, warning: Default::default(), slow_calls: Default::default() };
    let result = (case.run)(&rig);
    Some(result.err().or(rig.warning.into_inner().map(Verdict::Warning)).unwrap_or(Verdict::Passed))
}

fn require(holds: bool, otherwise: impl Into<String>) -> Step {
    if holds { Ok(()) } else { Err(Verdict::Failed(otherwise.into())) }
}

/// A session in which each turn has an edit, a test run and a commit.
fn session(turns: u64) -> Vec<Event> {
    let mut events = Vec::new();
    for turn in 1..=turns {
        let said =
            |kind, text: &str| Event { text: text.into(), outcome: Outcome::Succeeded, ..Event::new(kind) };
        let shell = |command: &str, output: &str| Event {
            tool_kind: ToolKind::Shell,
            tool: "bash".into(),
            command: command.into(),
            exit_code: Some(0),
            ..said(EventKind::ToolFinished, output)
        };
        let files = vec![FileTouch::new(FileAction::Edited, format!("src/part{turn}.py"))];
        events.push(Event { outcome: Outcome::Unknown, ..said(EventKind::UserText, "Fix the next part.") });
        for result in [
            Event {
                tool_kind: ToolKind::Files,
                tool: "hash_edit".into(),
                files,
                ..said(EventKind::ToolFinished, "")
            },
            shell("pytest -q", &format!("{turn} passed in 0.10s")),
            shell("git commit -am Fix", &format!("[main {turn:07x}] Fix part {turn}")),
        ] {
            let result = Event { call_id: format!("call_{}", events.len()), ..result };
            let (tool_kind, tool, call_id, command) =
                (result.tool_kind, result.tool.clone(), result.call_id.clone(), result.command.clone());
            events.extend([
                Event { tool_kind, tool, call_id, command, ..Event::new(EventKind::ToolStarted) },
                result,
            ]);
        }
        events.push(said(EventKind::TurnEnded, &format!("Part {turn} is fixed.")));
    }
    recorded(events)
}

/// Gives each event its place in a log, and says that the log ends there for now.
fn recorded(mut events: Vec<Event>) -> Vec<Event> {
    for (line, event) in (1..).zip(&mut events) {
        event.location = Location { source: PRIMARY.into(), part: 1, line };
        event.position = line;
        event.time_ms = 1_767_225_600_000 + line as i64 * 1000;
    }
    events.push(Event::new(EventKind::CaughtUp));
    events
}

fn summarize(plugin: &mut Driver, events: &[Event]) -> Step<View> {
    plugin.start(StartMode::Remember)?;
    plugin.send(events)?;
    let view = plugin.settle()?;
    require(view.status.state != State::Paused, format!("It paused: {}", view.status.error))?;
    Ok(view)
}

/// Runs `steps` on a new instance, and destroys it.
fn with_instance(rig: &Rig, steps: impl FnOnce(&mut Driver) -> Step) -> Step {
    let mut plugin = rig.create("check")?;
    steps(&mut plugin)?;
    plugin.destroy();
    Ok(())
}

fn table(rig: &Rig) -> Step {
    if rig.library.version().is_empty() {
        rig.warn("Its version is empty, so people cannot tell its builds apart.".into());
    }
    Ok(())
}

fn hook_order(rig: &Rig) -> Step {
    let hooks: [fn(&mut Driver) -> Step; 6] = [
        |plugin| plugin.brief().map(drop),
        |plugin| plugin.render(Range::newest(128)).map(drop),
        |plugin| plugin.stop(),
        |plugin| plugin.configure(&driver::settings()),
        |plugin| plugin.send(&session(1)),
        |plugin| plugin.start(StartMode::Once),
    ];
    rig.create("unused")?.destroy();
    for first in 0..hooks.len() {
        let mut plugin = rig.create(&format!("order-{first}"))?;
        hooks.iter().cycle().skip(first).take(hooks.len()).try_for_each(|hook| hook(&mut plugin))?;
        plugin.destroy();
    }
    Ok(())
}

fn start_stop(rig: &Rig) -> Step {
    with_instance(rig, |plugin| {
        let started = summarize(plugin, &session(2))?;
        require(started.status.state != State::Stopped, "Its state is still MC_STATE_STOPPED after start.")?;
        for _ in 0..10 {
            plugin.start(StartMode::Remember)?;
            plugin.start(StartMode::Once)?;
            plugin.stop()?;
            plugin.stop()?;
        }
        let stopped = plugin.settle()?;
        if stopped.status.state != State::Stopped {
            rig.warn(
                "Its state is not MC_STATE_STOPPED after stop, so the Stop button seems to do nothing."
                    .into(),
            );
        }
        require(stopped.entries.starts_with(&started.entries), "It lost or changed entries on being stopped.")
    })
}

fn ranges(rig: &Rig) -> Step {
    with_instance(rig, |plugin| {
        let all = summarize(plugin, &session(3))?;
        let (count, newest) = (all.status.entry_count, all.entries.last().map_or(0, |entry| entry.number));
        require(
            count == newest,
            format!("Its entry_count is {count}, but its newest entry is number {newest}."),
        )?;
        let oldest = all.entries.first().map_or(1, |entry| entry.number);
        let (next, beyond) = (oldest.saturating_add(1), newest.saturating_add(1));
        for (first, max) in [(0, 0), (0, 1), (oldest, 2), (next, 1), (newest, u64::MAX), (beyond, 5)] {
            let range = Range { first, max };
            let wanted = range.select(&all.entries);
            let view = plugin.view_when(range, "send older entries", |view| {
                wanted.is_empty() || !view.entries.is_empty()
            })?;
            require(
                view.entries == wanted,
                format!("It sent other entries for first_entry {first} and max_entries {max}."),
            )?;
        }
        Ok(())
    })
}

fn restart(rig: &Rig) -> Step {
    with_instance(rig, |plugin| {
        let before = summarize(plugin, &session(3))?.status.entry_count;
        plugin.send(&[Event::new(EventKind::Restart)])?;
        plugin.send(&session(3))?;
        let after = plugin.settle()?.status.entry_count;
        require(
            before == after,
            format!("It had {before} entries before MC_EVENT_RESTART, and {after} after the same events."),
        )
    })
}

fn empty_events(rig: &Rig) -> Step {
    with_instance(rig, |plugin| {
        plugin.start(StartMode::Once)?;
        let signals = [EventKind::Restart, EventKind::CaughtUp, EventKind::InputEnded];
        let records = EventKind::ALL.iter().filter(|kind| !signals.contains(kind));
        let codes = records.map(|&kind| kind as u32).chain([u32::MAX]);
        for code in [signals[0] as u32].into_iter().chain(codes).chain([signals[1] as u32, signals[2] as u32])
        {
            plugin.send_blank(code)?;
        }
        plugin.settled_brief()?;
        plugin.settle().map(drop)
    })
}

fn huge_events(rig: &Rig) -> Step {
    let text = "%s%n \0 \x1b[2J 日本語 \u{202E} 🦀 and a long line\n".repeat(1 << 15);
    let files: Vec<_> = (0..5000).map(|n| FileTouch::new(FileAction::Written, format!("out/{n}"))).collect();
    let event = |kind| Event {
        text: text.clone(),
        title: text.clone(),
        command: text.clone(),
        files: files.clone(),
        ..Event::new(kind)
    };
    let events = [EventKind::UserText, EventKind::ToolFinished, EventKind::TurnEnded].map(event);
    with_instance(rig, |plugin| {
        summarize(plugin, &recorded(events.into())).and_then(|_| plugin.settled_brief()).map(drop)
    })
}

fn blocking(rig: &Rig) -> Step {
    with_instance(rig, |plugin| {
        plugin.start(StartMode::Once)?;
        for batch in session(300).chunks(50) {
            plugin.send(batch)?;
            plugin.render(Range::newest(128))?;
        }
        plugin.send(&[Event::new(EventKind::InputEnded)])?;
        plugin.settle().map(drop)
    })
}

fn settings(rig: &Rig) -> Step {
    let unknown = r#"{"agent":{"summarizer":{"engine":"rules","later":[null,{}]}},"providers":{}}"#;
    let unreadable = Settings { problem: "settings.json is not valid JSON.".into(), ..driver::settings() };
    with_instance(rig, |plugin| {
        plugin.send(&recorded(Vec::new()))?;
        for settings in
            [Settings { json: unknown.into(), ..driver::settings() }, unreadable, Settings::default()]
        {
            plugin.configure(&settings)?;
            plugin.settle()?;
        }
        Ok(())
    })
}

fn instances(rig: &Rig) -> Step {
    let (mut busy, mut quiet) = (rig.create("busy")?, rig.create("quiet")?);
    let before = summarize(&mut quiet, &session(1))?;
    summarize(&mut busy, &session(3))?;
    require(quiet.settle()?.entries == before.entries, "One instance's events changed another's entries.")?;
    busy.send(&session(20)[session(3).len() - 1..])?;
    busy.destroy();
    require(quiet.settle()?.entries == before.entries, "Destroying one instance changed another's entries.")?;
    quiet.destroy();
    Ok(())
}

fn no_storage(rig: &Rig) -> Step {
    let mut plugin = rig.create_in("check", None)?;
    summarize(&mut plugin, &session(2))?;
    plugin.destroy();
    require(!rig.home.exists(), "It wrote under the home folder although storage was empty.")
}

fn brief(rig: &Rig) -> Step {
    with_instance(rig, |plugin| {
        plugin.stop()?;
        plugin.send(&session(3))?;
        let stopped = plugin.settled_brief()?;
        let rows = || stopped.iter().flat_map(|brief| &brief.rows);
        if let Some(row) =
            rows().find(|row| matches!(row.kind, RowKind::Goal | RowKind::Agent | RowKind::Git))
        {
            rig.warn(format!(
                "It sends a row of the kind {}, which the host makes itself and ignores.",
                row.kind.name()
            ));
        }
        let lines = 1..session(3).len() as u64;
        let is_known =
            |record: &Location| record.source == PRIMARY && record.part == 1 && lines.contains(&record.line);
        require(
            rows().flat_map(|row| &row.evidence).all(is_known),
            "A row's evidence names a record that it was never sent.",
        )?;
        summarize(plugin, &[])?;
        require(plugin.settled_brief()? == stopped, "Its brief changed when it was started.")?;
        plugin.send(&[Event::new(EventKind::Restart)])?;
        plugin.send(&session(3))?;
        require(plugin.settled_brief()? == stopped, "Its brief changed when the same events were sent again.")
    })
}

fn brief_instance(rig: &Rig) -> Step {
    rig.create_for_brief("unused")?.destroy();
    let mut briefs = Vec::new();
    for mut plugin in [rig.create_for_brief("check")?, rig.create_in("check", None)?] {
        plugin.send(&session(3))?;
        plugin.configure(&driver::settings())?;
        briefs.push(plugin.settled_brief()?);
        plugin.destroy();
    }
    require(
        briefs[0] == briefs[1],
        "An instance from create_for_brief gives another brief than one from create.",
    )?;
    require(!rig.home.exists(), "It wrote under the home folder although storage was empty.")
}
