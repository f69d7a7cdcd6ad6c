//! Undoes what Windows and editors add to a text file: a byte-order mark, UTF-16 and CRLF.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::{Deserialize, Serialize};

/// The ways in which a file differs from clean text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blemishes {
    pub byte_order_mark: bool,
    pub utf16: bool,
    pub crlf: bool,
    /// Cleaning leaves this one alone.
    pub no_final_newline: bool,
}

impl Blemishes {
    /// Reads all of `reader`.
    pub fn of(reader: impl Read + Send) -> io::Result<Self> {
        let mut clean = CleanReader::new(reader)?;
        io::copy(&mut clean, &mut io::sink())?;
        Ok(clean.blemishes())
    }

    /// Whether cleaning changes the bytes.
    pub fn need_cleaning(self) -> bool {
        self.byte_order_mark || self.utf16 || self.crlf
    }
}

/// `bytes` as [`CleanReader`] gives them.
pub fn clean_bytes(bytes: &[u8]) -> Cow<'_, [u8]> {
    if Encoding::for_bom(bytes).is_none() && memchr::memchr(b'\r', bytes).is_none() {
        return Cow::Borrowed(bytes);
    }
    let mut clean = Vec::with_capacity(bytes.len());
    CleanReader::new(bytes)
        .and_then(|mut reader| reader.read_to_end(&mut clean))
        .expect("reading from memory cannot fail");
    Cow::Owned(clean)
}

/// Streams text with no byte-order mark, UTF-16 turned into UTF-8, and CRLF turned into LF.
/// Every other byte, in whatever encoding, passes unchanged.
pub struct CleanReader<'a> {
    decoded: BufReader<Box<dyn Read + Send + 'a>>,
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
        // The buffer only looks past a carriage return; larger reads go around it.
        Ok(Self { decoded: BufReader::with_capacity(1, decoded), seen })
    }

    /// What the bytes read so far have shown.
    pub fn blemishes(&self) -> Blemishes {
        self.seen
    }

    /// Drops each carriage return that a line feed follows, and gives the new length.
    fn drop_returns(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        let Some(first) = memchr::memchr(b'\r', bytes) else {
            return Ok(bytes.len());
        };
        let after = self.decoded.fill_buf()?.first().copied();
        let mut kept = first;
        for at in first..bytes.len() {
            if bytes[at] == b'\r' && bytes.get(at + 1).copied().or(after) == Some(b'\n') {
                self.seen.crlf = true;
            } else {
                bytes[kept] = bytes[at];
                kept += 1;
            }
        }
        Ok(kept)
    }
}

impl Read for CleanReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let read = self.decoded.read(buffer)?;
            let kept = self.drop_returns(&mut buffer[..read])?;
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
            "\u{feff}1 é\n2\n".as_bytes().to_vec(),
            utf16("1 é\r\n2\r\n", u16::to_le_bytes),
            utf16("1 é\n2\n", u16::to_be_bytes),
        ];
        for bytes in saved {
            assert_eq!(clean_bytes(&bytes), "1 é\n2\n".as_bytes());
            assert!(Blemishes::of(&bytes[..]).unwrap().need_cleaning());
        }
    }

    #[test]
    fn other_bytes_pass_whatever_the_read_size() {
        for size in 1..8 {
            let mut reader = CleanReader::new(&b"\xd6\xd0\r\n\rx\r\r\n\r"[..]).unwrap();
            let (mut clean, mut buffer) = (Vec::<u8>::new(), vec![0; size]);
            while let read @ 1.. = reader.read(&mut buffer).unwrap() {
                clean.extend(&buffer[..read]);
            }
            assert_eq!(clean, b"\xd6\xd0\n\rx\r\n\r");
            assert!(reader.blemishes().no_final_newline);
        }
    }
}
