use super::{McBriefCanvas, McCanvas, McEvent, McStr};
use abi_stable::StableAbi;
use std::ffi::c_char;

/// Changes only if compatibility is given up; a host refuses any other value.
pub const MC_ABI_MAJOR: u32 = 1;

pub const MC_OK: i32 = 0;
/// From `observe` only: the event was not taken. Request a render once there is room, and the host
/// offers it again.
pub const MC_BUSY: i32 = 1;
/// The instance is broken. The host calls nothing more on it but `destroy`.
pub const MC_FAILED: i32 = -1;

/// The user chose to start; remember it for this session.
pub const MC_START_REMEMBER: u32 = 0;
/// Work for as long as this instance lives, and leave the user's saved choice alone.
pub const MC_START_ONCE: u32 = 1;

/// The host's services. This table and its context stay valid for ever, even after `destroy`.
/// Its functions only signal: they return at once and never call a hook.
#[repr(C)]
#[derive(Clone, Copy, Debug, StableAbi)]
pub struct McHost {
    /// `sizeof(McHost)`. It never changes: further services would come with a new block of hooks.
    pub struct_size: u32,
    /// Pass this to each function below.
    pub context: *mut (),
    /// The view changed, or `observe` has room again. Not needed for a change made inside a hook.
    /// [any thread]
    pub request_render: unsafe extern "C" fn(context: *mut ()),
    /// Asks for `MC_EVENT_RESTART` and the whole session again. [any thread]
    pub request_replay: unsafe extern "C" fn(context: *mut ()),
    /// The instance is broken, for this reason. The host shows it and retires the instance. [any thread]
    pub report_failure: unsafe extern "C" fn(context: *mut (), reason: McStr),
}

/// The session that an instance observes, for its whole life.
#[repr(C)]
#[derive(Clone, Copy, Debug, StableAbi)]
pub struct McSession {
    /// Unique among all agents' sessions, and safe as a file name.
    pub id: McStr,
    /// `mission-control`, `claude-code`, `codex` or `pi`. More may be added.
    pub agent: McStr,
    /// The directory that the agent works in.
    pub directory: McStr,
    /// Mission Control's root folder.
    pub home: McStr,
    /// This plugin's own folder, which may not exist yet. Empty means: store nothing.
    pub storage: McStr,
}

/// The settings in effect. They hold no secret.
#[repr(C)]
#[derive(Clone, Copy, Debug, StableAbi)]
pub struct McSettings {
    /// A JSON object shaped like `settings.json`, with `agent.summarizer` and `providers`.
    pub json: McStr,
    /// A JSON object that maps each dotted key to the file or option that set it.
    pub origins: McStr,
    /// Why a settings file could not be read, in which case `json` lacks its values.
    pub problem: McStr,
    /// The agent's own selection; each is empty when unknown.
    pub active_provider: McStr,
    pub active_model: McStr,
    pub active_reasoning: McStr,
}

/// The hooks that every plugin has. None may be null. They return `MC_OK` or `MC_FAILED`.
#[repr(C)]
#[derive(Clone, Copy, Debug, StableAbi)]
pub struct McHooksV1 {
    /// NUL-terminated and static. May be null. A plugin's name is that of its file.
    pub version: *const c_char,
    /// One line; NUL-terminated and static. May be null.
    pub description: *const c_char,
    /// Returns a new instance, which the plugin owns, or null on failure. Several may exist at once.
    /// [host thread]
    pub create: Option<
        unsafe extern "C" fn(
            host: *const McHost,
            session: *const McSession,
            settings: *const McSettings,
        ) -> *mut (),
    >,
    /// Cancels all work and frees the instance. The only hook that may wait, briefly, for a last
    /// save. [host thread]
    pub destroy: Option<unsafe extern "C" fn(instance: *mut ())>,
    /// Receives the whole session in order, whether started or not. May return `MC_BUSY`. [host thread]
    pub observe: Option<unsafe extern "C" fn(instance: *mut (), event: *const McEvent) -> i32>,
    /// Starts, or retries after a pause. `mode` is one of `MC_START_*`. May be repeated. [host thread]
    pub start: Option<unsafe extern "C" fn(instance: *mut (), mode: u32) -> i32>,
    /// Cancels work under way and keeps the entries. May be repeated, or come first. [host thread]
    pub stop: Option<unsafe extern "C" fn(instance: *mut ()) -> i32>,
    /// Describes the view by calling the canvas's functions. [host thread]
    pub render: Option<unsafe extern "C" fn(instance: *mut (), canvas: *const McCanvas) -> i32>,
}

/// Optional hooks. A table may end before this block.
#[repr(C)]
#[derive(Clone, Copy, Debug, StableAbi)]
pub struct McHooksV2 {
    /// The settings changed. May be null. [host thread]
    pub configure: Option<unsafe extern "C" fn(instance: *mut (), settings: *const McSettings) -> i32>,
}

/// Optional hooks for the brief. A table may end before this block.
#[repr(C)]
#[derive(Clone, Copy, Debug, StableAbi)]
pub struct McHooksV3 {
    /// Like `create`, for an instance that is never started and has no storage. It gets `render` only if
    /// `brief` sends nothing. A host may hold hundreds, so it should start no thread, and work inside
    /// `observe`. If this is null, the host calls `create` and then `stop`. [host thread]
    pub create_for_brief: Option<
        unsafe extern "C" fn(
            host: *const McHost,
            session: *const McSession,
            settings: *const McSettings,
        ) -> *mut (),
    >,
    /// Says where the session stands, whether started or not, by calling the canvas's functions. Calling
    /// none of them is the same as a null hook. [host thread]
    pub brief: Option<unsafe extern "C" fn(instance: *mut (), canvas: *const McBriefCanvas) -> i32>,
}

/// The table that `mc_plugin_entry` returns. Further blocks follow it in a longer table such as
/// `McPluginV3`, so old plugins load in new hosts and new plugins in old ones.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct McPlugin {
    /// The size of the whole table: `sizeof(McPlugin)`, or `sizeof(McPluginV3)` inside that.
    pub struct_size: u32,
    /// `MC_ABI_MAJOR`.
    pub abi_major: u32,
    /// Null in C. A Rust plugin points to a static `RustLayout`, which the host checks.
    pub rust_layout: *const (),
    pub v1: McHooksV1,
    pub v2: McHooksV2,
}

/// A table with the brief's hooks. `mc_plugin_entry` returns the address of its `base`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct McPluginV3 {
    pub base: McPlugin,
    pub v3: McHooksV3,
}
