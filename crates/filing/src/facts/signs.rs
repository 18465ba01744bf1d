//! What speaks for a name's being that of a paper's issuer, and how much.
//!
//! The weights are those that best picked the issuer on some 350 public papers, none of them of the benchmarks' sets.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sign {
    // Of the place where it stands.
    CalledIssuer,
    CalledCustomer,
    Incorporated,
    ReturnAddress,
    /// It stands under a letter's closing words.
    Signs,
    HeadsAddress,
    HeadsContact,
    /// A tax or company number follows it.
    Registered,
    FirstLine,
    Letterhead,
    NearTop,
    InFoot,
    LargeType,
    LargestType,
    SecondLine,
    InSentence,
    /// It is the value of a form's field.
    Field,
    FollowsAddress,
    AmongFigures,
    /// It is the bank to pay into.
    Banker,
    /// It is the program that made the paper.
    Software,
    /// It stands before the paper's word for itself.
    OfTitle,
    Thanked,
    /// It comes back in sentences, always with a capital.
    InPassing,
    /// It is the name in an address, as the text spells it.
    SpeltHost,
    /// The same, where the text does not.
    BareHost,

    // Of the name, wherever it stands.
    Host,
    FirmsHost,
    Trade,
    Everyday,
    LowerCase,
    Scrap,
    Recurs,
    RecursOften,
    Greeted,
    InMetadata,
    CustomerElsewhere,
    IssuerElsewhere,
    IncorporatedElsewhere,

    // Of the name, on this kind of paper.
    /// The one name on a ticket or a statement may be its holder's, and a form is full of words that look like names.
    NoFirm,
    StatementsBank,
    TopOfSlip,
    DownTheSlip,
}

impl Sign {
    pub(super) fn weight(self) -> i32 {
        use Sign::*;
        match self {
            Incorporated | Thanked => 6,
            CalledIssuer | Signs | Host => 5,
            ReturnAddress | FirstLine | Trade => 4,
            HeadsAddress | HeadsContact | SpeltHost | FirmsHost => 3,
            Letterhead
            | NearTop
            | RecursOften
            | InMetadata
            | IssuerElsewhere
            | IncorporatedElsewhere
            | StatementsBank => 2,
            Registered | LargeType | LargestType | OfTitle | Recurs => 1,
            InFoot | InPassing | BareHost => 0,
            InSentence | AmongFigures | TopOfSlip => -1,
            SecondLine | FollowsAddress | NoFirm | DownTheSlip => -2,
            Field | LowerCase => -3,
            Scrap | Greeted => -4,
            Banker | Everyday | CustomerElsewhere => -5,
            CalledCustomer | Software => -6,
        }
    }
}

/// A name with a lower sum of weights is not given.
pub(super) const ENOUGH: i32 = 6;
