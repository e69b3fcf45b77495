//! Collects a view from a plugin's `render`, within bounds.

pub(super) mod brief;

use plugin_api::abi::{McCanvas, McDetail, McEntry, McLocation, McStatus, McStr};
use plugin_api::glue::{Crossing, InvalidText};
use plugin_api::{Detail, Entry, Location, Range, Status, View};

/// Longer text is cut, as is a longer list of evidence.
const MAX_TEXT: usize = 16 << 10;
const MAX_SOURCE: usize = 512;
const MAX_EVIDENCE: usize = 1024;
const MAX_DETAILS: usize = 64;
const MAX_VIEW_MIB: usize = 64;

/// What a canvas's context points to.
struct Lent<S> {
    sheet: S,
    fault: Option<CanvasFault>,
}

struct Sheet {
    range: Range,
    status: Option<Status>,
    entries: Vec<Entry>,
    details: Vec<Detail>,
    bytes: usize,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum CanvasFault {
    #[error("its view holds text that is not UTF-8")]
    InvalidText,
    #[error("it passed a null pointer to the canvas")]
    Null,
    #[error("its view has no status")]
    NoStatus,
    #[error("it sent more entries than the {0} that were asked for")]
    TooManyEntries(u64),
    #[error("it sent entry number {0} out of order or outside the range asked for")]
    Misnumbered(u64),
    #[error("it sent more than {MAX_DETAILS} details")]
    TooManyDetails,
    #[error("its view is larger than {MAX_VIEW_MIB} MiB")]
    TooLarge,
    #[error("its brief has rows but no standing")]
    NoStanding,
    #[error("its brief has more than {0} rows")]
    TooManyRows(usize),
}

impl From<InvalidText> for CanvasFault {
    fn from(_: InvalidText) -> Self {
        CanvasFault::InvalidText
    }
}

/// Lends a canvas to `render`, and returns its result with what it drew.
pub(super) fn collect<R>(
    range: Range,
    render: impl FnOnce(&McCanvas) -> R,
) -> (R, Result<View, CanvasFault>) {
    let sheet = Sheet { range, status: None, entries: Vec::new(), details: Vec::new(), bytes: 0 };
    let mut lent = Lent { sheet, fault: None };
    let context = (&raw mut lent).cast();
    let result = render(&McCanvas {
        context,
        first_entry: range.first,
        max_entries: range.max,
        status,
        entry,
        detail,
    });
    let Lent { sheet, fault } = lent;
    let view = match (fault, sheet.status) {
        (Some(fault), _) => Err(fault),
        (None, None) => Err(CanvasFault::NoStatus),
        (None, Some(status)) => Ok(View { status, entries: sheet.entries, details: sheet.details }),
    };
    (result, view)
}

/// At most `max` bytes of the text, cut between characters.
///
/// # Safety
/// `text.ptr` is null or valid for `text.len` bytes.
pub(super) unsafe fn shortened(text: McStr, max: usize) -> McStr {
    if text.ptr.is_null() || text.len <= max {
        return text;
    }
    // SAFETY: the caller's promise; no index is above `max`, which is below the length.
    let starts_character = |&index: &usize| unsafe { text.ptr.add(index).read() } & 0xC0 != 0x80;
    McStr { len: (max - 3..=max).rev().find(starts_character).unwrap_or(max), ..text }
}

/// After the first fault, nothing more is read.
///
/// # Safety
/// `context` points to a `Lent<S>` that is still lent, and `item` is null or valid.
unsafe fn receive<S, T: Copy>(
    context: *mut (),
    item: *const T,
    add: impl FnOnce(&mut S, T) -> Result<(), CanvasFault>,
) {
    // SAFETY: the caller's promise.
    let (lent, item) = unsafe { (&mut *context.cast::<Lent<S>>(), item.as_ref()) };
    if lent.fault.is_none() {
        lent.fault = item.ok_or(CanvasFault::Null).and_then(|&item| add(&mut lent.sheet, item)).err();
    }
}

/// The first `max` of a plugin's array.
///
/// # Safety
/// `items` is null or valid for `count` items, for as long as the result is used.
unsafe fn first<T>(items: *const T, count: usize, max: usize) -> impl Iterator<Item = T> {
    let count = if items.is_null() { 0 } else { count.min(max) };
    // SAFETY: the caller's promise.
    (0..count).map(move |index| unsafe { items.add(index).read() })
}

/// # Safety
/// `evidence` is null or valid for `count` items, and so is the text in each.
unsafe fn bounded_evidence(evidence: *const McLocation, count: usize) -> Vec<McLocation> {
    // SAFETY: the caller's promise.
    unsafe {
        first(evidence, count, MAX_EVIDENCE)
            .map(|item| McLocation { source: shortened(item.source, MAX_SOURCE), ..item })
            .collect()
    }
}

unsafe extern "C" fn status(context: *mut (), raw: *const McStatus) {
    // SAFETY: the plugin passes back the context, with a status that is valid for this call.
    unsafe {
        receive(context, raw, |sheet: &mut Sheet, mut raw| {
            for text in [&mut raw.error, &mut raw.notice, &mut raw.engine, &mut raw.tests_text] {
                *text = shortened(*text, MAX_TEXT);
            }
            sheet.status = Some(Status::from_raw(&raw)?);
            Ok(())
        })
    }
}

unsafe extern "C" fn entry(context: *mut (), raw: *const McEntry) {
    // SAFETY: the plugin passes back the context, with an entry that is valid for this call.
    unsafe { receive(context, raw, |sheet: &mut Sheet, raw| sheet.add(copy_entry(raw)?)) }
}

/// # Safety
/// Every pointer in `raw` is null or valid for its length.
unsafe fn copy_entry(raw: McEntry) -> Result<Entry, InvalidText> {
    // SAFETY: the caller's promise; `evidence` outlives the copying.
    unsafe {
        let evidence = bounded_evidence(raw.evidence, raw.evidence_count);
        let (source, text) = (shortened(raw.source, MAX_SOURCE), shortened(raw.text, MAX_TEXT));
        Entry::from_raw(&McEntry {
            source,
            text,
            evidence: evidence.as_ptr(),
            evidence_count: evidence.len(),
            ..raw
        })
    }
}

unsafe extern "C" fn detail(context: *mut (), raw: *const McDetail) {
    // SAFETY: the plugin passes back the context, with a detail that is valid for this call.
    unsafe {
        receive(context, raw, |sheet: &mut Sheet, mut raw| {
            if sheet.details.len() == MAX_DETAILS {
                return Err(CanvasFault::TooManyDetails);
            }
            for text in [&mut raw.label, &mut raw.value, &mut raw.origin] {
                *text = shortened(*text, MAX_TEXT);
            }
            sheet.details.push(Detail::from_raw(&raw)?);
            Ok(())
        })
    }
}

impl Sheet {
    fn add(&mut self, entry: Entry) -> Result<(), CanvasFault> {
        if self.entries.len() as u64 >= self.range.max {
            return Err(CanvasFault::TooManyEntries(self.range.max));
        }
        // A host that pages through the entries would otherwise repeat some, or never finish.
        if entry.number <= self.entries.last().map_or(self.range.first.saturating_sub(1), |last| last.number)
        {
            return Err(CanvasFault::Misnumbered(entry.number));
        }
        let evidence: usize =
            entry.evidence.iter().map(|item| size_of::<Location>() + item.source.len()).sum();
        self.bytes += size_of::<Entry>() + entry.source.len() + entry.text.len() + evidence;
        if self.bytes > MAX_VIEW_MIB << 20 {
            return Err(CanvasFault::TooLarge);
        }
        self.entries.push(entry);
        Ok(())
    }
}
