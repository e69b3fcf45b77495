use crate::abi::*;
use crate::*;
use std::path::PathBuf;
use std::slice;

/// Text that crossed the ABI was not UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InvalidText;

/// An owned type with a borrowed `#[repr(C)]` twin.
pub trait Crossing: Sized {
    type Raw;

    /// Lends the twin, which is valid only inside `call`.
    fn with_raw<R>(&self, call: impl FnOnce(&Self::Raw) -> R) -> R;

    /// Copies the twin.
    ///
    /// # Safety
    /// Every pointer in `raw` is null or valid for its length.
    unsafe fn from_raw(raw: &Self::Raw) -> Result<Self, InvalidText>;
}

impl McStr {
    /// Borrows `text`, which must outlive every use of the result.
    pub fn new(text: &str) -> Self {
        McStr { ptr: text.as_ptr(), len: text.len() }
    }

    /// # Safety
    /// `ptr` is null or valid for `len` bytes.
    pub unsafe fn copy(self) -> Result<String, InvalidText> {
        let mut text = String::new();
        // SAFETY: the caller's promise.
        unsafe { self.copy_to(&mut text) }.map(|()| text)
    }

    /// # Safety
    /// As for [`McStr::copy`].
    #[inline]
    unsafe fn copy_to(self, text: &mut String) -> Result<(), InvalidText> {
        // SAFETY: the caller's promise.
        let bytes = unsafe { items(self.ptr, self.len) };
        text.clear();
        // Most fields of most events are empty.
        if !bytes.is_empty() {
            text.push_str(str::from_utf8(bytes).map_err(|_| InvalidText)?);
        }
        Ok(())
    }
}

/// # Safety
/// `first` is null or valid for `count` items.
unsafe fn items<'a, T>(first: *const T, count: usize) -> &'a [T] {
    if first.is_null() {
        return &[];
    }
    // SAFETY: the caller's promise.
    unsafe { slice::from_raw_parts(first, count) }
}

fn lend_location(location: &Location) -> McLocation {
    McLocation { source: McStr::new(&location.source), part: location.part, line: location.line }
}

/// # Safety
/// As for [`Crossing::from_raw`].
unsafe fn copy_location(raw: &McLocation) -> Result<Location, InvalidText> {
    // SAFETY: the caller's promise.
    Ok(Location { source: unsafe { raw.source.copy() }?, part: raw.part, line: raw.line })
}

impl Crossing for Event {
    type Raw = McEvent;

    fn with_raw<R>(&self, call: impl FnOnce(&McEvent) -> R) -> R {
        let lend = |file: &FileTouch| McFile {
            action: file.action as u32,
            path: McStr::new(&file.path),
            moved_to: McStr::new(&file.moved_to),
        };
        let files: Vec<McFile> = self.files.iter().map(lend).collect();
        call(&McEvent {
            kind: self.kind as u32,
            outcome: self.outcome as u32,
            location: lend_location(&self.location),
            position: self.position,
            time_ms: self.time_ms,
            text: McStr::new(&self.text),
            title: McStr::new(&self.title),
            tool_kind: self.tool_kind as u32,
            tool: McStr::new(&self.tool),
            call_id: McStr::new(&self.call_id),
            command: McStr::new(&self.command),
            has_exit_code: self.exit_code.is_some().into(),
            exit_code: self.exit_code.unwrap_or(0),
            files: files.as_ptr(),
            file_count: files.len(),
            child: McStr::new(&self.child),
        })
    }

    unsafe fn from_raw(raw: &McEvent) -> Result<Self, InvalidText> {
        let mut event = Event::default();
        // SAFETY: the caller's promise.
        unsafe { copy_event(raw, &mut event) }.map(|()| event)
    }
}

