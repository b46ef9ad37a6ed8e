//! Sorts a module's bytes by what they are. Opcodes, locals and offsets compress a tenth better apart than mixed.
//!
//! Splitting and joining follow the same walk, so an instruction that it misreads costs size and never bytes.

const STREAMS: usize = Stream::Float as usize + 1;
/// The length of each stream, in four bytes.
pub const HEADER_BYTES: usize = 4 * STREAMS;

#[derive(Clone, Copy)]
enum Stream {
    Other,
    Size,
    Opcode,
    Local,
    BlockType,
    Alignment,
    Offset,
    Call,
    Branch,
    Integer,
    Float,
}

/// Asks `next` for each byte of a module in turn, with the stream that it belongs to, until there is none.
fn walk(next: &mut dyn FnMut(usize) -> Option<u8>) -> Option<()> {
    const PREAMBLE_BYTES: usize = 8;
    const CODE_SECTION: u8 = 10;
    let mut walk = Walk { next, place: 0 };
    walk.bytes(Stream::Other, PREAMBLE_BYTES)?;
    loop {
        let (section, size) = (walk.byte(Stream::Other)?, walk.number(Stream::Other)?);
        if section != CODE_SECTION {
            walk.bytes(Stream::Other, size)?;
            continue;
        }
        for _ in 0..walk.number(Stream::Size)? {
            let end = walk.number(Stream::Size)? + walk.place;
            let declarations = walk.number(Stream::Size)?;
            walk.numbers(Stream::Size, 2 * declarations)?;
            while walk.place < end {
                walk.instruction()?;
            }
        }
    }
}

struct Walk<'a> {
    next: &'a mut dyn FnMut(usize) -> Option<u8>,
    place: usize,
}

impl Walk<'_> {
    fn byte(&mut self, stream: Stream) -> Option<u8> {
        self.place += 1;
        (self.next)(stream as usize)
    }

    fn bytes(&mut self, stream: Stream, count: usize) -> Option<()> {
        (0..count).try_for_each(|_| self.byte(stream).map(drop))
    }

    /// LEB128, of which only the low 28 bits are kept.
    fn number(&mut self, stream: Stream) -> Option<usize> {
        let (mut number, mut shift) = (0, 0);
        loop {
            let byte = self.byte(stream)?;
            number |= if shift < 28 { usize::from(byte & 0x7f) << shift } else { 0 };
            shift += 7;
            if byte < 0x80 {
                return Some(number);
            }
        }
    }

    fn numbers(&mut self, stream: Stream, count: usize) -> Option<()> {
        (0..count).try_for_each(|_| self.number(stream).map(drop))
    }

    fn memory_access(&mut self) -> Option<()> {
        self.numbers(Stream::Alignment, 1)?;
        self.numbers(Stream::Offset, 1)
    }

    /// Operands that are not named here stay among the opcodes.
    fn instruction(&mut self) -> Option<()> {
        match self.byte(Stream::Opcode)? {
            0x02..=0x04 => self.numbers(Stream::BlockType, 1),
            0x23..=0x26 | 0xfc => self.numbers(Stream::Opcode, 1),
            0x0c | 0x0d => self.numbers(Stream::Branch, 1),
            0x0e => self.number(Stream::Branch).and_then(|targets| self.numbers(Stream::Branch, targets + 1)),
            0x10 => self.numbers(Stream::Call, 1),
            0x11 => self.numbers(Stream::Opcode, 2),
            0x20..=0x22 => self.numbers(Stream::Local, 1),
            0x28..=0x3e => self.memory_access(),
            0x41 | 0x42 => self.numbers(Stream::Integer, 1),
            0x43 => self.bytes(Stream::Float, 4),
            0x44 => self.bytes(Stream::Float, 8),
            0xfd => match self.number(Stream::Opcode)? {
                0..=11 | 92 | 93 => self.memory_access(),
                12 | 13 => self.bytes(Stream::Float, 16),
                21..=34 => self.bytes(Stream::Opcode, 1),
                84..=91 => self.memory_access().and_then(|()| self.bytes(Stream::Opcode, 1)),
                _ => Some(()),
            },
            _ => Some(()),
        }
    }
}

/// All bytes, the last used first. A local is stored as its rank here, which is mostly small.
struct Recent([u8; 256]);

impl Recent {
    fn new() -> Self {
        Self(std::array::from_fn(|byte| byte as u8))
    }

    fn take(&mut self, rank: u8) -> u8 {
        let mut moved = self.0[usize::from(rank)];
        self.0[..=usize::from(rank)].iter_mut().for_each(|byte| std::mem::swap(byte, &mut moved));
        moved
    }

    fn rank_of(&mut self, byte: u8) -> u8 {
        let rank = self.0.iter().take_while(|&&other| other != byte).count() as u8;
        self.take(rank);
        rank
    }
}

/// The header, and then the streams.
pub fn split(module: &[u8]) -> Vec<u8> {
    let (mut streams, mut bytes) = ([const { Vec::new() }; STREAMS], module.iter().copied());
    let mut recent = Recent::new();
    walk(&mut |stream| {
        bytes.next().inspect(|&byte| {
            streams[stream].push(if stream == Stream::Local as usize { recent.rank_of(byte) } else { byte })
        })
    });
    let lengths = streams.iter().flat_map(|stream| (stream.len() as u32).to_le_bytes());
    lengths.chain(streams.concat()).collect()
}

/// Undoes [`split`], into a `module` of the right length.
pub fn join(split: &[u8], module: &mut [u8]) -> Option<()> {
    let (lengths, mut rest) = split.split_at_checked(HEADER_BYTES)?;
    let mut streams = [const { [].as_slice() }; STREAMS];
    for (stream, length) in streams.iter_mut().zip(lengths.as_chunks().0) {
        *stream = rest.split_off(..u32::from_le_bytes(*length) as usize)?;
    }
    let (mut places, mut recent) = (module.iter_mut(), Recent::new());
    walk(&mut |stream| {
        let (byte, place) = (*streams[stream].split_off_first()?, places.next()?);
        *place = if stream == Stream::Local as usize { recent.take(byte) } else { byte };
        Some(*place)
    });
    (places.len() == 0).then_some(())
}
