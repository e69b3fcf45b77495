//! Finds where JSON values end, without reading them.
//!
//! serde_json checks every escape and number of what it skips, which was most of the time that a
//! log took. Here only quotes and brackets count. That still tells a torn record from a whole one.

use super::ends;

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
                byte if byte > b' ' => return Some(byte),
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
    #[inline(always)]
    pub fn value(&mut self) -> Option<&'a str> {
        let bytes = self.text.as_bytes();
        let end = match self.peek()? {
            b'"' => ends::of_string(bytes, self.at)?,
            b'{' | b'[' => ends::of_container(bytes, self.at)?,
            _ => {
                let is_scalar =
                    |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.');
                self.at + bytes[self.at..].iter().take_while(is_scalar).count()
            }
        };
        let start = std::mem::replace(&mut self.at, end);
        self.text.get(start..end).filter(|value| !value.is_empty())
    }

    /// Consumes a key and its colon, if they are as nearly all are: short, with no escape and no space.
    #[inline]
    pub fn plain_key(&mut self) -> Option<&'a str> {
        let bytes = self.text.as_bytes();
        (bytes.get(self.at) == Some(&b'"')).then_some(())?;
        let end = ends::of_plain_string(bytes, self.at).filter(|&end| bytes.get(end) == Some(&b':'))?;
        let key = self.text.get(self.at + 1..end - 1)?;
        self.at = end + 1;
        Some(key)
    }

    /// The source of what `read` consumes.
    pub fn span(&mut self, read: impl FnOnce(&mut Self) -> Option<()>) -> Option<&'a str> {
        let start = self.at;
        read(self)?;
        self.text.get(start..self.at)
    }
}
