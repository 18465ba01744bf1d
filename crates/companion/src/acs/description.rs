//! The record that describes the character as a whole.

use super::bytes::{Fields, Place, Source};
use super::{Error, limits};

const HAS_VOICE: usize = 0x20;
const HAS_NO_BALLOON: usize = 0x100;
const GUID: usize = 16;
const ENGLISH: usize = 9;

pub struct Description {
    /// Empty if it has none.
    pub name: String,
    pub width: usize,
    pub height: usize,
    /// Red, green, blue and alpha for each index. The transparent one is all zeros.
    pub palette: [[u8; 4]; 256],
    /// Each of Agent's states, such as SHOWING, with the first animation that the character plays for it.
    pub states: Vec<(String, Option<String>)>,
}

impl Description {
    pub fn read(source: &Source, record: Place) -> Result<Self, Error> {
        let mut fields = source.read(record, "its description")?;
        let (_version, names) = (fields.u32()?, fields.place()?);
        fields.take(GUID)?;
        let (width, height) = (limits::SIDE.check(fields.u16()?)?, limits::SIDE.check(fields.u16()?)?);
        if width * height == 0 {
            return Err(fields.damaged());
        }
        let (transparent, flags, _set_version) = (fields.u8()?, fields.u32()?, fields.u32()?);
        if flags & HAS_VOICE != 0 {
            skip_voice(&mut fields)?;
        }
        if flags & HAS_NO_BALLOON == 0 {
            skip_balloon(&mut fields)?;
        }

        let mut palette = [[0, 0, 0, 255]; 256];
        let colours = fields.u32()?;
        for colour in palette.get_mut(..colours).ok_or(fields.damaged())? {
            let [blue, green, red, _] = fields.array()?;
            *colour = [red, green, blue, 255];
        }
        palette[usize::from(transparent)] = [0; 4];

        let has_tray_icon = fields.u8()? != 0;
        if has_tray_icon {
            fields.block()?;
            fields.block()?;
        }
        let count = limits::STATES.check(fields.u16()?)?;
        let states = fields.list(count, |fields| {
            let (state, count) = (fields.name()?, limits::ANIMATIONS.check(fields.u16()?)?);
            Ok((state, fields.list(count, Fields::name)?.into_iter().next()))
        })?;
        Ok(Self { name: read_name(source, names)?, width, height, palette, states })
    }
}

fn skip_voice(fields: &mut Fields) -> Result<(), Error> {
    let _engine_speed_and_pitch = fields.take(2 * GUID + 6)?;
    if fields.u8()? != 0 {
        let _language = fields.u16()?;
        let _dialect = fields.string()?;
        let _gender_and_age = fields.take(4)?;
        let _style = fields.string()?;
    }
    Ok(())
}

fn skip_balloon(fields: &mut Fields) -> Result<(), Error> {
    let _size_and_colours = fields.take(14)?;
    let _font = fields.string()?;
    let _font_style = fields.take(10)?;
    Ok(())
}

/// The English name, or else the first.
fn read_name(source: &Source, record: Place) -> Result<String, Error> {
    let mut fields = source.read(record, "its name")?;
    let mut chosen = None;
    for _ in 0..fields.u16()? {
        let (language, name) = (fields.u16()?, fields.name()?);
        // The upper bits name a country.
        if language & 0x3FF == ENGLISH {
            return Ok(name);
        }
        chosen.get_or_insert(name);
        let _about = fields.string()?;
        let _extra = fields.string()?;
    }
    Ok(chosen.unwrap_or_default())
}
