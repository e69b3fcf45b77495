//! `mc-rail summarize`.

mod ending;
mod markdown;
mod printer;

use super::{Wakes, choose_session, notify, problem_of};
use crate::cli::{EntryFormat, Options, Target};
use crate::loader::loader;
use anyhow::bail;
use ending::Ending;
use host_shim::brief::{Git, Keeper};
use host_shim::sessions::{Feed, FeedOptions, Lookout, News, Session};
use host_shim::{Folders, Observer, Overrides, Setup};
use plugin_api::{EventKind, Range, StartMode, State};
use printer::Printer;
use std::collections::HashSet;
use std::io;

const PAGE: u64 = 1024;

pub struct Job {
    pub overrides: Overrides,
    pub feed: FeedOptions,
    pub format: EntryFormat,
    pub stores: bool,
}

pub fn run(
    folders: Folders,
    options: &Options,
    target: &Target,
    follow: bool,
    fresh: bool,
    format: EntryFormat,
) -> anyhow::Result<()> {
    let session = choose_session(&folders, target)?;
    let feed = FeedOptions { follow, subagents: !options.no_subagents };
    let mut overrides = options.overrides();
    if fresh {
        overrides.engine = Some("rules".into());
    }
    print(folders, session, Job { overrides, feed, format, stores: !fresh })
}

pub fn print(folders: Folders, session: Session, job: Job) -> anyhow::Result<()> {
    let wakes = Wakes::default();
    let ending = ending::watch(wakes.waker())?;
    let feed = Feed::open(&session, job.feed, wakes.waker());
    let mut setup = Setup::new(folders.clone(), job.overrides, loader());
    if job.feed.follow {
        setup.watch(wakes.waker());
    }
    let mut lookout = (job.feed.follow).then(|| Lookout::beside(folders.clone(), &session, wakes.waker()));
    let observer = Observer::new(session, feed, folders, wakes.waker());
    let mut observer = if job.stores { observer } else { observer.without_storage() };
    observer.apply(&setup);
    observer.start(StartMode::Once);

    let (mut printer, mut said) = (Printer::new(job.format, job.feed.subagents), HashSet::new());
    let (mut has_ended, mut generation) = (false, observer.generation());
    let mut keeper =
        (job.format == EntryFormat::Markdown && !job.feed.follow).then(|| Keeper::new(Git::Never));
    loop {
        if setup.refresh() {
            observer.apply(&setup);
        }
        observer.pump(|event| {
            has_ended = event.kind == EventKind::InputEnded;
            printer.names.observe(event);
            keeper.iter_mut().for_each(|keeper| keeper.observe(event));
        });
        if std::mem::replace(&mut generation, observer.generation()) != generation {
            printer.next = 1;
        }
        let status = observer.view(Range::newest(8)).status;
        let is_done =
            status.settled && (has_ended || status.state == State::Paused && setup.plugin().is_err());
        let is_paused =
            status.state == State::Paused && (is_done || status.settled && observer.is_caught_up());
        // Markdown's heading tells how the session stands.
        let may_print = job.format != EntryFormat::Markdown
            || is_done
            || is_paused
            || job.feed.follow && observer.is_caught_up();
        printer.knows_all_names = observer.is_caught_up();
        if may_print && printer.brief.is_none() {
            printer.brief = keeper.as_mut().and_then(|keeper| keeper.finish(&mut observer));
        }
        let is_printed = !may_print || print_new(&mut observer, &mut printer)?;

        let retry = (status.state == State::Retrying)
            .then(|| format!("{}. Trying again.", status.error.trim_end_matches('.')));
        let notices = setup.notices().iter().chain(observer.notices()).chain([&status.notice]).chain(&retry);
        notices
            .filter(|notice| !notice.is_empty() && said.insert((*notice).clone()))
            .for_each(|notice| notify(notice));
        while let Some(news) = lookout.as_mut().and_then(Lookout::news) {
            if let News::Replaced(other) = news {
                let id = other.own_id();
                notify(&format!(
                    "Session {id} has replaced this one. `mc-rail summarize --follow {id}` follows it."
                ));
            }
        }
        if is_printed && is_paused {
            bail!("{}", problem_of(&status));
        }
        if is_printed && is_done {
            return Ok(());
        }
        match ending.get() {
            Some(Ending::Interrupted) if !job.feed.follow => {
                bail!("Interrupted. Run it again to go on from what was saved.")
            }
            Some(_) => return Ok(()),
            None => wakes.wait(),
        }
    }
}

/// False while the plugin is still fetching some entries.
fn print_new(observer: &mut Observer, printer: &mut Printer) -> io::Result<bool> {
    loop {
        let first = printer.next;
        let view = observer.view(Range { first, max: PAGE });
        printer.print(&view.entries, observer.session())?;
        if printer.next == first {
            // A plugin that has nothing under way will send no more, whatever it counts.
            return Ok(first > view.status.entry_count || view.status.settled);
        }
    }
}
