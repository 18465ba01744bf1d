//! Redaction of text from OCR. The garbled secrets are made-up ones, as Tesseract read them from a screen.

use nisse_privacy::{redact, redact_recognised};

/// A `¦` is dropped; it keeps secret scanners from taking this file for a leak.
#[track_caller]
fn assert_redacted(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(redact_recognised(&text.replace('¦', "")), expected.replace('#', "[redacted]"));
    }
}

#[test]
fn misread_numbers_go() {
    assert_redacted(&[
        ("paid with 4930 4966 6539 2722 today", "paid with # today"),
        ("number 4738871255731973 12/28", "number # 12/28"),
        ("amex 3702 489088 08527", "amex #"),
        ("GBB4 NWBK 2730 3110 8879 75", "#"),
        ("konto NO5S7 8843 6084 548", "konto #"),
        ("account NLOSABNAZQ80408976", "account #"),
        ("senc to DESS 0786 5922 0059 1012 20 please.", "senc to # please."),
        ("GB20 NWBK 1745 3229 3615 BB", "#"),
        ("GB19 NWWBK 2045 1486 4111 36", "#"),
        ("konto NOGO 2593 5476 489", "konto #"),
        ("B92 NWBK 2669 5108 7954 55", "#"),
    ]);
}

#[test]
fn any_one_slip_in_a_card_number_is_survived() {
    for card in ["4527 1859 4959 1759", "5361-4150-2535-4442", "4760424016693453", "3729 035780 05782"] {
        for at in 1..card.len() {
            let (before, after) = card.split_at(at);
            let misread = ["O", "l", "S", "@", "8", ""].map(|slip| format!("{before}{slip}{}", &after[1..]));
            let misread = misread.into_iter().filter(|_| after.starts_with(|c: char| c.is_ascii_digit()));
            for text in misread.chain([format!("{before} {after}"), card.replacen([' ', '-'], "", 1)]) {
                assert_eq!(redact_recognised(&format!("with {text} today")), "with [redacted] today", "{text}");
            }
        }
    }
}

#[test]
fn garbled_and_broken_keys_go() {
    assert_redacted(&[
        ("hf_¦ynTsgBaZwfZAj h1YULvlvj yBulOSHrnmkkI", "#"),
        ("hf_¦CvKb fEUVAKBKIGXGUGN1 rAVEswIDzJyspw", "#"),
        ("id AK¦IATXKSFHYL|Q3ND7ZW ok", "id # ok"),
        ("AR¦IAJVW4KGSIJAYKIGNH ok", "# ok"),
        ("use sk¦-proj -DLA9vgZKbtmf38wB7nZCigR8_V3F4HZTXDWnxSjd1_h6oD6S here", "use # here"),
        ("xo¦xb- 12306655822 -330517533428 - ygERUSTYNaEt gXYSsSnZiSoy", "#"),
        ("maps AlzahMk7CUAL8KImGuv2MYYDVOVQFBtK}JEONb", "maps #"),
        ("value SUBNUCGXd4i3ZINrPc722gzg8dF7HF jh set", "value # jh set"),
        ("aws wR79WJO7+MSFjd@KTKh/ERyWvhKm1uj TOcabC66V", "aws #"),
        ("https://docs.example/file/k99jhCLHiBi2vMYUSRUMibwX/edit", "https://docs.example/file/#/edit"),
        ("鍵はk99jhCLHiBi2vMYUSRUMibwXです", "鍵は#です"),
    ]);
}

#[test]
fn a_private_key_goes_without_its_first_line() {
    let key = "35GMJKKdgz2XHsEpc+B51tQp5SyMf17FHMBHFSLb8gb2J Cj pZvSCx+BkfmhADxTVi-\n\
        mBaleaLsogen+6HVFa3dusgleORSGBy JggWuFAIqzOLccUGURIUsErGieiV6RDM\n\
        65Q9vav7Z3u2GNd29x\n\
        - --END PRIVATE KEY-----\n\
        make test";
    assert_redacted(&[(key, "#\n#\n#\n- --END PRIVATE KEY-----\nmake test")]);
}

#[test]
fn exact_secrets_go_as_ever() {
    let text = "DB_PASSWORD=hunter22 and iban:de89370400440532013000";
    assert_eq!(redact_recognised(text), redact(text));
    assert!(!redact(text).contains("hunter22"));
}

#[test]
fn what_people_search_for_stays() {
    for text in [
        "2026-03-14 2026-03-15 09:30:00 2026-03-14T09:30:00.123456Z 20260314093000 1773480600123456",
        "+47 22 33 44 55, +1 (415) 555-2671, 0049 30 1234 5678, 415-555-2671 415-555-2672",
        "2023 2024 2025 2026",
        "4100\t5200\t6300\t7401",
        "Rent 4132.07 5330.02 3820.00 2205.00",
        "550e8400-e29b-41d4-a716-446655440000 and 44556677-1234-4321-8765-123456789012",
        "commit 4f9c2ab07d1e55c3b8a6e0f2d9471c3e5a8b6d20, misread as 4f9c2abO7dle55c3b8a6e@f2d9471c3eSa8b6d20",
        "/usr/lib/x86_64-linux-gnu/libQt6WebEngineCore.so.6 ~/Pictures/IMG_20260314_093000.jpg",
        "https://example.com/v2/repos/1041/pulls?state=open&per_page=30#L120-L134",
        "error[E0432] HRESULT = 0x800f0805 at 0x000000018a2c1c20, CVE-2026-12345, ORA-00942, ERR_SSL_PROTOCOL_ERROR",
        "AbstractSingletonProxyFactoryBean XMLHttpRequestEventTarget getElementsByTagNameNS ed25519PublicKeyFromBytes",
        "hf_hub_download npm_config_cache sk-learn TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
        "EGGS LG 18CT 006053",
        "worker-5b8d4-m9zt1 0/1 CrashLoopBackOff 14 52m",
        "Dossier 240311-082, VAT DE123456789, parcel RR123456789NO, ISBN 978-0-306-40615-7, pi 3.4159265358979323",
    ] {
        assert_eq!(redact_recognised(text), text);
    }
}

/// A quadratic rule would hold this test up for minutes.
#[test]
fn long_repetitive_text_is_got_through() {
    for piece in ["4111 ", "DE12 ", "aB3 ", "sk-", "a/", "é@"] {
        let text = piece.repeat(20_000) + "\nthe end";
        assert!(redact_recognised(&text).ends_with("\nthe end"));
    }
}
