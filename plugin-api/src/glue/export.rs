use super::convert::copy_event;
use super::{Crossing, RustLayout};
use crate::abi::*;
use crate::{Event, Flow, Host, Plugin, Range, Session, Settings, StartMode};
use std::cell::Cell;
use std::ffi::CStr;
use std::ptr;

const NOT_UTF8: &str = "the host sent text that is not UTF-8";

/// Exports a [`Plugin`] as `mc_plugin_entry`, with the package's version and description.
#[macro_export]
macro_rules! export_plugin {
    ($plugin:ty) => {
        /// The table of this plugin's hooks.
        #[allow(unsafe_code)]
        #[unsafe(no_mangle)]
        pub extern "C" fn mc_plugin_entry() -> *const $crate::abi::McPlugin {
            static TABLE: $crate::glue::Table = $crate::plugin_table!($plugin);
            TABLE.entry()
        }
    };
}

/// A [`Plugin`]'s [`Table`], with the package's version and description, for a host that links the plugin in.
#[macro_export]
macro_rules! plugin_table {
    ($plugin:ty) => {
        $crate::glue::Table::of::<$plugin>(
            concat!(env!("CARGO_PKG_VERSION"), "\0"),
            concat!(env!("CARGO_PKG_DESCRIPTION"), "\0"),
        )
    };
}

/// A table of hooks that can be a `static`.
pub struct Table {
    /// For callers of [`Table::get`], who may copy it: its size must not promise a block that a copy lacks.
    short: McPlugin,
    whole: McPluginV3,
}

// SAFETY: it is never changed, and points only to static data.
unsafe impl Sync for Table {}

impl Table {
    /// Both texts must end in NUL.
    pub const fn of<P: Plugin>(version: &'static str, description: &'static str) -> Self {
        let short = McPlugin {
            struct_size: size_of::<McPlugin>() as u32,
            abi_major: MC_ABI_MAJOR,
            rust_layout: ptr::from_ref(RustLayout::CURRENT).cast(),
            v1: McHooksV1 {
                version: terminated(version).as_ptr(),
                description: terminated(description).as_ptr(),
                create: Some(create::<P>),
                destroy: Some(destroy::<P>),
                observe: Some(observe::<P>),
                start: Some(start::<P>),
                stop: Some(stop::<P>),
                render: Some(render::<P>),
            },
            v2: McHooksV2 { configure: Some(configure::<P>) },
        };
        let base = McPlugin { struct_size: size_of::<McPluginV3>() as u32, ..short };
        let v3 = McHooksV3 { create_for_brief: Some(create_for_brief::<P>), brief: Some(brief::<P>) };
        Table { short, whole: McPluginV3 { base, v3 } }
    }

