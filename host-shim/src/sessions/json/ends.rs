//! Where a string, a list or an object ends.
//!
//! Strings are short and many, or long and full of escapes, and a branch for each quote would mostly be
//! guessed wrong. So a block of bytes becomes a word with a bit for each, and the rest is arithmetic.

use wide::u8x16;

const BLOCK: usize = u64::BITS as usize;
const EVEN_BITS: u64 = 0x5555_5555_5555_5555;

/// The index after the quote that closes the one at `opening`.
#[inline]
pub fn of_string(bytes: &[u8], opening: usize) -> Option<usize> {
    of_plain_string(bytes, opening).or_else(|| of_any_string(bytes, opening))
}

/// The same, but only for a string as most are: short, and with no escape.
#[inline]
pub fn of_plain_string(bytes: &[u8], opening: usize) -> Option<usize> {
    let window = bytes.get(opening + 1..)?.first_chunk::<32>()?;
    let special = bits(window, |bytes| equal(bytes, b'"') | equal(bytes, b'\\'));
    let length = special.trailing_zeros() as usize;
    (window.get(length) == Some(&b'"')).then_some(opening + length + 2)
}

#[inline(never)]
fn of_any_string(bytes: &[u8], opening: usize) -> Option<usize> {
    let mut escapes = Escapes::default();
    search(bytes, opening + 1, |block| {
        let quotes = escapes.bare_quotes(block);
        (quotes != 0).then(|| quotes.trailing_zeros())
    })
}

/// The index after the bracket that closes the one at `opening`.
#[inline(never)]
pub fn of_container(bytes: &[u8], opening: usize) -> Option<usize> {
    let (mut escapes, mut in_strings, mut depth) = (Escapes::default(), 0_u64, 0_usize);
    let end = search(bytes, opening, |block| {
        let quotes = escapes.bare_quotes(block);
        let is_still_in_string = in_strings >> 63 == 1;
        in_strings = if is_still_in_string { u64::MAX } else { 0 };
        if is_still_in_string && quotes == 0 {
            return None;
        }
        in_strings ^= running_parity(quotes);
        // One bit turns a square bracket into a curly one.
        let is_bracket = |bytes| equal(bytes, b'{') | equal(bytes, b'}');
        let is_mark = |bytes| is_bracket(bytes | u8x16::splat(0x20)) | equal(bytes, b'\\');
        let mut marks = bits(block, is_mark) & !in_strings;
        while marks != 0 {
            let at = marks.trailing_zeros();
            let mark = block[at as usize];
            depth = if mark | 0x20 == b'{' { depth + 1 } else { depth.saturating_sub(1) };
            if depth == 0 || mark == b'\\' {
                return Some(at);
            }
            marks &= marks - 1;
        }
        None
    })?;
    // A backslash outside a string shows that the quotes are out of step, as in a torn record.
    (bytes[end - 1] != b'\\').then_some(end)
}

/// Shows blocks to `find` until it names a byte in one, and gives the index after that byte.
#[inline(always)]
fn search(bytes: &[u8], mut at: usize, mut find: impl FnMut(&[u8; BLOCK]) -> Option<u32>) -> Option<usize> {
    let mut padded = [0; BLOCK];
    while let rest @ [_, ..] = bytes.get(at..)? {
        let block = rest.first_chunk().unwrap_or_else(|| {
            padded[..rest.len()].copy_from_slice(rest);
            &padded
        });
        if let Some(index) = find(block) {
            return Some(at + index as usize + 1);
        }
        at += BLOCK;
    }
    None
}

/// Follows runs of backslashes from block to block.
#[derive(Default)]
struct Escapes {
    escapes_next_block: bool,
}

impl Escapes {
    /// The quotes that open or close a string.
    #[inline(always)]
    fn bare_quotes(&mut self, block: &[u8; BLOCK]) -> u64 {
        let quotes = bits(block, |bytes| equal(bytes, b'"'));
        let backslashes = bits(block, |bytes| equal(bytes, b'\\'));
        quotes & !self.after(backslashes)
    }

    /// The bytes that follow an odd number of backslashes.
    #[inline]
    fn after(&mut self, backslashes: u64) -> u64 {
        let first = u64::from(std::mem::take(&mut self.escapes_next_block));
        let runs = backslashes & !first;
        let starts = runs & !(runs << 1);
        // Adding a run's first bit carries to the byte after it. The run is odd if just one of the two is even.
        let after_even_starts = runs.wrapping_add(starts & EVEN_BITS);
        let (after_odd_starts, has_carried_out) = runs.overflowing_add(starts & !EVEN_BITS);
        self.escapes_next_block = has_carried_out;
        first | !runs & (after_even_starts & !EVEN_BITS | after_odd_starts & EVEN_BITS)
    }
}

/// Each bit tells whether an odd number of bits is set up to and including it.
#[inline]
fn running_parity(bits: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].into_iter().fold(bits, |bits, distance| bits ^ bits << distance)
}

#[inline(always)]
fn bits<const N: usize>(block: &[u8; N], test: impl Fn(u8x16) -> u8x16) -> u64 {
    let parts = block.as_chunks().0.iter().enumerate();
    parts.fold(0, |bits, (index, part)| {
        bits | u64::from(test(u8x16::from_array(*part)).to_bitmask()) << (16 * index)
    })
}

#[inline(always)]
fn equal(bytes: u8x16, wanted: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(wanted))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn end_byte_by_byte(text: &str) -> Option<usize> {
        let (mut depth, mut in_string, mut is_escaped) = (0, false, false);
        for (at, byte) in text.bytes().enumerate() {
            match byte {
                _ if is_escaped => is_escaped = false,
                b'"' => in_string = !in_string,
                b'\\' if in_string => is_escaped = true,
                _ if in_string => {}
                b'\\' => return None,
                b'{' | b'[' => depth += 1,
                b'}' | b']' => depth -= 1,
                _ => {}
            }
            if depth == 0 && !in_string {
                return Some(at + 1);
            }
        }
        None
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_string_ends_where_a_plain_loop_says(text in r#""(a{0,70}(\\{0,3}|\\{60,135})"?){0,6}"#) {
            prop_assert_eq!(of_string(text.as_bytes(), 0), end_byte_by_byte(&text));
        }

        #[test]
        fn a_container_ends_where_a_plain_loop_says_even_when_torn(
            text in r#"\{("([é{\]|;=]{0,70}(\\"|(\\\\){0,3}|\\{0,70})){0,3}"|[\[\]{}]|[,:|;=\x1b\x1d]{0,9}){0,16}[\]}]{0,4}"#
        ) {
            prop_assert_eq!(of_container(text.as_bytes(), 0), end_byte_by_byte(&text));
        }
    }
}
