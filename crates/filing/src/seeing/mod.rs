//! Sees what a picture shows: its genre, a caption, and a vector to find it by.

mod judging;
mod vocabulary;
mod wording;

use std::path::{Path, PathBuf};

use nisse_models::Embedding;
use nisse_models::pictures::{PICTURE_MODEL, PictureEmbedder, SIDE};
use serde::{Deserialize, Serialize};

/// The sort of picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Genre {
    Photo,
    Screenshot,
    /// Diagrams and plans too.
    Chart,
    Map,
    Logo,
    /// Paintings, posters and covers too.
    Drawing,
    Meme,
    Pattern,
    Receipt,
    Document,
    /// Passports, licences and bank cards too.
    IdentityCard,
}

impl Genre {
    /// Whether its words say more than its looks.
    pub(crate) fn is_print(self) -> bool {
        matches!(self, Self::Screenshot | Self::Chart | Self::Map | Self::Receipt | Self::Document | Self::IdentityCard)
    }
}

/// What was seen in a picture.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Sight {
    pub genre: Genre,
    /// From 0 to 1.
    pub genre_confidence: f32,
    /// Such as "Sailing boats in a harbour" or "Pie chart". None if it is unclear, or would only name the genre.
    pub caption: Option<String>,
    /// The other things that it may show, the likeliest first. They find it, and never name it.
    pub subjects: Vec<String>,
    /// The direction of the model's vector, in signed bytes.
    pub vector: Vec<u8>,
    /// The model that made the vector.
    pub model: String,
}

impl Sight {
    fn of(picture: &Embedding) -> Self {
        let (genre, genre_confidence) = wording::genre(picture);
        let largest = picture.0.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()));
        Self {
            genre,
            genre_confidence,
            caption: wording::caption(picture, genre, genre_confidence),
            subjects: if genre.is_print() { Vec::new() } else { wording::subjects(picture) },
            vector: picture.0.iter().map(|value| ((value / largest * 127.0).round() as i8).cast_unsigned()).collect(),
            model: PICTURE_MODEL.repository.to_owned(),
        }
    }

    /// What the index holds of the picture, beside the words that are written in it.
    pub(crate) fn added_to(&self, text: &str) -> String {
        match self.subjects.join(", ") {
            none if none.is_empty() => text.to_owned(),
            subjects => format!("{text}\nLooks like {subjects}").trim_start().to_owned(),
        }
    }
}

/// Looks at pictures, loading the model on first need.
#[derive(Default)]
pub(crate) struct Viewer {
    /// The folder last tried, and its model if that loaded.
    loaded: Option<(PathBuf, Option<PictureEmbedder>)>,
}

impl Viewer {
    /// None if the file is no picture that can be decoded, or the model cannot be loaded.
    pub(crate) fn look(&mut self, model_folder: &Path, file: &Path) -> Option<Sight> {
        let pixels = nisse_read::pixels(file, SIDE as u32)?;
        let picture = self.model(model_folder)?.embed(&pixels).ok()?;
        Some(Sight::of(&picture))
    }

    fn model(&mut self, folder: &Path) -> Option<&PictureEmbedder> {
        self.loaded.take_if(|(tried, _)| tried != folder);
        let (_, model) = self.loaded.get_or_insert_with(|| (folder.to_owned(), PictureEmbedder::load(folder).ok()));
        model.as_ref()
    }
}

#[cfg(test)]
mod tests {
    use nisse_models::pictures::WIDTH;

    use super::*;

    #[test]
    fn the_real_model_tells_a_receipt_from_a_screenshot() {
        let (model, mut viewer) = (PICTURE_MODEL.download(drop).unwrap(), Viewer::default());
        let file = |name| Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(name);
        let receipt = viewer.look(&model, &file("crates/nisse/demo/receipt.png")).unwrap();
        assert_eq!((receipt.genre, receipt.caption, receipt.vector.len()), (Genre::Receipt, None, WIDTH));
        assert_eq!(
            viewer.look(&model, &file("crates/nisse/tests/cli/screenshot.png")).unwrap().genre,
            Genre::Screenshot
        );
        assert!(viewer.look(&model, &file("README.md")).is_none());
        assert!(viewer.look(&file("docs"), &file("crates/nisse/tests/cli/screenshot.png")).is_none());
    }
}
