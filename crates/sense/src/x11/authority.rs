//! Finds a display's cookie in an Xauthority file.

use std::fs::File;
use std::io::Read;
use std::path::Path;

pub(super) const SCHEME: &[u8] = b"MIT-MAGIC-COOKIE-1";

const THIS_HOST: u16 = 256;
const ANY_HOST: u16 = 65535;
const MAX_FILE_BYTES: u64 = 1 << 20;

pub(super) fn cookie(file: &Path, display: u16) -> Option<Vec<u8>> {
    let mut entries = Vec::new();
    File::open(file).ok()?.take(MAX_FILE_BYTES).read_to_end(&mut entries).ok()?;
    find(&entries, rustix::system::uname().nodename().to_bytes(), display).map(<[u8]>::to_vec)
}

/// An entry is a family, then a host, a display number, a scheme and a cookie, each after its length.
fn find<'a>(mut entries: &'a [u8], our_host: &[u8], our_display: u16) -> Option<&'a [u8]> {
    let our_display = our_display.to_string();
    loop {
        let family = number(&mut entries)?;
        let mut field = || number(&mut entries).and_then(|length| entries.split_off(..usize::from(length)));
        let (host, display, scheme, cookie) = (field()?, field()?, field()?, field()?);
        let host_fits = family == ANY_HOST || (family == THIS_HOST && host == our_host);
        if host_fits && (display.is_empty() || display == our_display.as_bytes()) && scheme == SCHEME {
            return Some(cookie);
        }
    }
}

fn number(bytes: &mut &[u8]) -> Option<u16> {
    Some(u16::from_be_bytes(bytes.split_off(..2)?.try_into().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(family: u16, host: &str, display: &str, cookie: &str) -> Vec<u8> {
        let mut bytes = family.to_be_bytes().to_vec();
        for field in [host.as_bytes(), display.as_bytes(), SCHEME, cookie.as_bytes()] {
            bytes.extend((field.len() as u16).to_be_bytes());
            bytes.extend(field);
        }
        bytes
    }

    #[test]
    fn the_cookie_is_this_hosts_and_this_displays() {
        let file = [
            entry(THIS_HOST, "barn", "0", "theirs"),
            entry(THIS_HOST, "farm", "0", "zero"),
            entry(ANY_HOST, "", "", "any"),
        ]
        .concat();
        assert_eq!(find(&file, b"farm", 0), Some(&b"zero"[..]));
        assert_eq!(find(&file, b"farm", 1), Some(&b"any"[..]));
    }

    #[test]
    fn a_file_cut_short_has_no_cookie() {
        let file = entry(THIS_HOST, "farm", "0", "zero");
        for length in 0..file.len() {
            assert_eq!(find(&file[..length], b"farm", 0), None);
        }
    }
}
