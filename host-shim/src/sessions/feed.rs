//! A session's events, for a host to take at its own pace.

use super::process::Process;
pub(crate) use super::reading::Update;
use super::reading::head_start::{self, Handover};
use super::reading::{BATCHES_AHEAD, Batch, Follower, Message, Plan};
use super::session::Session;
use crate::Waker;
use plugin_api::{Event, EventKind, PRIMARY};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

/// From this size on, a thread that reads ahead saves more time than it costs.
const LARGE_LOG_BYTES: u64 = 8 << 20;
/// The same where many logs are read, and so the threads' memory is used again.
const SIZABLE_LOG_BYTES: u64 = 128 << 10;

#[derive(Clone, Copy, Debug)]
pub struct FeedOptions {
    /// Whether to wait for more at the end, or to send [`EventKind::InputEnded`].
    pub follow: bool,
    pub subagents: bool,
}

/// Whether a thread reads what is recorded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ReadAhead {
    Never,
    IfLarge,
    IfSizable,
}

/// Where an [`Observer`](crate::Observer) gets its events.
pub struct Feed {
    ready: Batch,
    origin: Origin,
    process: Process,
}

enum Origin {
    Thread(Request, Option<ReadingThread>),
    /// A thread reads what is recorded, and then hands its follower over.
    HeadStart(Request, Receiver<Handover>),
    Inline(Request, Box<Follower>),
    Memory {
        writer: FeedWriter,
        next: usize,
        caught_up: bool,
    },
}

/// What [`Feed::next`] gave.
pub(crate) enum Given {
    Event,
    Update(Update),
}

#[derive(Clone)]
struct Request {
    session: Session,
    plan: Plan,
    waker: Waker,
}

impl Request {
    fn new(session: &Session, options: FeedOptions, waker: Waker) -> Self {
        let plan = Plan { subagents: options.subagents, is_live: options.follow, is_resumable: true };
        Request { session: session.clone(), plan, waker }
    }

    fn follower(&self, waker: Waker) -> Follower {
        Follower::new(self.session.clone(), self.plan, waker)
    }
}

/// Adds events to a [`Feed::memory`] from any thread.
#[derive(Clone)]
pub struct FeedWriter {
    events: Arc<Mutex<Vec<Event>>>,
    waker: Waker,
}

impl FeedWriter {
    /// An event with no source is the primary's, and one with no line or position gets its number.
    pub fn push(&self, mut event: Event) {
        let mut events = self.events.lock().unwrap_or_else(PoisonError::into_inner);
        let number = events.len() as u64 + 1;
        if event.location.source.is_empty() {
            event.location.source = PRIMARY.into();
        }
        event.location.part = event.location.part.max(1);
        for field in [&mut event.location.line, &mut event.position].into_iter().filter(|field| **field == 0)
        {
            *field = number;
        }
        events.push(event);
        drop(events);
        (self.waker)();
    }
}

impl Feed {
    /// Reads a session's logs on a thread of its own. When following, a missing log is awaited.
    pub fn open(session: &Session, options: FeedOptions, waker: Waker) -> Self {
        let request = Request::new(session, options, waker);
        Feed::from(Origin::Thread(request.clone(), Some(ReadingThread::spawn(request))))
    }

    /// Like [`Feed::open`], but nothing is read before the first event is asked for.
    #[doc(hidden)]
    pub fn on_demand(session: &Session, options: FeedOptions, waker: Waker) -> Self {
        Feed::from(Origin::Thread(Request::new(session, options, waker), None))
    }

    /// Reads on the thread that takes the events, so hundreds of sessions need none of their own. The
    /// waker fires only after the end has been reached, when there may be more.
    #[doc(hidden)]
    pub fn inline(session: &Session, options: FeedOptions, waker: Waker) -> Self {
        Feed::unthreaded(Request::new(session, options, waker))
    }

    /// For an observer that saves nothing. A log that is large enough gets a thread, until its end has been reached.
    pub(crate) fn for_brief(session: &Session, options: FeedOptions, ahead: ReadAhead, waker: Waker) -> Self {
        let mut request = Request::new(session, options, waker);
        request.plan.is_resumable = false;
        let has = |bytes| session.path.metadata().is_ok_and(|log| log.len() >= bytes);
        match ahead {
            ReadAhead::IfLarge if has(LARGE_LOG_BYTES) => Feed::with_head_start(request),
            ReadAhead::IfSizable if has(SIZABLE_LOG_BYTES) => Feed::with_head_start(request),
            _ => Feed::unthreaded(request),
        }
    }