/// Makes `event` a copy of `raw`, using its memory again.
///
/// # Safety
/// As for [`Crossing::from_raw`].
pub(super) unsafe fn copy_event(raw: &McEvent, event: &mut Event) -> Result<(), InvalidText> {
    // Every field is named, so that a new one cannot be forgotten.
    let Event {
        kind,
        outcome,
        location,
        position,
        time_ms,
        text,
        title,
        tool_kind,
        tool,
        call_id,
        command,
        exit_code,
        files,
        child,
    } = event;
    (*kind, *outcome) = (EventKind::from_code(raw.kind), Outcome::from_code(raw.outcome));
    (*position, *time_ms, *tool_kind) = (raw.position, raw.time_ms, ToolKind::from_code(raw.tool_kind));
    (location.part, location.line) = (raw.location.part, raw.location.line);
    *exit_code = (raw.has_exit_code != 0).then_some(raw.exit_code);
    // SAFETY: the caller's promise.
    unsafe {
        raw.location.source.copy_to(&mut location.source)?;
        raw.text.copy_to(text)?;
        raw.title.copy_to(title)?;
        raw.tool.copy_to(tool)?;
        raw.call_id.copy_to(call_id)?;
        raw.command.copy_to(command)?;
        raw.child.copy_to(child)?;
        let raw_files = items(raw.files, raw.file_count);
        files.resize_with(raw_files.len(), FileTouch::default);
        for (raw, file) in raw_files.iter().zip(files) {
            file.action = FileAction::from_code(raw.action);
            raw.path.copy_to(&mut file.path)?;
            raw.moved_to.copy_to(&mut file.moved_to)?;
        }
    }
    Ok(())
}

impl Crossing for Session {
    type Raw = McSession;

    fn with_raw<R>(&self, call: impl FnOnce(&McSession) -> R) -> R {
        let storage = self.storage.clone().unwrap_or_default();
        call(&McSession {
            id: McStr::new(&self.id),
            agent: McStr::new(&self.agent),
            directory: McStr::new(&self.directory.to_string_lossy()),
            home: McStr::new(&self.home.to_string_lossy()),
            storage: McStr::new(&storage.to_string_lossy()),
        })
    }

    unsafe fn from_raw(raw: &McSession) -> Result<Self, InvalidText> {
        // SAFETY: the caller's promise.
        unsafe {
            Ok(Session {
                id: raw.id.copy()?,
                agent: raw.agent.copy()?,
                directory: raw.directory.copy()?.into(),
                home: raw.home.copy()?.into(),
                storage: Some(raw.storage.copy()?).filter(|path| !path.is_empty()).map(PathBuf::from),
            })
        }
    }
}

impl Crossing for Settings {
    type Raw = McSettings;

    fn with_raw<R>(&self, call: impl FnOnce(&McSettings) -> R) -> R {
        call(&McSettings {
            json: McStr::new(&self.json),
            origins: McStr::new(&self.origins),
            problem: McStr::new(&self.problem),
            active_provider: McStr::new(&self.active.provider),
            active_model: McStr::new(&self.active.model),
            active_reasoning: McStr::new(&self.active.reasoning),
        })
    }

    unsafe fn from_raw(raw: &McSettings) -> Result<Self, InvalidText> {
        // SAFETY: the caller's promise.
        unsafe {
            let active = Selection {
                provider: raw.active_provider.copy()?,
                model: raw.active_model.copy()?,
                reasoning: raw.active_reasoning.copy()?,
            };
            Ok(Settings {
                json: raw.json.copy()?,
                origins: raw.origins.copy()?,
                problem: raw.problem.copy()?,
                active,
            })
        }
    }
}

impl Crossing for Status {
    type Raw = McStatus;

    fn with_raw<R>(&self, call: impl FnOnce(&McStatus) -> R) -> R {
        call(&McStatus {
            state: self.state as u32,
            settled: self.settled.into(),
            retry_at_ms: self.retry_at_ms,
            error: McStr::new(&self.error),
            notice: McStr::new(&self.notice),
            engine: McStr::new(&self.engine),
            requests: self.requests,
            tokens: self.tokens,
            entry_count: self.entry_count,
            tests: self.tests as u32,
            changed_since_tests: self.changed_since_tests.into(),
            tests_text: McStr::new(&self.tests_text),
        })
    }

    unsafe fn from_raw(raw: &McStatus) -> Result<Self, InvalidText> {
        // SAFETY: the caller's promise.
        unsafe {
            Ok(Status {
                state: State::from_code(raw.state),
                settled: raw.settled != 0,
                retry_at_ms: raw.retry_at_ms,
                error: raw.error.copy()?,
                notice: raw.notice.copy()?,
                engine: raw.engine.copy()?,
                requests: raw.requests,
                tokens: raw.tokens,
                entry_count: raw.entry_count,
                tests: Tests::from_code(raw.tests),
                changed_since_tests: raw.changed_since_tests != 0,
                tests_text: raw.tests_text.copy()?,
            })
        }
    }
}

