<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2">
<ID>88</ID><IssueDate>2026-01-05</IssueDate><DueDate>2026-01-19</DueDate><DocumentCurrencyCode>NOK</DocumentCurrencyCode>
<AccountingSupplierParty><Party><PartyLegalEntity><RegistrationName>Havre AS</RegistrationName></PartyLegalEntity></Party></AccountingSupplierParty>
<AccountingCustomerParty><Party><PartyName><Name>Åse Berg</Name></PartyName></Party></AccountingCustomerParty>
<LegalMonetaryTotal><PayableAmount currencyID="NOK">1250.00</PayableAmount></LegalMonetaryTotal>
<InvoiceLine><ID>1</ID><Item><Name>Havre</Name></Item></InvoiceLine>
</Invoice>
