//! One stream: its device, its position, and the text that was fetched but not yet read.
//!
//! Input is always held as text. A binary stream holds each byte as the character of that code.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};

use super::Encoding;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Input,
    Output,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EofAction {
    Error,
    EofCode,
    Reset,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Buffering {
    Full,
    Line,
    None,
}

/// What is written for a character that the stream's encoding lacks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unrepresentable {
    Error,
    Prolog,
    Unicode,
    Xml,
}

pub enum Device {
    HostInput,
    HostOutput,
    HostError,
    FileInput(File),
    FileOutput(BufWriter<File>),
    /// All the text is in [`Stream::text`].
    Memory,
    /// Discards what is written.
    Null,
}

#[derive(Clone, Copy, Default)]
pub struct StreamPosition {
    pub characters: u64,
    /// Counted from 0.
    pub line: u64,
    pub column: u64,
    pub bytes: u64,
}

/// The column after `text`, when it starts at `column`.
pub fn column_after(column: u64, text: &str) -> u64 {
    let (column, line) = text.rfind(['\n', '\r']).map_or((column, text), |at| (0, &text[at + 1..]));
    line.chars().fold(column, |column, c| match c {
        '\t' => (column | 7) + 1,
        '\x08' => column.saturating_sub(1),
        _ => column + 1,
    })
}

pub struct Stream {
    pub device: Device,
    pub direction: Direction,
    /// As `open/3` names it.
    pub mode: &'static str,
    pub binary: bool,
    pub eof_action: EofAction,
    pub reposition: bool,
    pub file_name: Option<String>,
    pub position: StreamPosition,
    /// Whether a goal has had an `io_error` from this stream.
    pub(super) has_failed: bool,
    /// Whether the end has been read.
    pub past_end: bool,
    /// The count of characters at the end of the last clause that was read.
    pub clause_end: Option<u64>,
    /// Whether the device had no more to give when last asked.
    pub drained: bool,
    pub buffering: Buffering,
    pub unrepresentable: Unrepresentable,
    /// Whether a byte-order mark was read or written.
    pub has_mark: bool,
    pub is_terminal: bool,
    /// The last character that was written.
    pub last: Option<char>,
    /// Whether the user has been told of wrong bytes. Until then, decoding stops at them.
    pub(super) has_warned: bool,
    encoding: Encoding,
    /// Whether the input is decoded as octets for now, because bytes were asked of a text stream.
    gives_bytes: bool,
    /// Whether a new line is written as CR LF, and CR is dropped from the input.
    dos_lines: bool,
    /// Input from `cursor` on, or the output of a memory stream.
    text: String,
    cursor: usize,
    /// Bytes that were fetched, from half a character or from wrong bytes on.
    undecoded: Vec<u8>,
    /// Where the unread text differs from its bytes, because some were dropped or replaced: the
    /// offset of the next character in `text`, and how many more bytes that one stands for.
    corrections: VecDeque<(usize, i64)>,
}

impl Stream {
    pub fn new(device: Device, direction: Direction) -> Stream {
        Stream {
            drained: matches!(device, Device::Memory),
            device,
            direction,
            mode: if direction == Direction::Input { "read" } else { "write" },
            binary: false,
            eof_action: EofAction::EofCode,
            reposition: false,
            file_name: None,
            has_failed: false,
            position: StreamPosition::default(),
            past_end: false,
            clause_end: None,
            buffering: Buffering::Full,
            unrepresentable: Unrepresentable::Error,
            has_mark: false,
            is_terminal: false,
            last: None,
            has_warned: false,
            encoding: Encoding::Utf8,
            gives_bytes: false,
            dos_lines: false,
            text: String::new(),
            cursor: 0,
            undecoded: Vec::new(),
            corrections: VecDeque::new(),
        }
    }

    pub fn reading(text: String) -> Stream {
        Stream { text, reposition: true, ..Stream::new(Device::Memory, Direction::Input) }
    }

