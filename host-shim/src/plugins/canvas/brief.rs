//! Collects findings from a plugin's `brief`, within bounds.

use super::{CanvasFault, Lent, MAX_TEXT, bounded_evidence, first, receive, shortened};
use plugin_api::abi::{McBriefCanvas, McRow, McStanding, McStr};
use plugin_api::glue::{Crossing, InvalidText};
use plugin_api::{Findings, Row, Standing};

const MAX_ROWS: usize = 64;
/// A longer list of a row's items is cut, as is a longer item.
const MAX_ITEMS: usize = 1024;
const MAX_ITEM: usize = 1024;

#[derive(Default)]
struct BriefSheet {
    standing: Option<Standing>,
    findings: Findings,
}

/// Lends a canvas to `brief`, and returns its result with what it sent, if anything.
pub(in crate::plugins) fn collect<R>(
    brief: impl FnOnce(&McBriefCanvas) -> R,
) -> (R, Result<Option<Findings>, CanvasFault>) {
    let mut lent = Lent { sheet: BriefSheet::default(), fault: None };
    let result = brief(&McBriefCanvas { context: (&raw mut lent).cast(), standing, row });
    let mut findings = lent.sheet.findings;
    let findings = match (lent.fault, lent.sheet.standing) {
        (Some(fault), _) => Err(fault),
        (None, None) if findings.rows.is_empty() => Ok(None),
        (None, None) => Err(CanvasFault::NoStanding),
        (None, Some(standing)) => {
            findings.standing = standing;
            Ok(Some(findings))
        }
    };
    (result, findings)
}

unsafe extern "C" fn standing(context: *mut (), raw: *const McStanding) {
    // SAFETY: the plugin passes back the context, with a standing that is valid for this call.
    unsafe {
        receive(context, raw, |sheet: &mut BriefSheet, raw| {
            sheet.standing = Some(Standing::from_raw(&raw)?);
            Ok(())
        })
    }
}

unsafe extern "C" fn row(context: *mut (), raw: *const McRow) {
    // SAFETY: the plugin passes back the context, with a row that is valid for this call.
    unsafe {
        receive(context, raw, |sheet: &mut BriefSheet, raw| {
            if sheet.findings.rows.len() == MAX_ROWS {
                return Err(CanvasFault::TooManyRows(MAX_ROWS));
            }
            sheet.findings.rows.push(copy_row(raw)?);
            Ok(())
        })
    }
}

/// # Safety
/// Every pointer in `raw` is null or valid for its length.
unsafe fn copy_row(raw: McRow) -> Result<Row, InvalidText> {
    // SAFETY: the caller's promise; both lists outlive the copying.
    unsafe {
        let items: Vec<McStr> =
            first(raw.items, raw.item_count, MAX_ITEMS).map(|item| shortened(item, MAX_ITEM)).collect();
        let evidence = bounded_evidence(raw.evidence, raw.evidence_count);
        Row::from_raw(&McRow {
            text: shortened(raw.text, MAX_TEXT),
            short_text: shortened(raw.short_text, MAX_TEXT),
            items: items.as_ptr(),
            item_count: items.len(),
            evidence: evidence.as_ptr(),
            evidence_count: evidence.len(),
            ..raw
        })
    }
}
