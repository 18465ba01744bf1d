//! Measures how much a stretch of text looks like words, and how much like chance.

/// Words that identifiers are full of, but which are too short to be told from chance by their sound.
const SHORT_WORDS: &str = "add all and any api app arg as at box buf by can cfg ctx db dir end err fmt fn for get has http \
    id if in int is key len log map max min msg new no not num obj of old on or out pre ptr put raw ref req row run set \
    src std str sub sys tab tag to top try up url use val var xml";

/// What a stretch of text is made of.
#[derive(Clone, Copy, Default)]
pub(super) struct Make {
    /// Letters and digits.
    pub length: usize,
    pub capitals: usize,
    small: usize,
    /// Letters that are not hexadecimal digits, nor a misreading of one.
    beyond_hex: usize,
    /// Changes from a small letter to a capital, from capitals to a small letter, or between letters and digits.
    pub turns: usize,
    /// Letters in syllables that can be spoken.
    pub worded: usize,
}

impl Make {
    pub fn of(text: &str) -> Self {
        let mut make = Self::default();
        for run in text.as_bytes().split(|c| !c.is_ascii_alphanumeric()).filter(|run| !run.is_empty()) {
            let same = |a: &u8, b: &u8| {
                a.is_ascii_digit() == b.is_ascii_digit() && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
            };
            make.length += run.len();
            make.capitals += run.iter().filter(|c| c.is_ascii_uppercase()).count();
            make.small += run.iter().filter(|c| c.is_ascii_lowercase()).count();
            make.beyond_hex += run.iter().filter(|c| !c.is_ascii_hexdigit() && !b"OoQlIiSsZx".contains(c)).count();
            make.turns += run.chunk_by(same).count() - 1;
            make.turns +=
                run.windows(3).filter(|three| matches!(three, [b'A'..=b'Z', b'A'..=b'Z', b'a'..=b'z'])).count();
            make.worded += run.chunk_by(same).map(|piece| worded(piece, piece.len() == run.len())).sum::<usize>();
        }
        make
    }

    /// It is no word, number, identifier or hash.
    pub fn is_odd(self) -> bool {
        self.worded * 5 < self.length * 3 && self.capitals + self.small > 0 && (self.length < 7 || !self.is_hex())
    }

    /// It could be an identifier, but beside a key it is more likely a piece of that.
    pub fn is_doubtful(self) -> bool {
        self.is_odd() || self.turns > 0 || self.worded < self.length && self.small > 0 && !self.is_hex()
    }

    fn is_hex(self) -> bool {
        self.beyond_hex * 7 < self.length && self.capitals.min(self.small) * 4 < self.length
    }

    pub fn is_mixed(self) -> bool {
        self.capitals.min(self.small) * 8 >= self.length
    }
}

/// The letters of a piece that read as a word. Random text is full of runs of capitals, so those must stand alone.
fn worded(piece: &[u8], alone: bool) -> usize {
    let capitals = piece.iter().take_while(|c| c.is_ascii_uppercase()).count();
    let word = if capitals == piece.len() { piece } else { &piece[capitals.saturating_sub(1)..] };
    if (capitals < piece.len() || alone)
        && SHORT_WORDS.split(' ').any(|short| word.eq_ignore_ascii_case(short.as_bytes()))
    {
        return word.len();
    }
    let is_vowel = |c: &u8| b"aeiouy".contains(&c.to_ascii_lowercase());
    let spoken = word.iter().any(is_vowel) && word.split(is_vowel).all(|consonants| consonants.len() <= 4);
    let least = match () {
        () if alone && word.len() == piece.len() => 2,
        () if capitals == piece.len() => usize::MAX,
        () => 4,
    };
    if spoken && word.len() >= least && word.iter().filter(|c| is_vowel(c)).count() * 6 >= word.len() {
        word.len()
    } else {
        0
    }
}