    /// The table without the brief's hooks.
    pub const fn get(&'static self) -> &'static McPlugin {
        &self.short
    }

    /// What `mc_plugin_entry` returns: the table with all its blocks.
    pub const fn entry(&'static self) -> *const McPlugin {
        ptr::from_ref(&self.whole).cast()
    }
}

const fn terminated(text: &'static str) -> &'static CStr {
    match CStr::from_bytes_until_nul(text.as_bytes()) {
        Ok(text) => text,
        Err(_) => panic!("the text must end in NUL"),
    }
}

struct Instance<P> {
    host: Host,
    plugin: P,
    /// After a panic the plugin's state cannot be relied on.
    broken: bool,
}

/// # Safety
/// `instance` came from `construct::<P>`, is not destroyed, and no other hook is running on it.
unsafe fn hook<P>(instance: *mut (), name: &str, call: impl FnOnce(&mut P) -> i32) -> i32 {
    // SAFETY: the caller's promise.
    let instance = unsafe { &mut *instance.cast::<Instance<P>>() };
    if instance.broken {
        return MC_FAILED;
    }
    let status = instance.host.guard(name, || call(&mut instance.plugin));
    instance.broken = status.is_none();
    status.unwrap_or(MC_FAILED)
}

/// # Safety
/// `raw` and all that it points to are valid.
unsafe fn receive<T: Crossing>(raw: *const T::Raw) -> T {
    // SAFETY: the caller's promise.
    unsafe { T::from_raw(&*raw) }.expect(NOT_UTF8)
}

unsafe extern "C" fn create<P: Plugin>(
    host: *const McHost,
    session: *const McSession,
    settings: *const McSettings,
) -> *mut () {
    // SAFETY: the host keeps the hook's contract.
    unsafe { construct(host, session, settings, P::create) }
}

unsafe extern "C" fn create_for_brief<P: Plugin>(
    host: *const McHost,
    session: *const McSession,
    settings: *const McSettings,
) -> *mut () {
    // SAFETY: the host keeps the hook's contract.
    unsafe { construct(host, session, settings, P::create_for_brief) }
}

/// # Safety
/// The pointers are as the `create` hook gets them.
unsafe fn construct<P: Plugin>(
    host: *const McHost,
    session: *const McSession,
    settings: *const McSettings,
    constructor: fn(Host, Session, Settings) -> P,
) -> *mut () {
    // SAFETY: the host keeps the contract of `McHost`.
    let host = unsafe { Host::new(host) };
    let plugin = host.guard("create", || {
        // SAFETY: both are valid for this call.
        let (session, settings) = unsafe { (receive::<Session>(session), receive::<Settings>(settings)) };
        constructor(host, session, settings)
    });
    plugin.map_or(ptr::null_mut(), |plugin| {
        Box::into_raw(Box::new(Instance { host, plugin, broken: false })).cast()
    })
}

unsafe extern "C" fn destroy<P: Plugin>(instance: *mut ()) {
    // SAFETY: it came from `Box::into_raw` in `construct`, and the host destroys it once.
    let instance = unsafe { Box::from_raw(instance.cast::<Instance<P>>()) };
    let host = instance.host;
    host.guard("destroy", || drop(instance));
}

unsafe extern "C" fn observe<P: Plugin>(instance: *mut (), raw: *const McEvent) -> i32 {
    thread_local! {
        /// Kept for its memory. Shared, because a host may hold hundreds of instances.
        static SPARE: Cell<Option<Box<Event>>> = const { Cell::new(None) };
    }
    let call = |plugin: &mut P| {
        let mut event = SPARE.take().unwrap_or_default();
        // SAFETY: the host passes an event that is valid for this call.
        unsafe { copy_event(&*raw, &mut event) }.expect(NOT_UTF8);
        let flow = plugin.observe_in_place(&mut event);
        SPARE.set(Some(event));
        match flow {
            Flow::Taken => MC_OK,
            Flow::Busy => MC_BUSY,
        }
    };
    // SAFETY: the host passes a live instance.
    unsafe { hook(instance, "observe", call) }
}

unsafe extern "C" fn start<P: Plugin>(instance: *mut (), mode: u32) -> i32 {
    let call = |plugin: &mut P| {
        plugin.start(StartMode::from_code(mode));
        MC_OK
    };
    // SAFETY: the host passes a live instance.
    unsafe { hook(instance, "start", call) }
}

unsafe extern "C" fn stop<P: Plugin>(instance: *mut ()) -> i32 {
    let call = |plugin: &mut P| {
        plugin.stop();
        MC_OK
    };
    // SAFETY: the host passes a live instance.
    unsafe { hook(instance, "stop", call) }
}

unsafe extern "C" fn configure<P: Plugin>(instance: *mut (), settings: *const McSettings) -> i32 {
    // SAFETY: the host passes a live instance and settings that are valid for this call.
    unsafe {
        hook(instance, "configure", |plugin: &mut P| {
            plugin.configure(receive::<Settings>(settings));
            MC_OK
        })
    }
}

unsafe extern "C" fn render<P: Plugin>(instance: *mut (), canvas: *const McCanvas) -> i32 {
    // SAFETY: the host passes a live instance and a canvas that is valid for this call, whose functions
    // borrow what they get only until they return.
    unsafe {
        let canvas = &*canvas;
        hook(instance, "render", |plugin: &mut P| {
            let view = plugin.render(Range { first: canvas.first_entry, max: canvas.max_entries });
            view.status.with_raw(|raw| (canvas.status)(canvas.context, raw));
            for entry in &view.entries {
                entry.with_raw(|raw| (canvas.entry)(canvas.context, raw));
            }
            for detail in &view.details {
                detail.with_raw(|raw| (canvas.detail)(canvas.context, raw));
            }
            MC_OK
        })
    }
}

unsafe extern "C" fn brief<P: Plugin>(instance: *mut (), canvas: *const McBriefCanvas) -> i32 {
    // SAFETY: as for `render`.
    unsafe {
        let canvas = &*canvas;
        hook(instance, "brief", |plugin: &mut P| {
            if let Some(findings) = plugin.brief() {
                findings.standing.with_raw(|raw| (canvas.standing)(canvas.context, raw));
                for row in &findings.rows {
                    row.with_raw(|raw| (canvas.row)(canvas.context, raw));
                }
            }
            MC_OK
        })
    }
}
