//! Finds where JSON values end, without reading them.
//!
//! serde_json checks every escape and number of what it skips, which was most of the time that a
//! log took. Here only quotes and brackets count. That still tells a torn record from a whole one.

#[derive(Clone)]
pub struct Scanner<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Scanner { text, at: 0 }
    }

    /// The next byte that is no white space.
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.as_bytes().get(self.at)? {
                byte if byte.is_ascii_whitespace() => self.at += 1,
                byte => return Some(byte),
            }
        }
    }

    pub fn eat(&mut self, byte: u8) -> bool {
        let is_next = self.peek() == Some(byte);
        self.at += usize::from(is_next);
        is_next
    }

    /// Calls `item` for each item between the brackets, which must consume it.
    pub fn list(
        &mut self,
        [open, close]: [u8; 2],
        mut item: impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        self.eat(open).then_some(())?;
        if self.eat(close) {
            return Some(());
        }
        loop {
            item(self)?;
            if !self.eat(b',') {
                return self.eat(close).then_some(());
            }
        }
    }

    /// The source of the next value.
    pub fn value(&mut self) -> Option<&'a str> {
        let bytes = self.text.as_bytes();
        let end = match self.peek()? {
            b'"' => string_end(bytes, self.at)?,
            b'{' | b'[' => container_end(bytes, self.at)?,
            _ => {
                let is_scalar = |byte: &&u8| byte.is_ascii_alphanumeric() || b"+-.".contains(byte);
                self.at + bytes[self.at..].iter().take_while(is_scalar).count()
            }
        };
        let start = std::mem::replace(&mut self.at, end);
        self.text.get(start..end).filter(|value| !value.is_empty())
    }

    /// Consumes a key and its colon, if they are as nearly all are: short, with no escape and no space.
    #[inline]
    pub fn plain_key(&mut self) -> Option<&'a str> {
        let [b'"', window @ ..] = self.text.as_bytes()[self.at..].first_chunk::<33>()? else { return None };
        let is_special = |(index, word): (usize, &[u8; 8])| {
            let found = bytes_equal(word, b'"') | bytes_equal(word, b'\\');
            (found != 0).then(|| index * 8 + found.trailing_zeros() as usize / 8)
        };
        let length = window.as_chunks().0.iter().enumerate().find_map(is_special)?;
        let key = self
            .text
            .get(self.at + 1..self.at + 1 + length)
            .filter(|_| window[length..].starts_with(b"\":"))?;
        self.at += length + 3;
        Some(key)
    }

    /// The source of what `read` consumes.
    pub fn span(&mut self, read: impl FnOnce(&mut Self) -> Option<()>) -> Option<&'a str> {
        let start = self.at;
        read(self)?;
        self.text.get(start..self.at)
    }
}

#[inline]
fn string_end(bytes: &[u8], opening: usize) -> Option<usize> {
    let quote = next_quote(bytes, opening + 1)?;
    if bytes[quote - 1] == b'\\' { end_after_escapes(bytes, quote) } else { Some(quote + 1) }
}

/// Code and JSON inside a string are full of escaped quotes, so blocks with no other are passed over whole.
fn end_after_escapes(bytes: &[u8], mut quote: usize) -> Option<usize> {
    const BLOCK: usize = 32;
    // The compiler turns this into a few vector instructions, as long as it has no early exit.
    let may_end = |window: &[u8; BLOCK + 2]| {
        let is_bare = |at: usize| (window[at + 1] != b'\\') | (window[at] == b'\\');
        (0..BLOCK).fold(false, |found, at| found | ((window[at + 2] == b'"') & is_bare(at)))
    };
    while bytes[..quote].iter().rev().take_while(|byte| **byte == b'\\').count() % 2 == 1 {
        let mut at = quote + 1;
        while bytes[at - 2..].first_chunk().is_some_and(|window| !may_end(window)) {
            at += BLOCK;
        }
        quote = next_quote(bytes, at)?;
    }
    Some(quote + 1)
}

/// Most strings are short, and for those eight bytes at a time beat setting up a vector search.
#[inline]
fn next_quote(bytes: &[u8], mut at: usize) -> Option<usize> {
    for word in bytes[at..].as_chunks::<8>().0.iter().take(4) {
        let found = bytes_equal(word, b'"');
        if found != 0 {
            return Some(at + found.trailing_zeros() as usize / 8);
        }
        at += 8;
    }
    memchr::memchr(b'"', &bytes[at..]).map(|index| at + index)
}

/// Zero if none is `wanted`. Otherwise its lowest bit that is set lies in the first such byte.
#[inline]
fn bytes_equal(word: &[u8; 8], wanted: u8) -> u64 {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    let zeroed = u64::from_le_bytes(*word) ^ (ONES * u64::from(wanted));
    zeroed.wrapping_sub(ONES) & !zeroed & (ONES << 7)
}

fn container_end(bytes: &[u8], mut at: usize) -> Option<usize> {
    let mut depth = 0_usize;
    loop {
        match *bytes.get(at)? {
            b'"' => at = string_end(bytes, at)? - 1,
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth == 1 => return Some(at + 1),
            b'}' | b']' => depth -= 1,
            b'\\' => return None,
            _ => {}
        }
        at += 1;
    }
}
