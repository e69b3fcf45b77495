//! Every public item of a release, written by `scripts/pin/public-items`. Never edit it.
#![allow(deprecated, unsafe_code, unused, clippy::all, clippy::undocumented_unsafe_blocks)]

use abi_stable::{StableAbi};
use abi_stable::library::{AbiHeader};
use abi_stable::type_layout::{TypeLayout};
use host_shim::{Folders, FoldersError, Observer, Overrides, Setup, Waker};
use host_shim::plugins::{Finding, Instance, Library, Listing, ListingState, Loader, PluginError, Probe, Verdict};
use host_shim::rail::{Focus, Rail, Response, StatusLine, Tab};
use host_shim::sessions::{Agent, Feed, FeedOptions, FeedWriter, FileRow, FileTree, Lookout, Marks, Preview, SessionError, SourceNames};
use host_shim::settings::{SettingsError, Trust, TrustState};
use plugin_api::{Detail, Entry, EntryKind, EventKind, FileAction, FileTouch, Flow, Host, Location, Outcome, PRIMARY, Plugin, Range, Selection, Settings, StartMode, State, Status, Tests, ToolKind, View};
use plugin_api::abi::{MC_ABI_MAJOR, MC_BUSY, MC_ENTRY_CHANGE, MC_ENTRY_COMMIT, MC_ENTRY_FAILURE, MC_ENTRY_OUTCOME, MC_ENTRY_PUBLISHED, MC_ENTRY_QUESTION, MC_ENTRY_RECOVERED, MC_ENTRY_REPLY, MC_ENTRY_TESTS_FAILED, MC_ENTRY_TESTS_PASSED, MC_ENTRY_TESTS_UNKNOWN, MC_ENTRY_WARNING, MC_EVENT_ASSISTANT_TEXT, MC_EVENT_CAUGHT_UP, MC_EVENT_CHILD_ENDED, MC_EVENT_CHILD_STARTED, MC_EVENT_COMPACTED, MC_EVENT_INPUT_ENDED, MC_EVENT_OTHER, MC_EVENT_RESTART, MC_EVENT_TOOL_FINISHED, MC_EVENT_TOOL_STARTED, MC_EVENT_TURN_ENDED, MC_EVENT_USER_TEXT, MC_FAILED, MC_FILE_DELETED, MC_FILE_EDITED, MC_FILE_MOVED, MC_FILE_READ, MC_FILE_WRITTEN, MC_OK, MC_OUTCOME_CANCELLED, MC_OUTCOME_FAILED, MC_OUTCOME_RUNNING, MC_OUTCOME_SUCCEEDED, MC_OUTCOME_TIMED_OUT, MC_OUTCOME_UNKNOWN, MC_START_ONCE, MC_START_REMEMBER, MC_STATE_LOADING, MC_STATE_PAUSED, MC_STATE_RETRYING, MC_STATE_RUNNING, MC_STATE_STOPPED, MC_STATE_WAITING, MC_TESTS_FAILED, MC_TESTS_NOT_RUN, MC_TESTS_PASSED, MC_TESTS_UNKNOWN, MC_TOOL_DELEGATE, MC_TOOL_FILES, MC_TOOL_OTHER, MC_TOOL_QUESTION, MC_TOOL_SHELL, McCanvas, McDetail, McEntry, McEvent, McFile, McHooksV1, McHooksV2, McHost, McLocation, McPlugin, McSession, McSettings, McStatus, McStr};
use plugin_api::glue::{Crossing, InvalidText, RustLayout, Table};
use ratatui::widgets::{Widget};
use serde::de::{Deserialize};
use serde::ser::{Serialize};
use std::ffi::{OsString};
use std::fmt::{Debug, Display};
use std::hash::{Hash};
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::{Arc};
use std::thread::{JoinHandle};
use std::time::{Instant, SystemTime};

macro_rules! implements {
    ($type:ty: $($traits:tt)*) => { const _: () = { fn holds() where $type: $($traits)* {} }; };
}