    pub fn bytes(&self) -> usize {
        const FILE_BUFFER: usize = 8192;
        let fixed = FILE_BUFFER + self.file_name.as_ref().map_or(0, String::len);
        fixed + self.text.capacity() + self.undecoded.len() + 16 * self.corrections.len()
    }

    /// The input that is at hand, or all that a memory stream was given.
    pub fn unread(&self) -> &str {
        &self.text[self.cursor..]
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    pub fn has_dos_lines(&self) -> bool {
        self.dos_lines
    }

    pub fn set_encoding(&mut self, encoding: Encoding) {
        self.decode_again(|stream| stream.encoding = encoding);
    }

    pub fn set_dos_lines(&mut self, dos_lines: bool) {
        self.decode_again(|stream| stream.dos_lines = dos_lines);
    }

    pub(super) fn give_bytes(&mut self, gives_bytes: bool) {
        if gives_bytes != self.gives_bytes && !self.binary {
            self.decode_again(|stream| stream.gives_bytes = gives_bytes);
        }
    }

    /// The encoding of the text that is at hand.
    fn decoding(&self) -> Encoding {
        if self.gives_bytes { Encoding::Octet } else { self.encoding }
    }

    fn translates_lines(&self) -> bool {
        self.dos_lines && !self.binary && !self.gives_bytes
    }

    /// Makes a change to how bytes are read, which also holds for those that were fetched already.
    fn decode_again(&mut self, change: impl FnOnce(&mut Stream)) {
        if self.direction == Direction::Output {
            return change(self);
        }
        // Only the file still has the bytes that were dropped or replaced.
        if !self.corrections.is_empty() && matches!(self.device, Device::FileInput(_)) {
            self.seek(SeekFrom::Start(self.position.bytes)).ok();
        }
        let bytes = self.decoding().encode(self.unread()).into_owned();
        self.undecoded.splice(..0, bytes);
        self.text.truncate(self.cursor);
        self.corrections.clear();
        change(self);
        self.decode();
    }

    /// Decodes what it can. Tells whether it stopped at wrong bytes.
    pub(super) fn decode(&mut self) -> bool {
        let (encoding, mut done) = (self.decoding(), 0);
        let is_stuck = loop {
            let start = self.text.len();
            let (right, wrong) = encoding.decode(&self.undecoded[done..], &mut self.text);
            done += right;
            if self.translates_lines() {
                for (index, part) in self.text.split_off(start).split('\r').enumerate() {
                    let dropped = (self.text.len(), encoding.length("\r") as i64);
                    self.corrections.extend((index > 0).then_some(dropped));
                    self.text.push_str(part);
                }
            }
            let may_be_completed = !self.drained && done + wrong == self.undecoded.len();
            if wrong == 0 || may_be_completed || !self.has_warned {
                break wrong > 0 && !may_be_completed;
            }
            let is_ascii = encoding == Encoding::Ascii;
            let stand_in = if is_ascii { self.undecoded[done].into() } else { '\u{fffd}' };
            let length = encoding.length(stand_in.encode_utf8(&mut [0; 4]));
            self.corrections.push_back((self.text.len(), wrong as i64 - length as i64));
            self.text.push(stand_in);
            done += wrong;
        };
        self.undecoded.drain(..done);
        is_stuck
    }

    /// Adds bytes from the device to the unread text. None means that the device has no more.
    pub(super) fn receive(&mut self, bytes: &[u8]) {
        let read = std::mem::take(&mut self.cursor);
        if read > 0 {
            self.text.drain(..read);
            self.corrections.iter_mut().for_each(|(offset, _)| *offset -= read);
        }
        self.drained = bytes.is_empty();
        self.undecoded.extend_from_slice(bytes);
        self.decode();
    }

    /// Whether all that the device had has been decoded.
    pub fn is_exhausted(&self) -> bool {
        self.drained && self.undecoded.is_empty()
    }

    /// Reads as much again as is unread, so that scanning the whole after each fetch is linear.
    pub(super) fn fetch_from_file(&mut self) -> io::Result<()> {
        let wanted = self.unread().len().max(1 << 14);
        let mut bytes = Vec::with_capacity(wanted);
        if let Device::FileInput(file) = &mut self.device {
            file.take(wanted as u64).read_to_end(&mut bytes)?;
        }
        self.receive(&bytes);
        Ok(())
    }

    /// Moves past `length` bytes of the unread text.
    pub fn consume(&mut self, length: usize) {
        let text = &self.text[self.cursor..self.cursor + length];
        self.position = self.position_after(text);
        self.cursor += length;
        while self.corrections.front().is_some_and(|&(offset, _)| offset < self.cursor) {
            self.corrections.pop_front();
        }
    }

    /// The position after a text that is read or written next.
    pub fn position_after(&self, text: &str) -> StreamPosition {
        let before = self.position;
        let mut after = StreamPosition {
            characters: before.characters + text.chars().count() as u64,
            line: before.line + text.bytes().filter(|&byte| byte == b'\n').count() as u64,
            column: column_after(before.column, text),
            bytes: before.bytes + self.decoding().length(text) as u64,
        };
        let passed = self.corrections.iter().take_while(|(at, _)| *at < self.cursor + text.len());
        after.bytes = after.bytes.saturating_add_signed(passed.map(|(_, more)| more).sum());
        after
    }

    /// The bytes to write for a text.
    fn encode<'a>(&self, text: &'a str) -> io::Result<Cow<'a, [u8]>> {
        let is_plain = |c| self.encoding.can_encode(c) && !(c == '\n' && self.translates_lines());
        if self.encoding.is_unicode() && !self.dos_lines || text.chars().all(is_plain) {
            return Ok(self.encoding.encode(text));
        }
        let mut spelt = String::new();
        for (c, code) in text.chars().map(|c| (c, c as u32)) {
            match self.unrepresentable {
                _ if is_plain(c) => spelt.push(c),
                _ if c == '\n' => spelt += "\r\n",
                Unrepresentable::Prolog => spelt += &format!("\\x{code:X}\\"),
                Unrepresentable::Unicode if code < 1 << 16 => spelt += &format!("\\u{code:04X}"),
                Unrepresentable::Unicode => spelt += &format!("\\U{code:08X}"),
                Unrepresentable::Xml => spelt += &format!("&#{code};"),
                Unrepresentable::Error => {
                    let name = self.encoding.name();
                    return Err(io::Error::other(format!("{name} has no {c} (U+{code:04X})")));
                }
            }
        }
        Ok(self.encoding.encode(&spelt).into_owned().into())
    }

    /// Counts the text, and writes it unless the device is the host's. Gives its bytes.
    pub(super) fn put<'a>(&mut self, text: &'a str) -> io::Result<Cow<'a, [u8]>> {
        let bytes = self.encode(text)?;
        let written = self.position.bytes + bytes.len() as u64;
        self.position = StreamPosition { bytes: written, ..self.position_after(text) };
        self.last = text.chars().next_back();
        match &mut self.device {
            Device::FileOutput(file) => file.write_all(&bytes)?,
            Device::Memory => self.text.push_str(text),
            _ => {}
        }
        Ok(bytes)
    }

    pub(super) fn flush(&mut self) -> io::Result<()> {
        if let Device::FileOutput(file) = &mut self.device { file.flush() } else { Ok(()) }
    }

    /// Moves to a byte offset, and gives it as counted from the start.
    pub fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let offset = match (&mut self.device, target) {
            (Device::FileOutput(file), _) => file.seek(target)?,
            (Device::FileInput(file), _) => {
                let offset = file.seek(target)?;
                (self.text, self.cursor, self.undecoded, self.drained) = Default::default();
                self.corrections.clear();
                offset
            }
            (Device::Memory, SeekFrom::Start(at))
                if at.try_into().is_ok_and(|at| self.text.is_char_boundary(at)) =>
            {
                self.cursor = at as usize;
                at
            }
            _ => return Err(io::ErrorKind::InvalidInput.into()),
        };
        (self.position.bytes, self.past_end) = (offset, false);
        Ok(offset)
    }
}
