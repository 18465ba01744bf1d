<p:FatturaElettronica xmlns:p="http://ivaservizi.agenziaentrate.gov.it/docs/xsd/fatture/v1.2">
<CedentePrestatore><DatiAnagrafici><Anagrafica><Denominazione>Fieno SRL</Denominazione></Anagrafica></DatiAnagrafici></CedentePrestatore>
<CessionarioCommittente><DatiAnagrafici><Anagrafica><Nome>Åse</Nome><Cognome>Berg</Cognome></Anagrafica></DatiAnagrafici></CessionarioCommittente>
<DatiGeneraliDocumento><Divisa>EUR</Divisa><Data>2026-06-01</Data><Numero>3/A</Numero><ImportoTotaleDocumento>61.00</ImportoTotaleDocumento></DatiGeneraliDocumento>
<DettaglioPagamento><DataScadenzaPagamento>2026-06-30</DataScadenzaPagamento><ImportoPagamento>30.50</ImportoPagamento></DettaglioPagamento>
<DettaglioPagamento><DataScadenzaPagamento>2026-07-31</DataScadenzaPagamento><ImportoPagamento>30.50</ImportoPagamento></DettaglioPagamento>
</p:FatturaElettronica>
