//! The words of a query that are not what it is about. They are folded.

/// A language, as far as its small words tell it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Language {
    words: &'static str,
    /// It gives every noun a capital, so that a capital shows no name.
    pub capitalises_nouns: bool,
}

const fn language(words: &'static str) -> Language {
    Language { words, capitalises_nouns: false }
}

pub(crate) const ENGLISH: Language = language(
    "a about all am an and any are as at be been by can could did do does for find from get go got had has have he her his \
     how i if in is it its many me much my of on or our please put read s saw see seen she should show so tell that the \
     their them there they this to was we went were what when where which who whose why will with would you your",
);
const OTHERS: [Language; 7] = [
    Language {
        capitalises_nouns: true,
        ..language(
            "am an auf aus bei bis das dem den der des die ein eine einem einen einer es fur hab habe haben hat hatte hoch \
             ich im in ist kann lautet mein meine meinem meinen meiner meines mich mir mit muss nach sind uber um und viel \
             viele vom von wann war waren was welche welchem welchen welcher welches wem wer wie wieviel wird wo wurde zu \
             zum zur",
        )
    },
    language(
        "a ai au aux avec ce chez combien comment d dans de des dois du elle en est et etait il j je l la le les ma me mes \
         mon ou par pour qu quand que quel quelle quelles quels qui quoi sont sur t un une",
    ),
    language(
        "aan bij dat de die een en heb heeft het hoe hoeveel ik in is met mijn moet naar op te van voor waar wanneer was \
         wat welk welke wie zijn",
    ),
    language(
        "a al como con cual cuando cuanta cuantas cuanto cuantos de del donde el en era es esta fue he la las lo los me mi \
         mis para por que quien se tengo un una y",
    ),
    language(
        "a al che chi come con da dei del della devo di dove e era ho il in la le lo mia mio nel per qual quale quando \
         quanti quanto un una",
    ),
    language(
        "a as com como da de do dos e em eu foi meu minha na no o onde os para qual quando quanto que quem um uma",
    ),
    language(
        "ar att av den det en ett for fran har hur i jag med min mina mitt mycket nar och pa till vad var vem vilken",
    ),
];

impl Language {
    /// That of some folded words. One small word proves nothing: "hat" and "war" are English too.
    pub fn of(words: &[&str]) -> Self {
        let count = |language: &Self| words.iter().filter(|word| language.has(word)).count();
        let other = OTHERS.into_iter().rev().max_by_key(count);
        other.filter(|other| count(other) > count(&ENGLISH).max(1)).unwrap_or(ENGLISH)
    }

    pub fn has(self, word: &str) -> bool {
        self.words.split(' ').any(|listed| listed == word)
    }
}

/// Whether any of the languages has it.
pub fn is_function_word(word: &str) -> bool {
    ENGLISH.has(word) || OTHERS.iter().any(|language| language.has(word))
}

/// Whether a word says where the thing that is asked for belongs, as in "the gate for my flight".
pub(crate) fn is_preposition(word: &str) -> bool {
    "at for from in of on to with auf bei fur im von vom chez dans de du pour sur bij op van voor del en para"
        .split(' ')
        .any(|listed| listed == word)
}
