//! Bytes to text and back, for streams, source files and `string_bytes/3` alike.

use std::borrow::Cow;

use encoding_rs::{DecoderResult, UTF_8, UTF_16BE, UTF_16LE, mem};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
    Latin1,
    /// As Latin-1, for bytes that are not meant as text.
    Octet,
    Ascii,
}

impl Encoding {
    /// An encoding is shown by the first of its names.
    const NAMES: &[(&str, Encoding)] = &[
        ("utf8", Encoding::Utf8),
        ("text", Encoding::Utf8),
        ("UTF-8", Encoding::Utf8),
        ("utf16le", Encoding::Utf16Le),
        ("unicode_le", Encoding::Utf16Le),
        ("utf16be", Encoding::Utf16Be),
        ("unicode_be", Encoding::Utf16Be),
        ("iso_latin_1", Encoding::Latin1),
        ("octet", Encoding::Octet),
        ("ascii", Encoding::Ascii),
    ];

    pub fn named(name: &str) -> Option<Encoding> {
        Encoding::NAMES.iter().find(|(listed, _)| *listed == name).map(|&(_, encoding)| encoding)
    }

    pub fn name(self) -> &'static str {
        Encoding::NAMES.iter().find(|(_, listed)| *listed == self).map_or("", |(name, _)| name)
    }

    fn unicode(self) -> Option<&'static encoding_rs::Encoding> {
        match self {
            Encoding::Utf8 => Some(UTF_8),
            Encoding::Utf16Le => Some(UTF_16LE),
            Encoding::Utf16Be => Some(UTF_16BE),
            _ => None,
        }
    }

    pub fn is_unicode(self) -> bool {
        self.unicode().is_some()
    }

    /// The encoding whose byte-order mark starts the bytes, and the length of the mark.
    pub fn marked(bytes: &[u8]) -> Option<(Encoding, usize)> {
        let (found, length) = encoding_rs::Encoding::for_bom(bytes)?;
        let mut all = Encoding::NAMES.iter().map(|&(_, encoding)| encoding);
        Some((all.find(|encoding| encoding.unicode() == Some(found))?, length))
    }

    /// Appends the text of the bytes up to the first wrong ones, which include half a character at
    /// the end. Gives how many bytes were right, and how many wrong ones follow them.
    pub fn decode(self, bytes: &[u8], text: &mut String) -> (usize, usize) {
        let Some(unicode) = self.unicode() else {
            let ascii = || encoding_rs::Encoding::ascii_valid_up_to(bytes);
            let right = if self == Encoding::Ascii { ascii() } else { bytes.len() };
            text.push_str(&mem::decode_latin1(&bytes[..right]));
            return (right, usize::from(right < bytes.len()));
        };
        let mut decoder = unicode.new_decoder_without_bom_handling();
        let (mut part, mut done) = (String::with_capacity(4096), 0);
        loop {
            let (result, read) =
                decoder.decode_to_string_without_replacement(&bytes[done..], &mut part, true);
            text.push_str(&part);
            part.clear();
            done += read;
            match result {
                DecoderResult::OutputFull => {}
                DecoderResult::InputEmpty => return (done, 0),
                DecoderResult::Malformed(wrong, after) => {
                    return (done - usize::from(wrong + after), wrong.into());
                }
            }
        }
    }

    /// The text of the bytes, unless some are wrong.
    pub fn decode_all(self, bytes: &[u8]) -> Option<String> {
        let mut text = String::with_capacity(bytes.len());
        (self.decode(bytes, &mut text).1 == 0).then_some(text)
    }

    pub fn can_encode(self, c: char) -> bool {
        c.is_ascii() || self != Encoding::Ascii && (c <= '\u{ff}' || self.is_unicode())
    }

    /// The caller has checked each character with [`Encoding::can_encode`].
    pub fn encode(self, text: &str) -> Cow<'_, [u8]> {
        match self {
            Encoding::Utf8 => text.as_bytes().into(),
            Encoding::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Encoding::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.chars().map(|c| c as u8).collect(),
        }
    }

    /// How many bytes [`Encoding::encode`] would give.
    pub fn length(self, text: &str) -> usize {
        match self {
            Encoding::Utf8 => text.len(),
            Encoding::Utf16Le | Encoding::Utf16Be => 2 * text.encode_utf16().count(),
            _ => text.chars().count(),
        }
    }
}
