//! Turns untrusted text into a row of a given width. Panes keep raw text and sanitize it here, so
//! only what is visible costs anything.

use crate::text;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// One sanitized line of at most `width` columns, with an ellipsis where it was cut: at the end, or at
/// the start of a path, whose last part says most.
pub fn fit(text: &str, width: usize) -> String {
    let line = text::one_line(text);
    if line.width() <= width {
        return line;
    }
    let (mut used, ellipsis) = (0, if width > 0 { "…" } else { "" });
    let fits = |grapheme: &&str| {
        used += grapheme.width();
        used < width
    };
    if line.trim_end_matches('/').contains('/') && !line.contains(' ') {
        let kept: usize = line.graphemes(true).rev().take_while(fits).map(str::len).sum();
        format!("{ellipsis}{}", &line[line.len() - kept..])
    } else {
        line.graphemes(true).take_while(fits).chain([ellipsis]).collect()
    }
}

/// `lead`, then as much of `text` as fits in the row.
pub fn row(lead: Vec<Span<'static>>, text: &str, style: Style, width: usize) -> Line<'static> {
    let mut line = Line::from(lead);
    line.push_span(Span::styled(fit(text, width.saturating_sub(line.width())), style));
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cut_never_splits_a_character_from_its_accent_or_overflows() {
        assert_eq!(fit("日本語の文", 6), "日本…");
        assert_eq!(fit("e\u{301}e\u{301}e\u{301}e\u{301}", 3), "e\u{301}e\u{301}…");
        assert_eq!(fit("a\n\x1b[31mb", 3), "a b");
        assert_eq!(fit("abc", 0), "");
    }

    #[test]
    fn a_path_keeps_its_end() {
        assert_eq!(fit("shop/価格/cart.py", 12), "…格/cart.py");
        assert_eq!(fit("cat shop/cart.py", 12), "cat shop/ca…");
    }
}
