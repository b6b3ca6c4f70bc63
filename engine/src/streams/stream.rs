//! One stream: its device, its position, and the text that was fetched but not yet read.
//!
//! Input is always held as text. A binary stream holds each byte as the character of that code.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};

use crate::term::pace;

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
pub enum Encoding {
    Utf8,
    /// One byte a character.
    Latin1,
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
pub struct Position {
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
    pub appends: bool,
    pub binary: bool,
    pub eof_action: EofAction,
    pub reposition: bool,
    pub file_name: Option<String>,
    pub position: Position,
    /// Whether a goal has had an `io_error` from this stream.
    pub(super) has_failed: bool,
    /// Whether the end has been read.
    pub past_end: bool,
    /// Whether the device had no more to give when last asked.
    pub drained: bool,
    encoding: Encoding,
    /// Input from `cursor` on, or the output of a memory stream.
    text: String,
    cursor: usize,
    /// The start of a character whose other bytes have not been fetched.
    undecoded: Vec<u8>,
}

impl Stream {
    pub fn new(device: Device, direction: Direction) -> Stream {
        Stream {
            drained: matches!(device, Device::Memory),
            device,
            direction,
            appends: false,
            binary: false,
            eof_action: EofAction::EofCode,
            reposition: false,
            file_name: None,
            has_failed: false,
            position: Position::default(),
            past_end: false,
            encoding: Encoding::Utf8,
            text: String::new(),
            cursor: 0,
            undecoded: Vec::new(),
        }
    }

    pub fn reading(text: String) -> Stream {
        Stream { text, reposition: true, ..Stream::new(Device::Memory, Direction::Input) }
    }

    pub fn bytes(&self) -> usize {
        const FILE_BUFFER: usize = 8192;
        self.text.capacity() + FILE_BUFFER
    }

    /// The input that is at hand, or all that a memory stream was given.
    pub fn unread(&self) -> &str {
        &self.text[self.cursor..]
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// Input that was fetched already is decoded again.
    pub fn set_encoding(&mut self, encoding: Encoding) {
        if encoding != self.encoding {
            let mut bytes = self.encode(self.unread()).into_owned();
            bytes.append(&mut self.undecoded);
            self.text.truncate(self.cursor);
            self.encoding = encoding;
            self.decode(&bytes);
        }
    }

    pub(super) fn encode<'a>(&self, text: &'a str) -> std::borrow::Cow<'a, [u8]> {
        match self.encoding {
            Encoding::Utf8 => text.as_bytes().into(),
            Encoding::Latin1 => text.chars().map(|c| u8::try_from(c).unwrap_or(b'?')).collect(),
        }
    }

    fn decode(&mut self, bytes: &[u8]) {
        if self.encoding == Encoding::Latin1 {
            return self.text.extend(bytes.iter().map(|&byte| char::from(byte)));
        }
        let mut all = std::mem::take(&mut self.undecoded);
        all.extend_from_slice(bytes);
        let last = all.utf8_chunks().last().filter(|_| !self.drained);
        self.undecoded = all.split_off(all.len() - last.map_or(0, |chunk| chunk.invalid().len()));
        self.text.push_str(&String::from_utf8_lossy(&all));
    }

    /// Adds bytes from the device to the unread text. None means that the device has no more.
    pub(super) fn receive(&mut self, bytes: &[u8]) {
        self.text.drain(..std::mem::take(&mut self.cursor));
        self.drained = bytes.is_empty();
        self.decode(bytes);
    }

    /// Reads as much again as is unread, so that scanning the whole after each fetch is linear.
    pub(super) fn fetch_from_file(&mut self) -> io::Result<()> {
        const PART: usize = 1 << 14;
        for _ in 0..(self.unread().len() / PART).max(1) {
            crate::term::watch::checkpoint();
            let mut bytes = Vec::with_capacity(PART);
            if let Device::FileInput(file) = &mut self.device {
                file.take(PART as u64).read_to_end(&mut bytes)?;
            }
            self.receive(&bytes);
            if bytes.len() < PART {
                break;
            }
        }
        Ok(())
    }

    /// Moves past `length` bytes of the unread text.
    pub fn consume(&mut self, length: usize) {
        let text = &self.text[self.cursor..self.cursor + length];
        self.position = self.position_after(text);
        self.cursor += length;
    }

    pub fn position_after(&self, text: &str) -> Position {
        pace::pieces(text).fold(self.position, |before, text| {
            let characters = text.chars().count() as u64;
            let bytes =
                if self.encoding == Encoding::Utf8 { text.len() as u64 } else { characters };
            Position {
                characters: before.characters + characters,
                line: before.line + text.bytes().filter(|&byte| byte == b'\n').count() as u64,
                column: column_after(before.column, text),
                bytes: before.bytes + bytes,
            }
        })
    }

    /// Counts the text, and writes it unless the device is the host's.
    pub(super) fn put(&mut self, text: &str) -> io::Result<()> {
        self.position = self.position_after(text);
        let bytes = self.encode(text);
        match &mut self.device {
            Device::FileOutput(file) => return file.write_all(&bytes),
            Device::Memory => self.text.push_str(text),
            _ => {}
        }
        Ok(())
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
                offset
            }
            (Device::Memory, SeekFrom::Start(at)) if self.text.is_char_boundary(at as usize) => {
                self.cursor = at as usize;
                at
            }
            _ => return Err(io::ErrorKind::InvalidInput.into()),
        };
        (self.position.bytes, self.past_end) = (offset, false);
        Ok(offset)
    }
}
