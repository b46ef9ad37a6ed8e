//! Encodes painted pictures as an animated GIF.

use gif::{Encoder, Frame, Repeat};
use qboard_engine::{Error, Result};
use qboard_scene::{Ink, Palette};

/// The number of bits of each channel that the cache of nearest colours tells apart.
const BITS: usize = 7;

/// A GIF that is being written, a frame at a time.
pub struct Animation {
    encoder: Encoder<Vec<u8>>,
    width: usize,
    colours: Vec<[u8; 3]>,
    /// For each pixel value, one more than the index of its nearest colour, or 0 if that has not been needed yet.
    nearest: Vec<u8>,
    /// The colour indices of the previous frame.
    last: Vec<u8>,
}

impl Animation {
    pub fn new(width: u16, height: u16, palette: Palette) -> Result<Self> {
        let colours = colours(palette);
        let mut encoder = Encoder::new(Vec::new(), width, height, colours.as_flattened()).map_err(fault)?;
        encoder.set_repeat(Repeat::Infinite).map_err(fault)?;
        Ok(Self { encoder, width: width.into(), colours, nearest: vec![0; 1 << (3 * BITS)], last: Vec::new() })
    }

    /// Adds a frame of RGBA pixels that shows for `seconds`. Only the rows that have changed are written.
    pub fn add(&mut self, pixels: &[u8], seconds: f64) -> Result<()> {
        let indices: Vec<u8> =
            pixels.as_chunks().0.iter().map(|&[red, green, blue, _]| self.index([red, green, blue])).collect();
        let span = |row: usize| row * self.width..(row + 1) * self.width;
        let mut changed =
            (0..indices.len() / self.width).filter(|&row| self.last.get(span(row)) != indices.get(span(row)));
        let top = changed.next().unwrap_or(0);
        let bottom = changed.next_back().unwrap_or(top);
        let frame = Frame {
            top: top as u16,
            width: self.width as u16,
            height: (bottom - top + 1) as u16,
            delay: (100.0 * seconds) as u16,
            buffer: indices[span(top).start..span(bottom).end].into(),
            ..Frame::default()
        };
        self.encoder.write_frame(&frame).map_err(fault)?;
        self.last = indices;
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        self.encoder.into_inner().map_err(fault)
    }

    fn index(&mut self, pixel: [u8; 3]) -> u8 {
        let key = pixel.iter().fold(0, |key, &channel| key << BITS | usize::from(channel) >> (8 - BITS));
        if self.nearest[key] == 0 {
            let distance =
                |colour: [u8; 3]| (0..3).map(|at| u32::from(colour[at].abs_diff(pixel[at])).pow(2)).sum::<u32>();
            self.nearest[key] =
                1 + (0..self.colours.len()).min_by_key(|&at| distance(self.colours[at])).unwrap_or(0) as u8;
        }
        self.nearest[key] - 1
    }
}

/// The GIF's colours: each ink, blended with the card in steps. One palette suits every frame, so nothing flickers.
fn colours(palette: Palette) -> Vec<[u8; 3]> {
    let (card, mut colours) = (palette(Ink::CARD), Vec::new());
    for ink in Ink::all() {
        let shades: u16 = match ink {
            Ink::GAIN | Ink::LOSS => 40,
            Ink::PAPER | Ink::CARD | Ink::RULE | Ink::FAINT | Ink::WALL => 1,
            Ink::WATER | Ink::YELLOW | Ink::RED => 1,
            _ if ink.0.ends_with("wash") => 2,
            Ink::FUR | Ink::STRIPE | Ink::MUZZLE => 1,
            _ => 14,
        };
        let colour = palette(ink);
        let blend = |shade: u16| {
            [0, 1, 2]
                .map(|at| ((u16::from(card[at]) * (shades - shade) + u16::from(colour[at]) * shade) / shades) as u8)
        };
        colours.extend((1..=shades).map(blend));
    }
    colours
}

fn fault(error: impl std::fmt::Display) -> Error {
    Error::new(format!("the GIF could not be written: {error}"))
}
