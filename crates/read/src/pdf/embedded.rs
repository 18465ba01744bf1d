//! The e-invoice that a ZUGFeRD or Factur-X PDF carries as an attached file.

use hayro::hayro_syntax::Pdf;
use hayro::hayro_syntax::object::{Array, Dict, Object, Stream};

use super::weight;
use crate::text::invoice::Invoice;
use crate::{decode, limits};

pub fn invoice(pdf: &Pdf) -> Option<Invoice> {
    let catalog = pdf.xref().get::<Dict<'_>>(pdf.xref().root_id())?;
    let tree = catalog.get::<Dict<'_>>("Names").and_then(|names| names.get::<Dict<'_>>("EmbeddedFiles"));
    let branches = tree.iter().flat_map(|tree| dicts(tree, "Kids"));
    let named = branches.chain(tree.clone()).flat_map(|branch| dicts(&branch, "Names"));
    let mut files = dicts(&catalog, "AF").into_iter().chain(named).take(limits::ENCLOSURES);
    files.find_map(|file| {
        let stream = file.get::<Dict<'_>>("EF")?.get::<Stream<'_>>("F")?;
        let size = weight::unpacked_size(&stream, limits::MARKUP_BYTES).max(stream.raw_data().len() as u64);
        let bytes = (size <= limits::MARKUP_BYTES).then(|| stream.decoded().ok())??;
        Invoice::parse(&decode::text(&bytes)).ok()?
    })
}

/// The dictionaries in the array under `key`.
fn dicts<'a>(parent: &Dict<'a>, key: &str) -> Vec<Dict<'a>> {
    let Some(array) = parent.get::<Array<'a>>(key) else { return Vec::new() };
    array.iter::<Object<'a>>().take(2 * limits::ENCLOSURES).filter_map(Object::into_dict).collect()
}
