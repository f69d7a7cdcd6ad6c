//! Undoes what Windows and editors add to a text file: a byte-order mark, UTF-16 and CRLF.

use std::borrow::Cow;
use std::io::{self, Chain, Cursor, Read};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::{Deserialize, Serialize};

/// The ways in which a file differs from clean text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blemishes {
    pub byte_order_mark: bool,
    pub utf16: bool,
    /// Lines end in CRLF, or in CR alone.
    pub crlf: bool,
    /// Cleaning leaves this one alone.
    pub no_final_newline: bool,
}

impl Blemishes {
    /// Those of a text that cleaning would leave as it is; otherwise nothing.
    pub fn if_clean(text: &[u8]) -> Option<Self> {
        let is_clean = Encoding::for_bom(text).is_none() && memchr::memchr(b'\r', text).is_none();
        let no_final_newline = text.last().is_some_and(|&last| last != b'\n');
        is_clean.then(|| Self { no_final_newline, ..Self::default() })
    }

    /// Whether cleaning changes the bytes.
    pub fn need_cleaning(self) -> bool {
        self.byte_order_mark || self.utf16 || self.crlf
    }
}

/// `bytes` as [`CleanReader`] gives them.
pub fn clean_bytes(bytes: &[u8]) -> Cow<'_, [u8]> {
    if Blemishes::if_clean(bytes).is_some() {
        return Cow::Borrowed(bytes);
    }
    let mut clean = Vec::with_capacity(bytes.len());
    CleanReader::new(bytes)
        .and_then(|mut reader| reader.read_to_end(&mut clean))
        .expect("reading from memory cannot fail");
    Cow::Owned(clean)
}

/// Streams text with no byte-order mark, UTF-16 turned into UTF-8, and CRLF or CR turned into LF.
/// Every other byte, in whatever encoding, passes unchanged.
pub struct CleanReader<'a> {
    decoded: Box<dyn Read + Send + 'a>,
    is_after_return: bool,
    seen: Blemishes,
}

impl<'a> CleanReader<'a> {
    pub fn new(mut reader: impl Read + Send + 'a) -> io::Result<Self> {
        let mut head = Vec::with_capacity(3);
        reader.by_ref().take(3).read_to_end(&mut head)?;
        let mark = Encoding::for_bom(&head);
        let mut whole: Chain<Cursor<Vec<u8>>, _> = Cursor::new(head).chain(reader);
        let mut seen = Blemishes::default();
        let decoded: Box<dyn Read + Send> = match mark {
            None => Box::new(whole),
            Some((encoding, length)) if encoding == UTF_8 => {
                seen.byte_order_mark = true;
                whole.get_mut().0.set_position(length as u64);
                Box::new(whole)
            }
            Some(_) => {
                seen.utf16 = true;
                Box::new(DecodeReaderBytesBuilder::new().strip_bom(true).build(whole))
            }
        };
        Ok(Self { decoded, is_after_return: false, seen })
    }

    /// What the bytes read so far have shown.
    pub fn blemishes(&self) -> Blemishes {
        self.seen
    }

    /// Turns each line end into a line feed, and gives the new length.
    fn unify_line_ends(&mut self, bytes: &mut [u8]) -> usize {
        if !self.is_after_return && memchr::memchr(b'\r', bytes).is_none() {
            return bytes.len();
        }
        self.seen.crlf = true;
        let mut kept = 0;
        for at in 0..bytes.len() {
            let byte = bytes[at];
            if !(self.is_after_return && byte == b'\n') {
                bytes[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += 1;
            }
            self.is_after_return = byte == b'\r';
        }
        kept
    }
}

impl Read for CleanReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.decoded.read(buffer)?;
            let kept = self.unify_line_ends(&mut buffer[..read]);
            if kept > 0 {
                self.seen.no_final_newline = buffer[kept - 1] != b'\n';
            }
            if kept > 0 || read == 0 {
                return Ok(kept);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
    }

    #[test]
    fn every_saved_form_cleans_to_the_same_bytes() {
        let saved = [
            "1 é\r\n2\r\n".as_bytes().to_vec(),
            "1 é\r2\r".as_bytes().to_vec(),
            "\u{feff}1 é\n2\n".as_bytes().to_vec(),
            utf16("1 é\r\n2\r\n", u16::to_le_bytes),
            utf16("1 é\n2\n", u16::to_be_bytes),
        ];
        for bytes in saved {
            assert_eq!(clean_bytes(&bytes), "1 é\n2\n".as_bytes());
            let mut reader = CleanReader::new(&bytes[..]).unwrap();
            io::copy(&mut reader, &mut io::sink()).unwrap();
            assert!(reader.blemishes().need_cleaning());
        }
    }

    #[test]
    fn other_bytes_pass_whatever_the_read_size() {
        for size in 1..8 {
            let mut reader = CleanReader::new(&b"\xd6\xd0\r\n\rx\r\n\n\0"[..]).unwrap();
            let (mut clean, mut buffer) = (Vec::<u8>::new(), vec![0; size]);
            while let read @ 1.. = reader.read(&mut buffer).unwrap() {
                clean.extend(&buffer[..read]);
            }
            assert_eq!(clean, b"\xd6\xd0\n\nx\n\n\0");
            assert!(reader.blemishes().no_final_newline);
        }
    }
}
