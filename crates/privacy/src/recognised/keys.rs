//! Random-looking text: keys, tokens and the lines of a private key, in one piece or broken by stray spaces.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::make::Make;
use crate::patterns::ascii;

/// The letters and digits that random text needs: alone, after a key's prefix, and as the end of a private key.
const TOKEN: usize = 20;
const AFTER_PREFIX: usize = 12;
const LAST_LINE: usize = 4;
/// Random text this long is taken for a line of a private key.
const KEY_LINE: usize = 48;

/// Text between spaces and the punctuation of URLs and code.
static FRAGMENTS: LazyLock<Regex> = LazyLock::new(|| ascii(r#"(?:[A-Za-z0-9+/_@*~$%^|!-]|(?u:[¥£€¢§é—]))+=*"#));
/// Known prefixes as OCR spells them.
static PREFIXES: LazyLock<Regex> = LazyLock::new(|| {
    ascii(concat!(
        r"\b(?:(?i:g[hn][pousr]|github.?pat|hf|npm|whsec|[sr]k[ _.]{0,2}(?:[l1i|]ive|test))[ _.]{1,3}",
        r"|(?i:sk|g[l1]pat|pypi|xapp) ?[-~]|A[Il1T]za|ey[J)\]])"
    ))
});
/// Keys in one case, or mostly of digits, which look less random than they are.
static SHAPES: LazyLock<Regex> = LazyLock::new(|| {
    ascii(concat!(
        r"\bA ?[KR] ?[Il1T] ?A(?: ?[A-Z0-9@$|][a-z]?){13,18}\w*|\bAS[Il1]A[A-Z]*[0-9][A-Z0-9]{6,}",
        r"|\b[xX][oO0][xX]\w?(?:[ ~-]{1,3}[0-9OlS@]{6,}){1,3}[ ~-]{0,3}\S*(?: ?\S*[a-z0-9][A-Z]\S*){0,4}",
        r"|AGE.{1,3}SECRET.{1,3}KEY.{1,3}(?: ?[A-Z0-9@][a-z]?){20,62}"
    ))
});

type Fragment = (Make, Range<usize>);

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = SHAPES.find_iter(text.as_bytes()).map(|shape| shape.range()).collect();
    let (mut start, mut below_key) = (0, false);
    for line in text.split_inclusive('\n') {
        let secrets = in_line(line, below_key);
        below_key = secrets.iter().any(|secret| secret.len() >= KEY_LINE);
        found.extend(secrets.iter().map(|secret| start + secret.start..start + secret.end));
        start += line.len();
    }
    found
}

fn in_line(line: &str, below_key: bool) -> Vec<Range<usize>> {
    let prefixes: Vec<Range<usize>> = PREFIXES.find_iter(line.as_bytes()).map(|prefix| prefix.range()).collect();
    let fragments = FRAGMENTS.find_iter(line.as_bytes()).map(|fragment| without_words(line, fragment.range()));
    let fragments: Vec<Fragment> = fragments.map(|place| (Make::of(&line[place.clone()]), place)).collect();
    // Between the pieces of a broken key there is a space or a misread character, and maybe a letter or three.
    let joined = |(_, a): &Fragment, (_, b): &Fragment| b.start - a.end <= 5 && !line[a.end..b.start].contains('\t');
    let secret = |chain: &[Fragment]| {
        let place = chain.first()?.1.start..chain.last()?.1.end;
        let make = Make::of(&line[place.clone()]);
        if make.worded * 10 >= make.length * 7 {
            return None;
        }
        let next = prefixes.get(prefixes.partition_point(|prefix| prefix.end + 8 < place.start));
        if let Some(prefix) = next.filter(|prefix| prefix.start <= place.start + 1)
            && make.length >= AFTER_PREFIX
            && make.turns >= 2
        {
            return Some(prefix.start.min(place.start)..place.end);
        }
        let longest = chain
            .iter()
            .map(|(make, _)| *make)
            .filter(|make| make.is_odd() && make.is_mixed())
            .map(|make| make.length)
            .max();
        let mixed =
            make.length >= TOKEN && longest >= Some(TOKEN / 2) && make.turns * 5 >= make.length && make.is_odd();
        let unbroken = line[place.clone()].split(|c: char| !c.is_ascii_alphanumeric()).map(Make::of);
        let plain = unbroken.into_iter().any(|run| run.length >= TOKEN + 4 && run.is_odd() && run.turns >= 4);
        let padded = line[..place.end].ends_with('=') && make.turns >= 2 && make.length >= LAST_LINE;
        let last = make.is_odd()
            && (padded && longest >= Some(TOKEN / 2) || below_key && (padded || make.is_mixed() && make.turns >= 3));
        (mixed || plain || last).then_some(place)
    };
    let doubtful: Vec<Fragment> =
        fragments.into_iter().filter(|(make, _)| make.length > 2 && make.is_doubtful()).collect();
    let with_neighbours = |chain: &[Fragment]| {
        let odd: Vec<Fragment> = chain.iter().filter(|(make, _)| make.is_odd()).cloned().collect();
        let start = odd.chunk_by(joined).filter_map(secret).chain(secret(chain)).map(|place| place.start).min()?;
        Some(start.min(chain.first()?.1.start)..chain.last()?.1.end)
    };
    doubtful.chunk_by(joined).filter_map(with_neighbours).collect()
}

/// A fragment without the plain words at its ends, so that a path keeps its folders around a random name.
fn without_words(line: &str, place: Range<usize>) -> Range<usize> {
    let is_word = |part: &&str| {
        let make = Make::of(part);
        make.worded == make.length && make.capitals <= 1 && make.length != 2
    };
    let fragment = &line[place.clone()];
    let lead: usize = fragment.split_inclusive('/').take_while(is_word).map(str::len).sum();
    let tail: usize = fragment[lead..].rsplit('/').take_while(is_word).map(|part| part.len() + 1).sum();
    place.start + lead..place.end.saturating_sub(tail).max(place.start + lead)
}