const _: () = {
    fn _fields(McStr { ptr, len }: McStr) {
        let _: *const u8 = ptr;
        let _: usize = len;
    }
    fn new(a: &str) -> McStr { McStr::new(a) }
    unsafe fn copy(a: McStr) -> Result<String, InvalidText> { unsafe { McStr::copy(a) } }
    implements!(McStr: Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + StableAbi);
};
const _: () = assert!(MC_EVENT_OTHER == 0u32);
const _: () = assert!(MC_EVENT_USER_TEXT == 1u32);
const _: () = assert!(MC_EVENT_ASSISTANT_TEXT == 2u32);
const _: () = assert!(MC_EVENT_TOOL_STARTED == 3u32);
const _: () = assert!(MC_EVENT_TOOL_FINISHED == 4u32);
const _: () = assert!(MC_EVENT_TURN_ENDED == 5u32);
const _: () = assert!(MC_EVENT_CHILD_STARTED == 6u32);
const _: () = assert!(MC_EVENT_CHILD_ENDED == 7u32);
const _: () = assert!(MC_EVENT_COMPACTED == 8u32);
const _: () = assert!(MC_EVENT_CAUGHT_UP == 9u32);
const _: () = assert!(MC_EVENT_INPUT_ENDED == 10u32);
const _: () = assert!(MC_EVENT_RESTART == 11u32);
const _: () = assert!(MC_OUTCOME_UNKNOWN == 0u32);
const _: () = assert!(MC_OUTCOME_SUCCEEDED == 1u32);
const _: () = assert!(MC_OUTCOME_FAILED == 2u32);
const _: () = assert!(MC_OUTCOME_CANCELLED == 3u32);
const _: () = assert!(MC_OUTCOME_TIMED_OUT == 4u32);
const _: () = assert!(MC_OUTCOME_RUNNING == 5u32);
const _: () = assert!(MC_TOOL_OTHER == 0u32);
const _: () = assert!(MC_TOOL_SHELL == 1u32);
const _: () = assert!(MC_TOOL_FILES == 2u32);
const _: () = assert!(MC_TOOL_DELEGATE == 3u32);
const _: () = assert!(MC_TOOL_QUESTION == 4u32);
const _: () = assert!(MC_FILE_READ == 0u32);
const _: () = assert!(MC_FILE_WRITTEN == 1u32);
const _: () = assert!(MC_FILE_EDITED == 2u32);
const _: () = assert!(MC_FILE_MOVED == 3u32);
const _: () = assert!(MC_FILE_DELETED == 4u32);
const _: () = {
    fn _fields(McFile { action, path, moved_to }: McFile) {
        let _: u32 = action;
        let _: McStr = path;
        let _: McStr = moved_to;
    }
    implements!(McFile: Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + StableAbi);
};
const _: () = {
    fn _fields(McLocation { source, part, line }: McLocation) {
        let _: McStr = source;
        let _: u32 = part;
        let _: u64 = line;
    }
    implements!(McLocation: Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + StableAbi);
};
const _: () = {
    fn _fields(McEvent { kind, outcome, location, position, time_ms, text, title, tool_kind, tool, call_id, command, has_exit_code, exit_code, files, file_count, child }: McEvent) {
        let _: u32 = kind;
        let _: u32 = outcome;
        let _: McLocation = location;
        let _: u64 = position;
        let _: i64 = time_ms;
        let _: McStr = text;
        let _: McStr = title;
        let _: u32 = tool_kind;
        let _: McStr = tool;
        let _: McStr = call_id;
        let _: McStr = command;
        let _: u32 = has_exit_code;
        let _: i32 = exit_code;
        let _: *const McFile = files;
        let _: usize = file_count;
        let _: McStr = child;
    }
    implements!(McEvent: Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + StableAbi);
};
const _: () = assert!(MC_ABI_MAJOR == 1u32);
const _: () = assert!(MC_OK == 0i32);
const _: () = assert!(MC_BUSY == 1i32);
const _: () = assert!(MC_FAILED == -1i32);
const _: () = assert!(MC_START_REMEMBER == 0u32);
const _: () = assert!(MC_START_ONCE == 1u32);
const _: () = {
    fn _fields(McHost { struct_size, context, request_render, request_replay, report_failure }: McHost) {
        let _: u32 = struct_size;
        let _: *mut () = context;
        let _: unsafe extern "C" fn(*mut ()) = request_render;
        let _: unsafe extern "C" fn(*mut ()) = request_replay;
        let _: unsafe extern "C" fn(*mut (), McStr) = report_failure;
    }
    implements!(McHost: Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + StableAbi);
};
const _: () = {
    fn _fields(McSession { id, agent, directory, home, storage }: McSession) {
        let _: McStr = id;
        let _: McStr = agent;
        let _: McStr = directory;
        let _: McStr = home;
        let _: McStr = storage;
    }
    implements!(McSession: Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + StableAbi);
};
const _: () = {
    fn _fields(McSettings { json, origins, problem, active_provider, active_model, active_reasoning }: McSettings) {
        let _: McStr = json;
        let _: McStr = origins;
        let _: McStr = problem;
        let _: McStr = active_provider;
        let _: McStr = active_model;
        let _: McStr = active_reasoning;
    }
    implements!(McSettings: Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + StableAbi);
};
const _: () = {
    fn _fields(McHooksV1 { version, description, create, destroy, observe, start, stop, render }: McHooksV1) {
        let _: *const std::ffi::c_char = version;
        let _: *const std::ffi::c_char = description;
        let _: Option<unsafe extern "C" fn(*const McHost, *const McSession, *const McSettings) -> *mut ()> = create;
        let _: Option<unsafe extern "C" fn(*mut ())> = destroy;
        let _: Option<unsafe extern "C" fn(*mut (), *const McEvent) -> i32> = observe;
        let _: Option<unsafe extern "C" fn(*mut (), u32) -> i32> = start;
        let _: Option<unsafe extern "C" fn(*mut ()) -> i32> = stop;
        let _: Option<unsafe extern "C" fn(*mut (), *const McCanvas) -> i32> = render;
    }
    implements!(McHooksV1: Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + StableAbi);
};
const _: () = {
    fn _fields(McHooksV2 { configure }: McHooksV2) {
        let _: Option<unsafe extern "C" fn(*mut (), *const McSettings) -> i32> = configure;
    }
    implements!(McHooksV2: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + StableAbi);
};
const _: () = {
    fn _fields(McPlugin { struct_size, abi_major, rust_layout, v1, v2 }: McPlugin) {
        let _: u32 = struct_size;
        let _: u32 = abi_major;
        let _: *const () = rust_layout;
        let _: McHooksV1 = v1;
        let _: McHooksV2 = v2;
    }
    implements!(McPlugin: Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug);
};
const _: () = assert!(MC_STATE_STOPPED == 0u32);
const _: () = assert!(MC_STATE_WAITING == 1u32);
const _: () = assert!(MC_STATE_RUNNING == 2u32);
const _: () = assert!(MC_STATE_RETRYING == 3u32);
const _: () = assert!(MC_STATE_PAUSED == 4u32);
const _: () = assert!(MC_STATE_LOADING == 5u32);
const _: () = assert!(MC_TESTS_NOT_RUN == 0u32);
const _: () = assert!(MC_TESTS_PASSED == 1u32);
const _: () = assert!(MC_TESTS_FAILED == 2u32);
const _: () = assert!(MC_TESTS_UNKNOWN == 3u32);
const _: () = assert!(MC_ENTRY_OUTCOME == 0u32);
const _: () = assert!(MC_ENTRY_CHANGE == 1u32);
const _: () = assert!(MC_ENTRY_TESTS_PASSED == 2u32);
const _: () = assert!(MC_ENTRY_TESTS_FAILED == 3u32);
const _: () = assert!(MC_ENTRY_TESTS_UNKNOWN == 4u32);
const _: () = assert!(MC_ENTRY_COMMIT == 5u32);
const _: () = assert!(MC_ENTRY_REPLY == 6u32);
const _: () = assert!(MC_ENTRY_FAILURE == 7u32);
const _: () = assert!(MC_ENTRY_WARNING == 8u32);
const _: () = assert!(MC_ENTRY_QUESTION == 9u32);
const _: () = assert!(MC_ENTRY_PUBLISHED == 10u32);
const _: () = assert!(MC_ENTRY_RECOVERED == 11u32);
const _: () = {
    fn _fields(McStatus { state, settled, retry_at_ms, error, notice, engine, requests, tokens, entry_count, tests, changed_since_tests, tests_text }: McStatus) {
        let _: u32 = state;
        let _: u32 = settled;
        let _: i64 = retry_at_ms;
        let _: McStr = error;
        let _: McStr = notice;
        let _: McStr = engine;
        let _: u64 = requests;
        let _: u64 = tokens;
        let _: u64 = entry_count;
        let _: u32 = tests;
        let _: u32 = changed_since_tests;
        let _: McStr = tests_text;
    }
    implements!(McStatus: Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + StableAbi);
};
const _: () = {
    fn _fields(McEntry { number, kind, time_ms, source, text, evidence, evidence_count }: McEntry) {
        let _: u64 = number;
        let _: u32 = kind;
        let _: i64 = time_ms;
        let _: McStr = source;
        let _: McStr = text;
        let _: *const McLocation = evidence;
        let _: usize = evidence_count;
    }
    implements!(McEntry: Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + StableAbi);
};
const _: () = {
    fn _fields(McDetail { label, value, origin }: McDetail) {
        let _: McStr = label;
        let _: McStr = value;
        let _: McStr = origin;
    }
    implements!(McDetail: Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + StableAbi);
};
const _: () = {
    fn _fields(McCanvas { context, first_entry, max_entries, status, entry, detail }: McCanvas) {
        let _: *mut () = context;
        let _: u64 = first_entry;
        let _: u64 = max_entries;
        let _: unsafe extern "C" fn(*mut (), *const McStatus) = status;
        let _: unsafe extern "C" fn(*mut (), *const McEntry) = entry;
        let _: unsafe extern "C" fn(*mut (), *const McDetail) = detail;
    }
    implements!(McCanvas: Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + StableAbi);
};
const _: () = {
    fn with_raw<T: Crossing, R>(a: &T, b: impl FnOnce(&T::Raw) -> R) -> R { T::with_raw::<R>(a, b) }
    unsafe fn from_raw<T: Crossing>(a: &T::Raw) -> Result<T, InvalidText> { unsafe { T::from_raw(a) } }
    struct Least;
    impl Crossing for Least {
        type Raw = McStr;
        fn with_raw<R>(&self, b: impl FnOnce(&Self::Raw) -> R) -> R { unreachable!() }
        unsafe fn from_raw(a: &Self::Raw) -> Result<Self, InvalidText> { unreachable!() }
    }
};
const _: () = {
    implements!(InvalidText: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + PartialEq + Eq);
};
const _: () = {
    const fn of<P: Plugin>(a: &'static str, b: &'static str) -> Table { Table::of::<P>(a, b) }
    const fn get(a: &'static Table) -> &'static McPlugin { Table::get(a) }
    implements!(Table: Unpin + UnwindSafe + RefUnwindSafe + Sync);
};
const _: () = {
    fn _fields(RustLayout { header, block_count, blocks }: RustLayout) {
        let _: AbiHeader = header;
        let _: usize = block_count;
        let _: *const &'static TypeLayout = blocks;
    }
    const _: &[&TypeLayout] = RustLayout::BLOCKS;
    const _: &RustLayout = RustLayout::CURRENT;
    const fn of(a: &'static [&'static TypeLayout]) -> RustLayout { RustLayout::of(a) }
    implements!(RustLayout: Unpin + UnwindSafe + RefUnwindSafe);
};
const _: () = { fn is_contained() -> bool { plugin_api::glue::is_contained() } };
const _: () = {
    fn _fields(plugin_api::Event { kind, outcome, location, position, time_ms, text, title, tool_kind, tool, call_id, command, exit_code, files, child }: plugin_api::Event) {
        let _: EventKind = kind;
        let _: Outcome = outcome;
        let _: Location = location;
        let _: u64 = position;
        let _: i64 = time_ms;
        let _: String = text;
        let _: String = title;
        let _: ToolKind = tool_kind;
        let _: String = tool;
        let _: String = call_id;
        let _: String = command;
        let _: Option<i32> = exit_code;
        let _: Vec<FileTouch> = files;
        let _: String = child;
    }
    fn new(a: EventKind) -> plugin_api::Event { plugin_api::Event::new(a) }
    fn is_primary(a: &plugin_api::Event) -> bool { plugin_api::Event::is_primary(a) }
    implements!(plugin_api::Event: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Debug + Default + PartialEq + Eq + Crossing);
};
const _: () = {
    fn _variants(value: EventKind) { match value {
        EventKind::Other => { const { assert!(EventKind::Other as u32 == 0) } }
        EventKind::UserText => { const { assert!(EventKind::UserText as u32 == 1) } }
        EventKind::AssistantText => { const { assert!(EventKind::AssistantText as u32 == 2) } }
        EventKind::ToolStarted => { const { assert!(EventKind::ToolStarted as u32 == 3) } }
        EventKind::ToolFinished => { const { assert!(EventKind::ToolFinished as u32 == 4) } }
        EventKind::TurnEnded => { const { assert!(EventKind::TurnEnded as u32 == 5) } }
        EventKind::ChildStarted => { const { assert!(EventKind::ChildStarted as u32 == 6) } }
        EventKind::ChildEnded => { const { assert!(EventKind::ChildEnded as u32 == 7) } }
        EventKind::Compacted => { const { assert!(EventKind::Compacted as u32 == 8) } }
        EventKind::CaughtUp => { const { assert!(EventKind::CaughtUp as u32 == 9) } }
        EventKind::InputEnded => { const { assert!(EventKind::InputEnded as u32 == 10) } }
        EventKind::Restart => { const { assert!(EventKind::Restart as u32 == 11) } }
        _ => {}
    }}
    const _: &[EventKind] = EventKind::ALL;
    fn from_code(a: u32) -> EventKind { EventKind::from_code(a) }
    implements!(EventKind: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + Default + PartialEq + Eq + Hash);
};
const _: () = {
    fn _variants(value: FileAction) { match value {
        FileAction::Read => { const { assert!(FileAction::Read as u32 == 0) } }
        FileAction::Written => { const { assert!(FileAction::Written as u32 == 1) } }
        FileAction::Edited => { const { assert!(FileAction::Edited as u32 == 2) } }
        FileAction::Moved => { const { assert!(FileAction::Moved as u32 == 3) } }
        FileAction::Deleted => { const { assert!(FileAction::Deleted as u32 == 4) } }
        _ => {}
    }}
    const _: &[FileAction] = FileAction::ALL;
    fn from_code(a: u32) -> FileAction { FileAction::from_code(a) }
    implements!(FileAction: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + Default + PartialEq + Eq + Hash);
};
const _: () = {
    fn _fields(FileTouch { action, path, moved_to }: FileTouch) {
        let _: FileAction = action;
        let _: String = path;
        let _: String = moved_to;
    }
    fn new(a: FileAction, b: impl Into<String>) -> FileTouch { FileTouch::new(a, b) }
    implements!(FileTouch: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Debug + Default + PartialEq + Eq);
};
const _: () = {
    fn _fields(Location { source, part, line }: Location) {
        let _: String = source;
        let _: u32 = part;
        let _: u64 = line;
    }
    implements!(Location: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Debug + Default + PartialEq + Eq + Hash);
};
const _: () = {
    fn _variants(value: Outcome) { match value {
        Outcome::Unknown => { const { assert!(Outcome::Unknown as u32 == 0) } }
        Outcome::Succeeded => { const { assert!(Outcome::Succeeded as u32 == 1) } }
        Outcome::Failed => { const { assert!(Outcome::Failed as u32 == 2) } }
        Outcome::Cancelled => { const { assert!(Outcome::Cancelled as u32 == 3) } }
        Outcome::TimedOut => { const { assert!(Outcome::TimedOut as u32 == 4) } }
        Outcome::Running => { const { assert!(Outcome::Running as u32 == 5) } }
        _ => {}
    }}
    const _: &[Outcome] = Outcome::ALL;
    fn from_code(a: u32) -> Outcome { Outcome::from_code(a) }
    implements!(Outcome: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + Default + PartialEq + Eq + Hash);
};
const _: &str = PRIMARY;
const _: () = {
    fn _variants(value: ToolKind) { match value {
        ToolKind::Other => { const { assert!(ToolKind::Other as u32 == 0) } }
        ToolKind::Shell => { const { assert!(ToolKind::Shell as u32 == 1) } }
        ToolKind::Files => { const { assert!(ToolKind::Files as u32 == 2) } }
        ToolKind::Delegate => { const { assert!(ToolKind::Delegate as u32 == 3) } }
        ToolKind::Question => { const { assert!(ToolKind::Question as u32 == 4) } }
        _ => {}
    }}
    const _: &[ToolKind] = ToolKind::ALL;
    fn from_code(a: u32) -> ToolKind { ToolKind::from_code(a) }
    implements!(ToolKind: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + Default + PartialEq + Eq + Hash);
};
const _: () = {
    fn request_render(a: &Host) { Host::request_render(a) }
    fn request_replay(a: &Host) { Host::request_replay(a) }
    fn report_failure(a: &Host, b: &str) { Host::report_failure(a, b) }
    fn spawn(a: &Host, b: impl FnOnce() + Send + 'static) -> JoinHandle<()> { Host::spawn(a, b) }
    implements!(Host: Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Send + Sync);
};
const _: () = {
    fn _variants(value: Flow) { match value {
        Flow::Taken => {}
        Flow::Busy => {}
    }}
    implements!(Flow: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + PartialEq + Eq);
};
const _: () = {
    fn create<T: Plugin>(a: Host, b: plugin_api::Session, c: Settings) -> T { T::create(a, b, c) }
    fn observe<T: Plugin>(a: &mut T, b: plugin_api::Event) -> Flow { T::observe(a, b) }
    fn start<T: Plugin>(a: &mut T, b: StartMode) { T::start(a, b) }
    fn stop<T: Plugin>(a: &mut T) { T::stop(a) }
    fn configure<T: Plugin>(a: &mut T, b: Settings) { T::configure(a, b) }
    fn render<T: Plugin>(a: &mut T, b: Range) -> View { T::render(a, b) }
    struct Least;
    impl Plugin for Least {
        fn create(a: Host, b: plugin_api::Session, c: Settings) -> Self { unreachable!() }
        fn observe(&mut self, b: plugin_api::Event) -> Flow { unreachable!() }
        fn render(&mut self, b: Range) -> View { unreachable!() }
    }
};
const _: () = {
    fn _fields(Selection { provider, model, reasoning }: Selection) {
        let _: String = provider;
        let _: String = model;
        let _: String = reasoning;
    }
    implements!(Selection: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Debug + Default + PartialEq + Eq);
};
const _: () = {
    fn _fields(plugin_api::Session { id, agent, directory, home, storage }: plugin_api::Session) {
        let _: String = id;
        let _: String = agent;
        let _: PathBuf = directory;
        let _: PathBuf = home;
        let _: Option<PathBuf> = storage;
    }
    implements!(plugin_api::Session: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Crossing + Clone + Debug + Default + PartialEq + Eq);
};
const _: () = {
    fn _fields(Settings { json, origins, problem, active }: Settings) {
        let _: String = json;
        let _: String = origins;
        let _: String = problem;
        let _: Selection = active;
    }
    implements!(Settings: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Crossing + Clone + Debug + Default + PartialEq + Eq);
};
const _: () = {
    fn _variants(value: StartMode) { match value {
        StartMode::Remember => { const { assert!(StartMode::Remember as u32 == 0) } }
        StartMode::Once => { const { assert!(StartMode::Once as u32 == 1) } }
        _ => {}
    }}
    const _: &[StartMode] = StartMode::ALL;
    fn from_code(a: u32) -> StartMode { StartMode::from_code(a) }
    implements!(StartMode: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + Default + PartialEq + Eq + Hash);
};
const _: () = {
    fn _fields(Detail { label, value, origin }: Detail) {
        let _: String = label;
        let _: String = value;
        let _: String = origin;
    }
    fn new(a: impl Into<String>, b: impl Into<String>, c: impl Into<String>) -> Detail { Detail::new(a, b, c) }
    implements!(Detail: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Crossing + Clone + Debug + Default + PartialEq + Eq);
};
const _: () = {
    fn _fields(Entry { number, kind, time_ms, source, text, evidence }: Entry) {
        let _: u64 = number;
        let _: EntryKind = kind;
        let _: i64 = time_ms;
        let _: String = source;
        let _: String = text;
        let _: Vec<Location> = evidence;
    }
    fn about(a: &plugin_api::Event, b: u64, c: impl Into<String>) -> Entry { Entry::about(a, b, c) }
    implements!(Entry: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Crossing + Clone + Debug + Default + PartialEq + Eq);
};
const _: () = {
    fn _variants(value: EntryKind) { match value {
        EntryKind::Outcome => { const { assert!(EntryKind::Outcome as u32 == 0) } }
        EntryKind::Change => { const { assert!(EntryKind::Change as u32 == 1) } }
        EntryKind::TestsPassed => { const { assert!(EntryKind::TestsPassed as u32 == 2) } }
        EntryKind::TestsFailed => { const { assert!(EntryKind::TestsFailed as u32 == 3) } }
        EntryKind::TestsUnknown => { const { assert!(EntryKind::TestsUnknown as u32 == 4) } }
        EntryKind::Commit => { const { assert!(EntryKind::Commit as u32 == 5) } }
        EntryKind::Reply => { const { assert!(EntryKind::Reply as u32 == 6) } }
        EntryKind::Failure => { const { assert!(EntryKind::Failure as u32 == 7) } }
        EntryKind::Warning => { const { assert!(EntryKind::Warning as u32 == 8) } }
        EntryKind::Question => { const { assert!(EntryKind::Question as u32 == 9) } }
        EntryKind::Published => { const { assert!(EntryKind::Published as u32 == 10) } }
        EntryKind::Recovered => { const { assert!(EntryKind::Recovered as u32 == 11) } }
        _ => {}
    }}
    const _: &[EntryKind] = EntryKind::ALL;
    fn from_code(a: u32) -> EntryKind { EntryKind::from_code(a) }
    fn name(a: EntryKind) -> &'static str { EntryKind::name(a) }
    fn from_name(a: &str) -> EntryKind { EntryKind::from_name(a) }
    implements!(EntryKind: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + Default + PartialEq + Eq + Hash);
};
const _: () = {
    fn _fields(Range { first, max }: Range) {
        let _: u64 = first;
        let _: u64 = max;
    }
    fn newest(a: u64) -> Range { Range::newest(a) }
    fn select(a: Range, b: &[Entry]) -> &[Entry] { Range::select(a, b) }
    implements!(Range: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + PartialEq + Eq);
};
const _: () = {
    fn _variants(value: State) { match value {
        State::Stopped => { const { assert!(State::Stopped as u32 == 0) } }
        State::Waiting => { const { assert!(State::Waiting as u32 == 1) } }
        State::Running => { const { assert!(State::Running as u32 == 2) } }
        State::Retrying => { const { assert!(State::Retrying as u32 == 3) } }
        State::Paused => { const { assert!(State::Paused as u32 == 4) } }
        State::Loading => { const { assert!(State::Loading as u32 == 5) } }
        _ => {}
    }}
    const _: &[State] = State::ALL;
    fn from_code(a: u32) -> State { State::from_code(a) }
    implements!(State: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + Default + PartialEq + Eq + Hash);
};
const _: () = {
    fn _fields(Status { state, settled, retry_at_ms, error, notice, engine, requests, tokens, entry_count, tests, changed_since_tests, tests_text }: Status) {
        let _: State = state;
        let _: bool = settled;
        let _: i64 = retry_at_ms;
        let _: String = error;
        let _: String = notice;
        let _: String = engine;
        let _: u64 = requests;
        let _: u64 = tokens;
        let _: u64 = entry_count;
        let _: Tests = tests;
        let _: bool = changed_since_tests;
        let _: String = tests_text;
    }
    implements!(Status: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Crossing + Clone + Debug + Default + PartialEq + Eq);
};
const _: () = {
    fn _variants(value: Tests) { match value {
        Tests::NotRun => { const { assert!(Tests::NotRun as u32 == 0) } }
        Tests::Passed => { const { assert!(Tests::Passed as u32 == 1) } }
        Tests::Failed => { const { assert!(Tests::Failed as u32 == 2) } }
        Tests::Unknown => { const { assert!(Tests::Unknown as u32 == 3) } }
        _ => {}
    }}
    const _: &[Tests] = Tests::ALL;
    fn from_code(a: u32) -> Tests { Tests::from_code(a) }
    implements!(Tests: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + Default + PartialEq + Eq + Hash);
};
const _: () = {
    fn _fields(View { status, entries, details }: View) {
        let _: Status = status;
        let _: Vec<Entry> = entries;
        let _: Vec<Detail> = details;
    }
    fn of(a: &[Entry], b: Range) -> View { View::of(a, b) }
    implements!(View: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Debug + Default + PartialEq + Eq);
};
use plugin_api::export_plugin as _;
const _: () = {
    fn _fields(Finding { name, description, verdict, .. }: Finding) {
        let _: &'static str = name;
        let _: &'static str = description;
        let _: Verdict = verdict;
    }
    implements!(Finding: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Eq);
};
const _: () = {
    fn _variants(value: Verdict) { match value {
        Verdict::Passed => {}
        Verdict::Warning(v0) => { let _: String = v0; }
        Verdict::Failed(v0) => { let _: String = v0; }
        Verdict::Hung(v0) => { let _: String = v0; }
        Verdict::Crashed(v0) => { let _: String = v0; }
        Verdict::Skipped => {}
        _ => {}
    }}
    fn is_failure(a: &Verdict) -> bool { Verdict::is_failure(a) }
    implements!(Verdict: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Eq + Serialize + Deserialize<'static>);
};
const _: () = { fn run_child(a: &str, b: &Path) -> std::io::Result<()> { host_shim::plugins::run_child(a, b) } };
const _: () = {
    implements!(PluginError: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Eq + std::error::Error + Display);
};
const _: () = {
    fn create(a: &Library, b: &plugin_api::Session, c: &Settings, d: Waker) -> Result<Instance, PluginError> { Instance::create(a, b, c, d) }
    fn observe(a: &mut Instance, b: &plugin_api::Event) -> Result<Flow, PluginError> { Instance::observe(a, b) }
    fn start(a: &mut Instance, b: StartMode) -> Result<(), PluginError> { Instance::start(a, b) }
    fn stop(a: &mut Instance) -> Result<(), PluginError> { Instance::stop(a) }
    fn configure(a: &mut Instance, b: &Settings) -> Result<(), PluginError> { Instance::configure(a, b) }
    fn render(a: &mut Instance, b: Range) -> Result<View, PluginError> { Instance::render(a, b) }
    fn take_replay_request(a: &mut Instance) -> bool { Instance::take_replay_request(a) }
    implements!(Instance: Unpin + UnwindSafe + RefUnwindSafe);
};
const _: () = {
    fn linked(a: &str, b: extern "C" fn() -> *const McPlugin) -> Result<Library, PluginError> { Library::linked(a, b) }
    fn name<'s>(a: &'s Library) -> &'s str { Library::name(a) }
    fn version<'s>(a: &'s Library) -> &'s str { Library::version(a) }
    fn description<'s>(a: &'s Library) -> &'s str { Library::description(a) }
    fn storage(a: &Library, b: &Folders) -> PathBuf { Library::storage(a, b) }
    implements!(Library: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + PartialEq + Debug);
};
const _: () = {
    fn _fields(Listing { name, version, description, file, selected, state, .. }: Listing) {
        let _: String = name;
        let _: String = version;
        let _: String = description;
        let _: Option<PathBuf> = file;
        let _: bool = selected;
        let _: ListingState = state;
    }
    implements!(Listing: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Eq);
};
const _: () = {
    fn _variants(value: ListingState) { match value {
        ListingState::Ready => {}
        ListingState::Shadowed => {}
        ListingState::NeedsTrust => {}
        ListingState::Broken(v0) => { let _: String = v0; }
        _ => {}
    }}
    implements!(ListingState: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Eq + Display);
};
const _: () = {
    fn with_probe(a: Loader, b: Probe) -> Loader { Loader::with_probe(a, b) }
    fn with_folder(a: Loader, b: impl Into<PathBuf>) -> Loader { Loader::with_folder(a, b) }
    fn with_bundled(a: Loader, b: Library) -> Loader { Loader::with_bundled(a, b) }
    fn load(a: &mut Loader, b: &Path) -> Result<Library, PluginError> { Loader::load(a, b) }
    implements!(Loader: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Default);
};
const _: () = {
    fn check(a: &Probe, b: &Path) -> Result<impl Iterator<Item = Finding>, PluginError> { Probe::check(a, b) }
    fn new(a: impl Into<PathBuf>, b: impl IntoIterator<Item = impl Into<OsString>>) -> Probe { Probe::new(a, b) }
    implements!(Probe: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Debug);
};
const _: () = {
    fn _variants(value: Response) { match value {
        Response::Ignored => {}
        Response::Handled => {}
        Response::ShowEvidence(v0) => { let _: Vec<Location> = v0; }
        _ => {}
    }}
    implements!(Response: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Eq);
};
const _: () = {
    fn height(a: &StatusLine<'static>) -> u16 { StatusLine::height(a) }
    fn agent_lost(a: StatusLine<'static>, b: bool) -> StatusLine<'static> { StatusLine::agent_lost(a, b) }
    implements!(StatusLine<'static>: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Widget);
};
const _: () = {
    fn _variants(value: Tab) { match value {
        Tab::Activity => {}
        Tab::Summary => {}
        _ => {}
    }}
    implements!(Tab: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + Default + PartialEq + Eq);
};
const _: () = {
    fn _variants(value: Focus) { match value {
        Focus::Prompt => {}
        Focus::Transcript => {}
        Focus::ActivityTree => {}
        Focus::SessionFiles => {}
        Focus::Summary => {}
        _ => {}
    }}
    implements!(Focus: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + Default + PartialEq + Eq);
};
const _: () = {
    fn handle(a: &mut Rail, b: &ratatui::crossterm::event::Event) -> Response { Rail::handle(a, b) }
    const _: &[(&str, &str)] = Rail::COMMANDS;
    fn new(a: Observer) -> Rail { Rail::new(a) }
    fn update(a: &mut Rail, b: impl FnMut(&plugin_api::Event)) -> bool { Rail::update(a, b) }
    fn deadline(a: &Rail) -> Option<Instant> { Rail::deadline(a) }
    fn command(a: &mut Rail, b: &str) -> Option<&'static str> { Rail::command(a, b) }
    fn status_line<'s>(a: &'s Rail) -> StatusLine<'s> { Rail::status_line(a) }
    fn state(a: &Rail) -> State { Rail::state(a) }
    fn choice(a: &Rail) -> Option<bool> { Rail::choice(a) }
    fn tab(a: &Rail) -> Tab { Rail::tab(a) }
    fn select_tab(a: &mut Rail, b: Tab) { Rail::select_tab(a, b) }
    fn focus(a: &Rail) -> Focus { Rail::focus(a) }
    fn set_focus(a: &mut Rail, b: Focus) { Rail::set_focus(a, b) }
    fn set_notices(a: &mut Rail, b: &[String]) { Rail::set_notices(a, b) }
    fn hide(a: &mut Rail) { Rail::hide(a) }
    fn observer<'s>(a: &'s Rail) -> &'s Observer { Rail::observer(a) }
    fn observer_mut<'s>(a: &'s mut Rail) -> &'s mut Observer { Rail::observer_mut(a) }
    implements!(Rail: Unpin);
    implements!(&'static mut Rail: Widget);
};
const _: () = {
    fn new(a: Folders, b: Waker) -> Lookout { Lookout::new(a, b) }
    fn check(a: &mut Lookout) -> Option<host_shim::sessions::Session> { Lookout::check(a) }
    implements!(Lookout: Send + Sync + Unpin);
};
const _: () = {
    fn _fields(Preview { session, modified, first_prompt, latest_entry, .. }: Preview) {
        let _: host_shim::sessions::Session = session;
        let _: SystemTime = modified;
        let _: String = first_prompt;
        let _: String = latest_entry;
    }
    implements!(Preview: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Debug);
};
const _: () = { fn find(a: &Folders, b: &str) -> Result<host_shim::sessions::Session, SessionError> { host_shim::sessions::find(a, b) } };
const _: () = { fn list(a: &Folders, b: bool) -> Vec<Preview> { host_shim::sessions::list(a, b) } };
const _: () = { fn newest(a: &Folders) -> Option<host_shim::sessions::Session> { host_shim::sessions::newest(a) } };
const _: () = {
    fn open(a: &host_shim::sessions::Session, b: FeedOptions, c: Waker) -> Feed { Feed::open(a, b, c) }
    fn memory(a: Waker) -> (Feed, FeedWriter) { Feed::memory(a) }
    implements!(Feed: Send + Unpin);
};
const _: () = {
    fn _fields(FeedOptions { follow, subagents }: FeedOptions) {
        let _: bool = follow;
        let _: bool = subagents;
    }
    implements!(FeedOptions: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug);
};
const _: () = {
    fn push(a: &FeedWriter, b: plugin_api::Event) { FeedWriter::push(a, b) }
    implements!(FeedWriter: Send + Sync + Unpin + Clone);
};
const _: () = {
    fn _fields(FileRow { depth, name, marks, .. }: FileRow) {
        let _: usize = depth;
        let _: String = name;
        let _: Option<Marks> = marks;
    }
    fn note(a: &FileRow) -> &'static str { FileRow::note(a) }
    implements!(FileRow: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Eq);
};
const _: () = {
    fn observe(a: &mut FileTree, b: &plugin_api::Event) -> bool { FileTree::observe(a, b) }
    fn files<'s>(a: &'s FileTree) -> impl Iterator<Item = (&'s str, Marks)> { FileTree::files(a) }
    fn rows(a: &FileTree) -> Vec<FileRow> { FileTree::rows(a) }
    fn omitted(a: &FileTree) -> usize { FileTree::omitted(a) }
    implements!(FileTree: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Default);
};
const _: () = {
    fn _fields(Marks { read, written, edited, deleted, moved_away, moved_here, .. }: Marks) {
        let _: bool = read;
        let _: bool = written;
        let _: bool = edited;
        let _: bool = deleted;
        let _: bool = moved_away;
        let _: bool = moved_here;
    }
    fn letters(a: Marks) -> String { Marks::letters(a) }
    implements!(Marks: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + Default + PartialEq + Eq);
};
const _: () = {
    fn _variants(value: Agent) { match value {
        Agent::MissionControl => {}
        Agent::ClaudeCode => {}
        Agent::Codex => {}
        Agent::Pi => {}
        _ => {}
    }}
    fn name(a: Agent) -> &'static str { Agent::name(a) }
    fn label(a: Agent) -> &'static str { Agent::label(a) }
    implements!(Agent: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + PartialEq + Eq);
};
const _: () = {
    fn observe(a: &mut SourceNames, b: &plugin_api::Event) { SourceNames::observe(a, b) }
    fn name(a: &SourceNames, b: &str) -> String { SourceNames::name(a, b) }
    fn shorten(a: &SourceNames, b: &str) -> String { SourceNames::shorten(a, b) }
    implements!(SourceNames: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Default);
};
const _: () = {
    fn _fields(host_shim::sessions::Session { agent, id, path, directory }: host_shim::sessions::Session) {
        let _: Agent = agent;
        let _: String = id;
        let _: PathBuf = path;
        let _: PathBuf = directory;
    }
    fn open(a: &Path) -> Result<host_shim::sessions::Session, SessionError> { host_shim::sessions::Session::open(a) }
    fn mission_control(a: &Folders, b: &str) -> host_shim::sessions::Session { host_shim::sessions::Session::mission_control(a, b) }
    fn own_id<'s>(a: &'s host_shim::sessions::Session) -> &'s str { host_shim::sessions::Session::own_id(a) }
    fn history_of(a: &host_shim::sessions::Session, b: &Location) -> Option<u32> { host_shim::sessions::Session::history_of(a, b) }
    implements!(host_shim::sessions::Session: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Eq);
};
const _: () = {
    fn _variants(value: SessionError) { match value {
        SessionError::NotFound(v0) => { let _: String = v0; }
        SessionError::Ambiguous { query, ids } => { let _: String = query; let _: Vec<String> = ids; }
        SessionError::Unreadable(v0, v1) => { let _: PathBuf = v0; let _: std::io::Error = v1; }
        SessionError::NotALog(v0) => { let _: PathBuf = v0; }
        SessionError::Compressed(v0) => { let _: PathBuf = v0; }
        _ => {}
    }}
    implements!(SessionError: Send + Sync + Unpin + Debug + std::error::Error + Display);
};
const _: () = {
    fn of(a: &Folders) -> Trust { Trust::of(a) }
    fn state(a: &Trust) -> TrustState { Trust::state(a) }
    fn problem<'s>(a: &'s Trust) -> Option<&'s SettingsError> { Trust::problem(a) }
    fn plugin_requests(a: &Trust) -> Vec<String> { Trust::plugin_requests(a) }
    fn provider_requests(a: &Trust) -> Vec<String> { Trust::provider_requests(a) }
    fn approve(a: &Trust) -> Result<(), SettingsError> { Trust::approve(a) }
    fn revoke(a: &Trust) -> Result<bool, SettingsError> { Trust::revoke(a) }
    implements!(Trust: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Debug);
};
const _: () = {
    fn _variants(value: TrustState) { match value {
        TrustState::NotNeeded => {}
        TrustState::Approved => {}
        TrustState::Unapproved => {}
        TrustState::Changed => {}
        _ => {}
    }}
    implements!(TrustState: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Copy + Debug + PartialEq + Eq);
};
const _: () = {
    implements!(SettingsError: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Eq + std::error::Error + Display);
};
const _: () = { fn sanitize(a: &str) -> String { host_shim::text::sanitize(a) } };
const _: () = { fn one_line(a: &str) -> String { host_shim::text::one_line(a) } };
const _: () = { fn clip(a: &str, b: usize) -> String { host_shim::text::clip(a, b) } };
const _: () = { fn is_unsafe(a: char) -> bool { host_shim::text::is_unsafe(a) } };
const _: () = {
    fn _fields(Folders { home, project }: Folders) {
        let _: PathBuf = home;
        let _: PathBuf = project;
    }
    fn from_env() -> Result<Folders, FoldersError> { Folders::from_env() }
    fn sessions(a: &Folders) -> PathBuf { Folders::sessions(a) }
    fn summaries(a: &Folders) -> PathBuf { Folders::summaries(a) }
    implements!(Folders: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Debug + PartialEq + Eq);
};
const _: () = {
    fn _variants(value: FoldersError) { match value {
        FoldersError::RelativeHome(v0) => { let _: PathBuf = v0; }
        FoldersError::NoHome => {}
        FoldersError::NoProject(v0) => { let _: std::io::Error = v0; }
        _ => {}
    }}
    implements!(FoldersError: Send + Sync + Unpin + Debug + std::error::Error + Display);
};
const _: () = {
    fn new(a: host_shim::sessions::Session, b: Feed, c: Folders, d: Waker) -> Observer { Observer::new(a, b, c, d) }
    fn without_storage(a: Observer) -> Observer { Observer::without_storage(a) }
    fn apply(a: &mut Observer, b: &Setup) { Observer::apply(a, b) }
    fn use_plugin(a: &mut Observer, b: &Library, c: Settings) { Observer::use_plugin(a, b, c) }
    fn set_selection(a: &mut Observer, b: Selection) { Observer::set_selection(a, b) }
    fn pump(a: &mut Observer, b: impl FnMut(&plugin_api::Event)) { Observer::pump(a, b) }
    fn start(a: &mut Observer, b: StartMode) { Observer::start(a, b) }
    fn stop(a: &mut Observer) { Observer::stop(a) }
    fn view(a: &mut Observer, b: Range) -> View { Observer::view(a, b) }
    fn session<'s>(a: &'s Observer) -> &'s host_shim::sessions::Session { Observer::session(a) }
    fn is_caught_up(a: &Observer) -> bool { Observer::is_caught_up(a) }
    fn generation(a: &Observer) -> u64 { Observer::generation(a) }
    fn notices<'s>(a: &'s Observer) -> &'s [String] { Observer::notices(a) }
    implements!(Observer: Unpin);
};
const _: () = {
    fn _fields(Overrides { engine, plugin, ignore_files }: Overrides) {
        let _: Option<String> = engine;
        let _: Option<String> = plugin;
        let _: bool = ignore_files;
    }
    implements!(Overrides: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + Clone + Debug + Default);
};
const _: () = {
    fn plugins(a: &mut Setup) -> Vec<Listing> { Setup::plugins(a) }
    fn select_plugin(a: &mut Setup, b: &str, c: bool) -> Result<(), PluginError> { Setup::select_plugin(a, b, c) }
    fn install_plugin(a: &mut Setup, b: &Path) -> Result<Listing, PluginError> { Setup::install_plugin(a, b) }
    fn remove_plugin(a: &mut Setup, b: &str) -> Result<(), PluginError> { Setup::remove_plugin(a, b) }
    fn new(a: Folders, b: Overrides, c: Loader) -> Setup { Setup::new(a, b, c) }
    fn watch(a: &mut Setup, b: Waker) { Setup::watch(a, b) }
    fn refresh(a: &mut Setup) -> bool { Setup::refresh(a) }
    fn plugin<'s>(a: &'s Setup) -> Result<&'s Library, &'s str> { Setup::plugin(a) }
    fn plugin_file<'s>(a: &'s Setup) -> Option<&'s Path> { Setup::plugin_file(a) }
    fn plugin_origin<'s>(a: &'s Setup) -> &'s str { Setup::plugin_origin(a) }
    fn plugin_settings(a: &Setup) -> Settings { Setup::plugin_settings(a) }
    fn settings_files(a: &Setup) -> (PathBuf, Option<PathBuf>) { Setup::settings_files(a) }
    fn notices<'s>(a: &'s Setup) -> &'s [String] { Setup::notices(a) }
    fn has_unapproved_providers(a: &Setup) -> bool { Setup::has_unapproved_providers(a) }
    fn folders<'s>(a: &'s Setup) -> &'s Folders { Setup::folders(a) }
    implements!(Setup: Send + Sync + Unpin);
};
const _: fn(Waker) -> Arc<dyn Fn() + Send + Sync> = |same| same;
