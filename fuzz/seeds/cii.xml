<?xml version="1.0" encoding="UTF-8"?>
<r:CrossIndustryInvoice xmlns:r="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100">
<GuidelineSpecifiedDocumentContextParameter><ID>urn:xeinkauf.de:kosit:xrechnung_3.0</ID></GuidelineSpecifiedDocumentContextParameter>
<r:ExchangedDocument><ID>R-7</ID><IssueDateTime><DateTimeString>20260218</DateTimeString></IssueDateTime></r:ExchangedDocument>
<SpecifiedTradeProduct><Name>Sieben Ballen</Name></SpecifiedTradeProduct>
<SellerTradeParty><Name>Heu &amp; Stroh GmbH</Name></SellerTradeParty>
<BuyerTradeParty><Name>Åse Berg</Name></BuyerTradeParty>
<InvoiceCurrencyCode>EUR</InvoiceCurrencyCode>
<DueDateDateTime><DateTimeString>20260304</DateTimeString></DueDateDateTime>
<GrandTotalAmount>119.00</GrandTotalAmount><DuePayableAmount>0.00</DuePayableAmount>
</r:CrossIndustryInvoice>
