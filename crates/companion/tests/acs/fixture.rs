//! Writes character files. Palette index N is the colour (N, 2, 1), and index 0 is transparent.

use nisse_companion::acs::{Character, Error};

use crate::pack::pack;

pub const RETURNS: u8 = 0;
pub const EXITS: u8 = 1;
pub const NO_WAY_BACK: u8 = 2;

#[derive(Clone)]
pub struct Frame {
    pub layers: Vec<(usize, i16, i16)>,
    pub hundredths: usize,
    pub exit: i16,
    pub branches: Vec<(usize, usize)>,
}

/// A tenth of a second of one image.
pub fn frame(image: usize) -> Frame {
    Frame { layers: vec![(image, 0, 0)], hundredths: 10, exit: -2, branches: vec![] }
}

/// No image, and no time.
pub fn hop() -> Frame {
    Frame { layers: vec![], hundredths: 0, ..frame(0) }
}

impl Frame {
    pub fn exit(self, exit: i16) -> Self {
        Self { exit, ..self }
    }

    pub fn branch(mut self, to: usize, percent: usize) -> Self {
        self.branches.push((to, percent));
        self
    }
}

#[derive(Default)]
struct Out(Vec<u8>);

impl Out {
    fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.0.extend(bytes);
        self
    }

    fn u16(&mut self, number: usize) -> &mut Self {
        self.raw(&(number as u16).to_le_bytes())
    }

    fn u32(&mut self, number: usize) -> &mut Self {
        self.raw(&(number as u32).to_le_bytes())
    }

    fn text(&mut self, text: &str) -> &mut Self {
        self.u32(text.encode_utf16().count());
        text.encode_utf16().chain((!text.is_empty()).then_some(0)).fold(self, |out, unit| out.u16(unit.into()))
    }

    /// Appends a record, and gives its locator.
    fn record(&mut self, record: &[u8]) -> Vec<u8> {
        let locator = Out::default().u32(self.0.len()).u32(record.len()).0.clone();
        self.raw(record);
        locator
    }
}

pub struct Fixture {
    pub size: (usize, usize),
    /// Whether it has a voice, a balloon and a tray icon, which the reader has to step over.
    pub extras: bool,
    pub images: Vec<Vec<u8>>,
    pub animations: Vec<(String, Vec<u8>)>,
}

impl Fixture {
    /// 6 by 4 pixels. Image N of ten is all of colour N, and it rests on image 1. It shows itself by `Appear`.
    pub fn new() -> Self {
        let mut fixture = Self { size: (6, 4), extras: true, images: vec![], animations: vec![] };
        for colour in 0..10 {
            fixture.image(6, &[colour; 24], colour % 2 == 1);
        }
        fixture.plays("RestPose", &[frame(1)]).plays("Appear", &[frame(9), frame(1)])
    }

    /// `pixels` has the top row first. Gives the image's index.
    pub fn image(&mut self, width: usize, pixels: &[u8], packed: bool) -> usize {
        let padding = vec![0; width.next_multiple_of(4) - width];
        let plain: Vec<u8> = pixels.chunks(width).rev().flat_map(|row| [row, &padding].concat()).collect();
        let (data, mut out) = (if packed { pack(&plain) } else { plain }, Out::default());
        out.raw(&[1]).u16(width).u16(pixels.len() / width).raw(&[packed.into()]).u32(data.len()).raw(&data);
        out.u32(0).u32(0);
        self.images.push(out.0);
        self.images.len() - 1
    }

    pub fn plays(self, name: &str, frames: &[Frame]) -> Self {
        self.plays_then(name, frames, NO_WAY_BACK, "")
    }

    pub fn plays_then(mut self, name: &str, frames: &[Frame], way_back: u8, then: &str) -> Self {
        let mut out = Out::default();
        out.text(&name.to_uppercase()).raw(&[way_back]).text(then).u16(frames.len());
        for frame in frames {
            out.u16(frame.layers.len());
            for (image, x, y) in &frame.layers {
                out.u32(*image).raw(&x.to_le_bytes()).raw(&y.to_le_bytes());
            }
            out.u16(0xFFFF).u16(frame.hundredths).raw(&frame.exit.to_le_bytes()).raw(&[frame.branches.len() as u8]);
            for (to, percent) in &frame.branches {
                out.u16(*to).u16(*percent);
            }
            let _one_mouth = out.raw(&[1]).raw(&[0; 14]);
        }
        self.animations.push((name.into(), out.0));
        self
    }

    pub fn bytes(&self) -> Vec<u8> {
        let [mut file, mut names, mut about, mut animations, mut images] = [(); 5].map(|()| Out::default());
        file.u32(0xABCD_ABC3).raw(&[0; 32]);
        names.u16(2).u16(0x14).text("Kloss").text("").text("").u16(9).text("Block\u{1b}").text("A test").text("");
        about.u16(1).u16(2).raw(&file.record(&names.0)).raw(&[7; 16]).u16(self.size.0).u16(self.size.1).raw(&[0]);
        about.u32(if self.extras { 0x220 } else { 0x110 }).u16(2).u16(0);
        if self.extras {
            about.raw(&[7; 38]).raw(&[1]).u16(9).text("Standard").u16(2).u16(30).text("Casual");
            about.raw(&[7; 14]).text("Sans").raw(&[7; 10]);
        }
        (0..=255).fold(about.u32(256), |about, index| about.raw(&[1, 2, index, 0])).raw(&[self.extras.into()]);
        if self.extras {
            about.u32(3).raw(&[7; 3]).u32(5).raw(&[7; 5]);
        }
        about.u16(1).text("SHOWING").u16(1).text("APPEAR");
        animations.u32(self.animations.len());
        for (name, record) in &self.animations {
            animations.text(name).raw(&file.record(record));
        }
        images.u32(self.images.len());
        for record in &self.images {
            images.raw(&file.record(record)).u32(0);
        }
        let header = [about.0, animations.0, images.0, vec![0; 4]].map(|record| file.record(&record)).concat();
        file.0[4..36].copy_from_slice(&header);
        file.0
    }

    pub fn open(&self) -> Result<Character, Error> {
        open(&self.bytes())
    }
}

/// The file is gone by the time that images are read from it.
pub fn open(bytes: &[u8]) -> Result<Character, Error> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    Character::open(file.path())
}