impl Crossing for Entry {
    type Raw = McEntry;

    fn with_raw<R>(&self, call: impl FnOnce(&McEntry) -> R) -> R {
        let evidence: Vec<McLocation> = self.evidence.iter().map(lend_location).collect();
        call(&McEntry {
            number: self.number,
            kind: self.kind as u32,
            time_ms: self.time_ms,
            source: McStr::new(&self.source),
            text: McStr::new(&self.text),
            evidence: evidence.as_ptr(),
            evidence_count: evidence.len(),
        })
    }

    unsafe fn from_raw(raw: &McEntry) -> Result<Self, InvalidText> {
        // SAFETY: the caller's promise.
        unsafe {
            let evidence = items(raw.evidence, raw.evidence_count).iter().map(|item| copy_location(item));
            Ok(Entry {
                number: raw.number,
                kind: EntryKind::from_code(raw.kind),
                time_ms: raw.time_ms,
                source: Some(raw.source.copy()?)
                    .filter(|id| !id.is_empty())
                    .unwrap_or_else(|| PRIMARY.into()),
                text: raw.text.copy()?,
                evidence: evidence.collect::<Result<_, _>>()?,
            })
        }
    }
}

impl Crossing for Detail {
    type Raw = McDetail;

    fn with_raw<R>(&self, call: impl FnOnce(&McDetail) -> R) -> R {
        let (label, value, origin) =
            (McStr::new(&self.label), McStr::new(&self.value), McStr::new(&self.origin));
        call(&McDetail { label, value, origin })
    }

    unsafe fn from_raw(raw: &McDetail) -> Result<Self, InvalidText> {
        // SAFETY: the caller's promise.
        unsafe {
            Ok(Detail { label: raw.label.copy()?, value: raw.value.copy()?, origin: raw.origin.copy()? })
        }
    }
}

impl Crossing for Standing {
    type Raw = McStanding;

    fn with_raw<R>(&self, call: impl FnOnce(&McStanding) -> R) -> R {
        call(&McStanding {
            settled: self.settled.into(),
            tests: self.tests as u32,
            tests_running: self.tests_running.into(),
            tested_at_ms: self.tested_at_ms,
        })
    }

    unsafe fn from_raw(raw: &McStanding) -> Result<Self, InvalidText> {
        Ok(Standing {
            settled: raw.settled != 0,
            tests: TestStanding::from_code(raw.tests),
            tests_running: raw.tests_running != 0,
            tested_at_ms: raw.tested_at_ms,
        })
    }
}

impl Crossing for Row {
    type Raw = McRow;

    fn with_raw<R>(&self, call: impl FnOnce(&McRow) -> R) -> R {
        let items: Vec<McStr> = self.items.iter().map(|item| McStr::new(item)).collect();
        let evidence: Vec<McLocation> = self.evidence.iter().map(lend_location).collect();
        call(&McRow {
            kind: self.kind as u32,
            status: self.status as u32,
            time_ms: self.time_ms,
            text: McStr::new(&self.text),
            short_text: McStr::new(&self.short_text),
            items: items.as_ptr(),
            item_count: items.len(),
            evidence: evidence.as_ptr(),
            evidence_count: evidence.len(),
        })
    }

    unsafe fn from_raw(raw: &McRow) -> Result<Self, InvalidText> {
        // SAFETY: the caller's promise.
        unsafe {
            let evidence = items(raw.evidence, raw.evidence_count).iter().map(|item| copy_location(item));
            let texts = items(raw.items, raw.item_count).iter().map(|item| item.copy());
            Ok(Row {
                kind: RowKind::from_code(raw.kind),
                status: RowStatus::from_code(raw.status),
                time_ms: raw.time_ms,
                text: raw.text.copy()?,
                short_text: raw.short_text.copy()?,
                items: texts.collect::<Result<_, _>>()?,
                evidence: evidence.collect::<Result<_, _>>()?,
            })
        }
    }
}