    /// A feed for a host that has the events already. It keeps them all, for replays, and sends
    /// [`EventKind::CaughtUp`] by itself.
    pub fn memory(waker: Waker) -> (Feed, FeedWriter) {
        let writer = FeedWriter { events: Arc::default(), waker };
        (Feed::from(Origin::Memory { writer: writer.clone(), next: 0, caught_up: false }), writer)
    }

    /// The session's process, as of the events taken so far.
    #[doc(hidden)]
    pub fn process(&self) -> &Process {
        &self.process
    }

    /// Whether a thread is still at the first reading.
    pub(crate) fn is_reading_ahead(&self) -> bool {
        matches!(self.origin, Origin::HeadStart(..))
    }

    /// An event goes into `event`, whose memory is used again.
    pub(crate) fn next(&mut self, event: &mut Event) -> Option<Given> {
        while !self.ready.pop(event) {
            match self.ready.last.take() {
                Some(Message::Event(last)) => {
                    *event = last;
                    break;
                }
                Some(Message::Update(update)) => return Some(Given::Update(update)),
                Some(Message::Process(process)) => self.process = process,
                None => self.fetch()?,
            }
        }
        Some(Given::Event)
    }

    /// Begins again, with [`EventKind::Restart`].
    pub(crate) fn restart(&mut self) {
        self.ready = Batch::of(Message::Event(Event::new(EventKind::Restart)));
        self.process = Process::Unknown;
        match &mut self.origin {
            Origin::Thread(request, thread) => *thread = Some(ReadingThread::spawn(request.clone())),
            Origin::HeadStart(request, _) => self.origin = Feed::with_head_start(request.clone()).origin,
            Origin::Inline(request, follower) => **follower = request.follower(request.waker.clone()),
            Origin::Memory { next, caught_up, .. } => (*next, *caught_up) = (0, false),
        }
    }

    fn with_head_start(request: Request) -> Self {
        let follower = Box::new(request.follower(request.waker.clone()));
        let handovers = head_start::begin(follower, request.waker.clone());
        Feed::from(Origin::HeadStart(request, handovers))
    }

    fn unthreaded(request: Request) -> Self {
        let follower = Box::new(request.follower(request.waker.clone()));
        Feed::from(Origin::Inline(request, follower))
    }

    fn from(origin: Origin) -> Self {
        Feed { ready: Batch::default(), origin, process: Process::Unknown }
    }

    /// `None` if there is nothing now.
    fn fetch(&mut self) -> Option<()> {
        match &mut self.origin {
            Origin::Thread(request, thread) => {
                let thread = thread.get_or_insert_with(|| ReadingThread::spawn(request.clone()));
                self.ready = thread.batches.try_recv().ok()?;
            }
            Origin::HeadStart(request, handovers) => match handovers.try_recv().ok()? {
                Handover::Batch(batch) => self.ready = *batch,
                Handover::Follower(follower) => self.origin = Origin::Inline(request.clone(), follower),
            },
            Origin::Inline(_, follower) => self.ready.last = Some(follower.next()?),
            Origin::Memory { writer, next, caught_up } => {
                let event = writer.events.lock().unwrap_or_else(PoisonError::into_inner).get(*next).cloned();
                *next += usize::from(event.is_some());
                let signal =
                    || (!std::mem::replace(caught_up, true)).then(|| Event::new(EventKind::CaughtUp));
                self.ready.last = Some(Message::Event(event.or_else(signal)?));
            }
        }
        Some(())
    }
}

/// Dropping it ends the thread.
struct ReadingThread {
    batches: Receiver<Batch>,
    nudge: SyncSender<()>,
    dropped: Arc<AtomicBool>,
}

impl ReadingThread {
    fn spawn(request: Request) -> Self {
        let (output, batches) = mpsc::sync_channel(BATCHES_AHEAD);
        let (nudge, nudged) = mpsc::sync_channel(1);
        let handle = ReadingThread { batches, nudge: nudge.clone(), dropped: Arc::default() };
        let dropped = handle.dropped.clone();
        thread::spawn(move || {
            let mut follower = request.follower(Arc::new(move || _ = nudge.try_send(())));
            while !dropped.load(Ordering::Acquire) {
                if let Some(batch) = Batch::read(&mut follower) {
                    let Ok(()) = output.send(batch) else { return };
                    (request.waker)();
                } else if follower.has_ended() || nudged.recv().is_err() {
                    return;
                }
            }
        });
        handle
    }
}

impl Drop for ReadingThread {
    fn drop(&mut self) {
        self.dropped.store(true, Ordering::Release);
        // A full channel means that a nudge is on its way already.
        let _ = self.nudge.try_send(());
    }
}
