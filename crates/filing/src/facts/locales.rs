//! Months, eras, currencies and the order of dates in each country, from the GNU C Library's locale data.

use std::collections::HashMap;
use std::sync::LazyLock;

use pure_rust_locales::{Locale, locale_match};

/// A country's first locale speaks for it.
const LOCALES: &str = "en_US en_GB en_IE en_AU en_NZ en_CA en_IN en_ZA en_SG en_HK en_PH en_NG de_DE de_AT de_CH fr_FR \
    fr_BE fr_LU fr_CA nl_NL es_ES es_MX es_AR es_CL es_CO es_PE ca_ES it_IT pt_PT pt_BR da_DK nb_NO sv_SE fi_FI is_IS \
    et_EE lv_LV lt_LT pl_PL cs_CZ sk_SK sl_SI hr_HR sr_RS hu_HU ro_RO bg_BG el_GR tr_TR ru_RU uk_UA he_IL ar_SA ar_AE \
    ar_EG hi_IN ne_NP sw_KE th_TH vi_VN id_ID ms_MY ja_JP ko_KR zh_CN zh_TW ar_MA ar_TN ar_DZ ar_OM ar_QA ar_KW ar_JO bn_BD ur_PK \
    si_LK am_ET es_PY es_UY es_BO es_CR es_GT es_DO kk_KZ ka_GE";

/// The order of a date's three numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    Dmy,
    Mdy,
    Ymd,
}

pub(super) struct Country {
    /// By ISO 3166.
    pub(super) code: &'static str,
    /// In English and in its own language.
    pub(super) names: Vec<&'static str>,
    pub(super) dialling_code: &'static str,
    pub(super) currency: &'static str,
    pub(super) currency_sign: &'static str,
    pub(super) order: Order,
}

fn locales() -> impl Iterator<Item = (&'static str, Locale)> {
    LOCALES.split_whitespace().filter_map(|name| Some((&name[3..], Locale::try_from(name).ok()?)))
}

pub(super) static COUNTRIES: LazyLock<Vec<Country>> = LazyLock::new(|| {
    let mut countries: Vec<Country> = Vec::new();
    for (code, locale) in locales() {
        let names =
            [locale_match!(locale => LC_IDENTIFICATION::TERRITORY), locale_match!(locale => LC_ADDRESS::COUNTRY_NAME)];
        let first_field = locale_match!(locale => LC_TIME::D_FMT).chars().find(|field| "dembyY".contains(*field));
        if countries.iter().all(|known| known.code != code) {
            countries.push(Country {
                code,
                names: names.into_iter().flatten().collect(),
                dialling_code: locale_match!(locale => LC_TELEPHONE::INT_PREFIX).unwrap_or_default(),
                currency: locale_match!(locale => LC_MONETARY::INT_CURR_SYMBOL).trim(),
                currency_sign: locale_match!(locale => LC_MONETARY::CURRENCY_SYMBOL).trim_end_matches('.'),
                order: match first_field {
                    Some('m') => Order::Mdy,
                    Some('y' | 'Y') => Order::Ymd,
                    _ => Order::Dmy,
                },
            });
        }
    }
    countries
});

/// For each name of a month in lower case, the countries that use it and the month that it is there.
static MONTHS: LazyLock<HashMap<String, Vec<(&'static str, i8)>>> = LazyLock::new(|| {
    let mut months: HashMap<String, Vec<(&str, i8)>> = HashMap::new();
    for (country, locale) in locales() {
        let lists = [
            Some(locale_match!(locale => LC_TIME::MON)),
            Some(locale_match!(locale => LC_TIME::ABMON)),
            locale_match!(locale => LC_TIME::ALT_MON),
        ];
        for (name, month) in lists.into_iter().flatten().flat_map(|list| list.iter().zip(1..)) {
            let name = name.rsplit([' ', '’']).next().unwrap_or(name);
            months.entry(plain(name)).or_default().push((country, month));
        }
    }
    months
});

/// Lower case, with no accents or full stops, which OCR and typists drop.
fn plain(name: &str) -> String {
    use unicode_normalization::UnicodeNormalization;
    name.nfd().filter(|letter| !matches!(letter, '.' | '\u{300}'..='\u{36f}')).flat_map(char::to_lowercase).collect()
}

/// "Listopad" is October in Croatia and November in Poland, so such a name needs one of `countries` to settle it.
pub(super) fn month_called(name: &str, countries: &[&Country]) -> Option<i8> {
    // Finnish adds an ending in a date.
    let all = MONTHS.get(&plain(&name.replace("kuuta", "kuu")))?;
    let is_local = |code: &str| countries.iter().any(|country| country.code == code);
    let agreed = all.iter().all(|(_, month)| *month == all[0].1);
    all.iter().find(|(code, _)| agreed || *code == "US" || is_local(code)).map(|(_, month)| *month)
}

/// Whether a word is a month's name in any language.
pub(crate) fn is_month(word: &str) -> bool {
    MONTHS.contains_key(&plain(word))
}

/// The Gregorian year of a year of a Japanese, Taiwanese or Buddhist era.
pub(super) fn year_of_era(name: &str, year: i16) -> Option<i16> {
    let mut eras = locales().flat_map(|(_, locale)| locale_match!(locale => LC_TIME::ERA).unwrap_or_default());
    eras.find_map(|era| {
        let ["+", offset, start, _, own_name, ..] = era.split(':').collect::<Vec<_>>()[..] else { return None };
        let (offset, start) = (offset.parse::<i16>().ok()?, start.split('/').next()?.parse::<i16>().ok()?);
        // There is no year 0.
        (own_name == name).then(|| start + i16::from(start < 0) + year - offset)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_locale_exists_and_eras_are_counted_from_their_first_year() {
        assert_eq!(locales().count(), LOCALES.split_whitespace().count());
        let years = [("令和", 8), ("令和", 1), ("平成", 30), ("民國", 115), ("พ.ศ.", 2569)];
        assert_eq!(years.map(|(era, year)| year_of_era(era, year)), [2026, 2019, 2018, 2026, 2026].map(Some));
    }
}
