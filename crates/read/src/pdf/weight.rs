//! Weighs a page before it is interpreted, because the interpreter unpacks streams of any size.

use std::collections::{HashSet, VecDeque};
use std::io::{self, Read};

use flate2::read::ZlibDecoder;
use hayro::hayro_syntax::Filter;
use hayro::hayro_syntax::object::{Dict, MaybeRef, Name, Object, Stream};
use hayro::hayro_syntax::page::Page;

use crate::{Trouble, limits, picture};

/// Deflate shrinks by at most this much, so most streams are too short to be worth weighing.
const DEFLATE_RATIO: u64 = 1032;
const OBJECTS: usize = 2000;
/// The keys that lead from a page's resources to forms, fonts and masks.
const LEADS: [&str; 9] = [
    "Resources",
    "DescendantFonts",
    "FontDescriptor",
    "FontFile",
    "FontFile2",
    "FontFile3",
    "ToUnicode",
    "SMask",
    "Contents",
];

/// Pictures only count `with_pictures`: reading text never unpacks them.
pub fn check(page: &Page<'_>, with_pictures: bool) -> Result<(), Trouble> {
    let mut queue: VecDeque<_> = page.raw().get_raw::<Object<'_>>("Contents").into_iter().collect();
    for named in [&page.resources().x_objects, &page.resources().fonts] {
        queue.extend(named.entries().map(|(_, value)| value));
    }
    let mut seen = HashSet::new();
    let mut left = limits::PDF_PAGE_BYTES;
    for _ in 0..OBJECTS {
        let object = match queue.pop_front() {
            None => break,
            Some(MaybeRef::Ref(id)) => seen.insert(id).then(|| page.xref().get::<Object<'_>>(id.into())).flatten(),
            Some(MaybeRef::NotRef(object)) => Some(object),
        };
        match object {
            Some(Object::Array(array)) => queue.extend(array.raw_iter().take(OBJECTS)),
            Some(Object::Dict(dict)) => follow(&dict, &mut queue),
            Some(Object::Stream(stream)) => {
                follow(stream.dict(), &mut queue);
                if stream.dict().get::<Name<'_>>("Subtype").is_none_or(|name| name.as_str() != "Image") {
                    let over = || Trouble::over("what a page unpacks to", limits::PDF_PAGE_BYTES);
                    left = left.checked_sub(unpacked_size(&stream, left)).ok_or_else(over)?;
                } else if with_pictures && is_too_large(&stream) {
                    return Err(picture::too_many_pixels());
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn follow<'a>(dict: &Dict<'a>, queue: &mut VecDeque<MaybeRef<Object<'a>>>) {
    queue.extend(LEADS.iter().filter_map(|key| dict.get_raw::<Object<'a>>(*key)));
    for named in ["XObject", "Font"].iter().filter_map(|key| dict.get::<Dict<'a>>(*key)) {
        queue.extend(named.entries().map(|(_, value)| value).take(OBJECTS.saturating_sub(queue.len())));
    }
}

fn is_too_large(picture: &Stream<'_>) -> bool {
    let [width, height] = ["Width", "Height"].map(|key| u64::from(picture.dict().get::<u32>(key).unwrap_or(0)));
    let bytes = 4 * limits::IMAGE_PIXELS;
    width * height > limits::IMAGE_PIXELS || unpacked_size(picture, bytes) > bytes
}

/// Counts no further than just past `limit`, and gives 0 for a stream that cannot reach it.
pub fn unpacked_size(stream: &Stream<'_>, limit: u64) -> u64 {
    let layers = stream.filters().iter().take_while(|filter| matches!(filter, Filter::FlateDecode)).take(8).count();
    let packed = stream.raw_data();
    if (packed.len() as u64).saturating_mul(DEFLATE_RATIO.saturating_pow(layers as u32)) <= limit {
        return 0;
    }
    let mut source: Box<dyn Read> = Box::new(&*packed);
    for _ in 0..layers {
        source = Box::new(ZlibDecoder::new(source));
    }
    let mut source = source.take(limit + 1);
    // A broken stream counts for as much as came out of it.
    let _broken = io::copy(&mut source, &mut io::sink());
    limit + 1 - source.limit()
}
