//! E-invoices: their facts from their fields, and a text that reads like the paper.

use super::data::root_element;
use super::paths::Picked;
use crate::draft::Draft;
use crate::input::{listed, year_first_date};
use crate::{Kind, Stated, Trouble};

/// Where a format keeps each fact, as lists for [`Picked`], the best first.
struct Syntax {
    name: &'static str,
    roots: &'static str,
    profile: &'static str,
    type_code: &'static str,
    number: &'static str,
    date: &'static str,
    due: &'static str,
    issuer: &'static str,
    recipient: &'static str,
    total: &'static str,
    currency: &'static str,
    words: &'static str,
}

const SYNTAXES: [Syntax; 3] = [
    Syntax {
        name: "CII",
        roots: "CrossIndustryInvoice CrossIndustryDocument",
        profile: "GuidelineSpecifiedDocumentContextParameter/ID",
        type_code: "ExchangedDocument/TypeCode",
        number: "ExchangedDocument/ID",
        date: "ExchangedDocument/IssueDateTime/DateTimeString",
        due: "DueDateDateTime/DateTimeString",
        issuer: "SellerTradeParty/Name",
        recipient: "BuyerTradeParty/Name",
        total: "/DuePayableAmount /GrandTotalAmount",
        currency: "/InvoiceCurrencyCode",
        words: "SpecifiedTradeProduct/Name SpecifiedTradeProduct/Description IncludedNote/Content \
            SpecifiedTradePaymentTerms/Description",
    },
    Syntax {
        name: "UBL",
        roots: "Invoice CreditNote",
        profile: "/CustomizationID",
        type_code: "/InvoiceTypeCode",
        number: "/Invoice/ID /CreditNote/ID",
        date: "/Invoice/IssueDate /CreditNote/IssueDate",
        due: "/Invoice/DueDate /PaymentDueDate",
        issuer: "AccountingSupplierParty/Party/PartyLegalEntity/RegistrationName AccountingSupplierParty/Party/PartyName/Name",
        recipient: "AccountingCustomerParty/Party/PartyLegalEntity/RegistrationName \
            AccountingCustomerParty/Party/PartyName/Name",
        total: "LegalMonetaryTotal/PayableAmount LegalMonetaryTotal/TaxInclusiveAmount",
        currency: "/DocumentCurrencyCode",
        words: "/Item/Name /Item/Description /Note",
    },
    Syntax {
        name: "FatturaPA",
        roots: "FatturaElettronica",
        profile: "",
        type_code: "DatiGeneraliDocumento/TipoDocumento",
        number: "DatiGeneraliDocumento/Numero",
        date: "DatiGeneraliDocumento/Data",
        due: "/DataScadenzaPagamento",
        issuer: "CedentePrestatore/DatiAnagrafici/Anagrafica/Denominazione \
            CedentePrestatore/DatiAnagrafici/Anagrafica/Nome+CedentePrestatore/DatiAnagrafici/Anagrafica/Cognome",
        recipient: "CessionarioCommittente/DatiAnagrafici/Anagrafica/Denominazione \
            CessionarioCommittente/DatiAnagrafici/Anagrafica/Nome+CessionarioCommittente/DatiAnagrafici/Anagrafica/Cognome",
        total: "/ImportoPagamento /ImportoTotaleDocumento",
        currency: "DatiGeneraliDocumento/Divisa",
        words: "DettaglioLinee/Descrizione /Causale",
    },
];
const CREDIT_NOTE_CODES: &str = "381 261 TD04";

pub struct Invoice {
    pub stated: Stated,
    is_credit: bool,
    words: Vec<String>,
}

impl Invoice {
    pub fn may_be(text: &str) -> bool {
        syntax(text).is_some()
    }

    /// None if the XML is no invoice of a known format.
    pub fn parse(text: &str) -> Result<Option<Self>, Trouble> {
        let Some(syntax) = syntax(text) else { return Ok(None) };
        let &Syntax { profile, type_code, number, date, due, issuer, recipient, total, currency, words, .. } = syntax;
        let picked =
            Picked::from(text, &[profile, type_code, number, date, due, issuer, recipient, total, currency, words])?;
        let day = |list| picked.all(list).find_map(year_first_date);
        let is_xrechnung = picked.all(profile).any(|profile| profile.contains("xrechnung"));
        let is_credit = root_element(text) == Some("CreditNote")
            || picked.all(type_code).any(|code| listed(CREDIT_NOTE_CODES, code));
        let stated = Stated {
            format: if is_xrechnung { "XRechnung" } else { syntax.name }.to_owned(),
            kind: Some("invoice".to_owned()),
            issuer: picked.first(issuer),
            recipient: picked.first(recipient),
            date: day(date),
            due: day(due),
            total: total.split(' ').find_map(|ending| amount(&picked, ending, is_credit)),
            currency: picked.first(currency),
            number: picked.first(number),
        };
        let is_invoice = stated.number.is_some() && stated.issuer.is_some();
        Ok(is_invoice.then(|| Self { stated, is_credit, words: picked.all(words).map(String::from).collect() }))
    }

    pub fn write(self, draft: &mut Draft) {
        let Stated { issuer, recipient, date, due, total, currency, number, .. } = self.stated.clone();
        let noun = if self.is_credit { "Credit note" } else { "Invoice" };
        draft.line(issuer.as_deref().unwrap_or_default());
        draft.line(noun);
        draft.heading(1.0, noun);
        let rows = [
            (format!("{noun} number"), number),
            (format!("{noun} date"), date.map(|day| day.to_string())),
            ("Due date".to_owned(), due.map(|day| day.to_string())),
            ("Bill to".to_owned(), recipient),
            ("Total".to_owned(), total.map(|total| format!("{total} {}", currency.unwrap_or_default()))),
        ];
        for (label, value) in rows {
            if let Some(value) = value {
                draft.line(&format!("{label}\t{value}"));
            }
        }
        self.words.iter().for_each(|line| draft.line(line));
        let facts = &mut draft.facts;
        (facts.kind, facts.author, facts.date, facts.stated) = (Kind::Document, issuer, date, Some(self.stated));
    }
}

fn syntax(text: &str) -> Option<&'static Syntax> {
    let root = root_element(text)?;
    SYNTAXES.iter().find(|syntax| listed(syntax.roots, root))
}

/// Several amounts are instalments, and a zero is what is left after paying: neither is the total.
fn amount(picked: &Picked, ending: &str, is_credit: bool) -> Option<String> {
    let &[amount] = picked.all(ending).collect::<Vec<_>>().as_slice() else { return None };
    let digits = amount.trim_start_matches(['-', '+']);
    let is_decimal = digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    let sign = if is_credit || amount.starts_with('-') { "-" } else { "" };
    (is_decimal && digits.parse::<f64>().ok()? > 0.0).then(|| format!("{sign}{digits}"))
}
