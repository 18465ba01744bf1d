//! Draws the nisse and its balloon into a folder, to be looked at:
//!
//!     cargo run -p nisse-companion --example sheet -- FOLDER
//!
//! `sheet.png` has frames of every animation, `balloons-1.png` and `balloons-2.png` have awkward texts at both scales,
//! and `nisse.png` is the README's picture.

use std::error::Error;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use nisse_companion::Figure;
use nisse_companion::balloon::{Balloon, Tail};
use nisse_companion::nisse::Nisse;
use nisse_talk::{ANIMATIONS, Animation};
use tiny_skia::{Color, IntRect, Pixmap, PixmapPaint, Transform};

const FRAMES: u32 = 6;
const LABEL_HEIGHT: u32 = 24;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("name a folder for the pictures")?);
    std::fs::create_dir_all(&folder)?;
    sheet()?.save_png(folder.join("sheet.png"))?;
    balloons(1).save_png(folder.join("balloons-1.png"))?;
    balloons(2).save_png(folder.join("balloons-2.png"))?;
    portrait()?.save_png(folder.join("nisse.png"))?;
    Ok(())
}

/// Two animations to a row, on light and dark by turns.
fn sheet() -> Result<Pixmap, Box<dyn Error>> {
    let (width, height) = Nisse::new().size();
    let cell = (width * FRAMES, height + LABEL_HEIGHT);
    let mut sheet = canvas(cell.0 * 2, cell.1 * ANIMATIONS.len().div_ceil(2) as u32);
    let mut balloon = Balloon::new();
    for (index, name) in (0..).zip(ANIMATIONS) {
        let mut strip = canvas(cell.0, cell.1);
        strip.fill(wallpaper((index + index / 2) % 2 == 1));
        balloon.set_text(name, Instant::now());
        let label = balloon.draw(1.0, Tail { below: true, x: 0.0 });
        let words = IntRect::from_xywh(8, 10, 160, LABEL_HEIGHT - 2).and_then(|words| label.clone_rect(words));
        paste(&mut strip, &words.ok_or("the balloon is too small for a label")?, 0, 0);
        let animation = name.parse()?;
        for frame in 0..FRAMES {
            let nisse = posed(animation, duration(animation) * (frame + 1) / (FRAMES + 2));
            paste(&mut strip, &nisse.draw(1.0), frame * width, LABEL_HEIGHT);
        }
        paste(&mut sheet, &strip, index % 2 * cell.0, index / 2 * cell.1);
    }
    Ok(sheet)
}

fn balloons(scale: u32) -> Pixmap {
    let texts = [
        "".to_owned(),
        "God jul! The porridge is on the step.".to_owned(),
        "The processor has been warm for ten minutes, and the disk has room to spare. ".repeat(26),
        "税金の書類は「書類」フォルダに移しました。文件已经整理好了。파일을 정리했습니다.".to_owned(),
        "نقلت الملف tax-2025.pdf إلى مجلد المستندات، وكل شيء على ما يرام.\nשלום, הקובץ נשמר.".to_owned(),
        "Done 😀 🎉 👩‍💻 ❤️ ☕ and Ελληνικά, русский".to_owned(),
        "Donaudampfschifffahrt".repeat(6),
        format!("Bell\u{7} nul\0 \u{202e}override\ttab\r\n\n\n<b>bold</b> Z{}", "\u{301}".repeat(40)),
    ];
    let mut page = canvas(4 * 290 * scale, 2 * 200 * scale);
    page.fill(wallpaper(scale == 2));
    let mut balloon = Balloon::new();
    for (index, text) in (0..).zip(texts) {
        balloon.set_text(&text, Instant::now());
        let picture = balloon.draw(scale as f32, Tail { below: index < 4, x: index as f32 * 40.0 });
        paste(&mut page, &picture, (index % 4 * 290 + 5) * scale, (index / 4 * 200 + 5) * scale);
    }
    page
}

fn portrait() -> Result<Pixmap, Box<dyn Error>> {
    let nisse = posed("Wave".parse()?, Duration::from_millis(320));
    let mut balloon = Balloon::new();
    balloon.set_text("Your tax PDF? I put it in Documents/Taxes on Tuesday.", Instant::now());
    let ((width, height), figure) = (balloon.size(), nisse.size());
    // The room above the cap is only for hopping.
    let figure_top = height - 16;
    let mut picture = canvas(width * 2, (figure_top + figure.1) * 2);
    paste(&mut picture, &balloon.draw(2.0, Tail { below: true, x: 190.0 }), 0, 0);
    paste(&mut picture, &nisse.draw(2.0), (width - figure.0) * 2, figure_top * 2);
    Ok(picture)
}

fn posed(animation: Animation, after: Duration) -> Nisse {
    let (mut nisse, start) = (Nisse::new(), Instant::now());
    nisse.play(animation, start);
    nisse.advance(start + after);
    nisse
}

fn duration(animation: Animation) -> Duration {
    let (mut nisse, start) = (Nisse::new(), Instant::now());
    nisse.play(animation, start);
    std::iter::successors(Some(start), |&now| nisse.advance(now)).last().unwrap_or(start) - start
}

fn wallpaper(dark: bool) -> Color {
    if dark { Color::from_rgba8(0x1d, 0x23, 0x30, 0xff) } else { Color::from_rgba8(0xf3, 0xf1, 0xec, 0xff) }
}

fn canvas(width: u32, height: u32) -> Pixmap {
    Pixmap::new(width, height).expect("the size is not zero")
}

fn paste(canvas: &mut Pixmap, picture: &Pixmap, x: u32, y: u32) {
    canvas.draw_pixmap(x as i32, y as i32, picture.as_ref(), &PixmapPaint::default(), Transform::identity(), None);
}
