//! Secrets that a label announces, prose that only speaks of them, and files that are a secret as a whole.

use nisse_privacy::{is_secret, redact, redact_recognised};

/// In each, what stands between ⟦ and ⟧ must go, and what stands between ⟨ and ⟩ must stay.
const WITH_SECRETS: &[&str] = &[
    "⟨Mot de passe⟩ : ⟦girafe⟧",
    "CONTRASEÑA: ⟦jirafa⟧\nContrasena: ⟦cebra⟧\nSenha: ⟦girafa⟧\nWachtwoord: ⟦giraffe⟧",
    "Ihr WLAN-Passwort lautet: ⟦Zaunkoenig⟧\nStartkennwort: ⟦amsel⟧",
    "Hasło: ⟦wrobel⟧\nПароль: ⟦воробей⟧\nŞifre: ⟦serce⟧\nMật khẩu: ⟦chimse⟧",
    "初始密码：⟦maque88⟧\nパスワードは⟦suzume77⟧です\n비밀번호: ⟦chamsae⟧",
    "Password\t⟦otter⟧\n⟨Expires⟩\t⟨never⟩",
    "| Password | ⟦otter⟧ |\n| ⟨Room⟩ | ⟨twelve⟩ |",
    "Password:\r\n\r\n⟦otter⟧\r\n⟨Regards⟩",
    "Wi-Fi password\n⟦otterpond⟧\n⟨Checkout is at ten⟩",
    "**Password:** ⟦otter⟧\n*Password*: `⟦stoat⟧`",
    "Password (change it at once): ⟦otter⟧",
    "Password for the guest network: ⟦otter⟧",
    "Password ........ : ⟦otter⟧\nPassword      ⟦stoat⟧",
    "Passphrase: ⟦my⟧ ⟦otter⟧ ⟦swims⟧ in the ⟦pond⟧",
    "Your password is ⟦otterpond⟧. ⟨Please change it⟩.",
    "The password for the archive is “⟦otter pond⟧”, ⟨as agreed⟩.",
    "Temporary password: ⟦Otter22⟧ ⟨which you must change⟩ at the first login.",
    "Log in with password ⟦Otter22⟧ ⟨today⟩",
    "SECRET_KEY_BASE=⟦otterpond⟧\nDB_PASS=⟦stoatden⟧\nexport PGPASSWORD=⟦vole⟧\nAPP_KEY=⟦base64:shrewnest⟧",
    "SMTP_PASSWORD=\"⟦two⟧ ⟦otters⟧\" # ⟨mail⟩\nMYSQL_PWD='⟦stoatden⟧'\n⟨PWD=/home/jo⟩",
    "{\"userPassword\": \"⟦ot\\\"ter⟧\", \"⟨colour⟩\": \"⟨green⟩\", \"apiKey\":\"⟦stoatden⟧\"}",
    "<password>⟦otter⟧</password>\n<⟨colour⟩>green</colour>",
    "- name: DB_PASSWORD\n  value: ⟦otterpond⟧",
    "Server=db;User Id=app;Password=⟦otter⟧;⟨Database=shop⟩",
    "⟨mongodb⟩ : / / app : ⟦otter9⟧ @ ⟨db.example⟩",
    "psql --password ⟦otter22⟧ ⟨shop⟩",
    "Site\tUser\tPassword\tNote\n⟨shop⟩\tjo\t⟦otter⟧\t⟨old⟩\nbank\tjo\t⟦stoat den⟧\tnew\n⟨That is all⟩",
    "name,url,username,password,note\n⟨shop⟩,https://shop.example,jo,\"⟦ot,ter⟧\",",
    "Site\tUser\tMail\tPassword\n⟨shop⟩\t⟦otter⟧",
    "User Password Role\n⟨jo⟩ ⟦Otter22⟧ ⟨admin⟩",
    "Card PIN: ⟦4829⟧\nYour PIN is ⟦5930⟧.\nPUK ⟦11223344⟧\nDoor code\n⟦7351⟧\nCVV: ⟦917⟧\n暗証番号は⟦6042⟧です",
    "Geheimzahl: ⟦48 29⟧\nPIN-Code ⟦5930⟧\nYour verification code is ⟦118 274⟧",
    "Social Security Number: ⟦078051120⟧\nBSN ⟦111222333⟧\nSteuer-ID: ⟦86 095 742 719⟧\nPESEL\t⟦44051401359⟧",
    "National Insurance no. ⟦QQ 12 34 56 C⟧\nPassport number: ⟦C01X00T478⟧",
    "Backup codes\n⟨Keep them somewhere safe⟩.\n1. ⟦4821 7395⟧  2. ⟦6254 9317⟧\n3. ⟦1029 3847⟧\n⟨Generated on 2026-01-02⟩",
    "Recovery codes: ⟦ab3de-fg7ij⟧, ⟦kl2no-pqrs9⟧",
    "⟨Wallet⟩\n1. ⟦lunar⟧ 2. oyster 3. pencil 4. quantum 5. rabbit 6. salmon\n7. tiger 8. umbrella 9. velvet 10. walnut 11. yellow 12. ⟦zebra⟧",
    "We changed your password, ⟨as you asked⟩, to ⟦Otter22pond⟧.",
    "Al: what is the wifi password?\n19:04 Jo: ⟦Otter22pond⟧",
    "define( 'DB_PASSWORD', '⟦otter_pond⟧' );",
    "The wifi password is ⟦otterpond⟧ if ⟨you need it⟩.",
    "Sign in as ⟨admin⟩ / ⟦Otter22!⟧\nu/n: jo p/w: ⟦Stoat#33⟧\nLa clave del wifi es ⟦Nutria44⟧ ⟨y ya está⟩",
    "Netzwerkschlüssel\n⟦4827 1936⟧ 5502\nYour Personal Identification Number (PIN)\n\n⟦6 2 8 4⟧",
    "Frase semilla: ⟦abeja⟧ barco cueva dedo enano faro gato hielo isla jarra koala ⟦lince⟧",
];

const PROSE: &[&str] = &[
    "Retire uma senha na recepção e aguarde.",
    "Your password is temporary and must be changed. The password is sufficient for now.",
    "Choose a strong password: it should be long, and hard to guess.",
    "Password: a string of characters that proves who you are.",
    "Forgot your password? Reset it at https://shop.example/reset",
    "You can change your password at https://shop.example",
    "Password policy: at least twelve characters\nPassword last changed: 2026-01-02",
    "Your password is incorrect. The password is required. A password is stored as a hash.",
    "Password\nForgot your password?\nPassword\nLogin",
    "Username:\nPassword:\nRemember me: yes",
    "password = request.form[\"password\"]\npassword: str\nDB_PASSWORD=${DB_PASSWORD}\nprimary_key=True",
    "Boarding pass: LH1234\nThe secret: butter, and plenty of it.\nKey: C major",
    "Connect pin 13 to ground.\nPIN 125,00\nPIN changed 2026-01-02\nNever share your PIN.",
    "Das Passwort ist falsch. Ändern Sie Ihr Passwort regelmäßig.",
    "Keep your recovery codes in a safe place.\nThey were introduced in 2019.",
    "A seed phrase: twelve words that restore a wallet if the device is lost or stolen by someone.",
    "Pin,Name,Function\n1,3V3,Power",
    "Dowel pin 6325, 20 pieces\nTPS2375PW chip4you",
    "[sudo] password for jo:\nReading package lists... Done",
    "    return verify(user, password)\nThat is all, then",
    "See http://localhost:8080 or write to jo@example.org",
    "Enter your username and password to continue\nVersion 2026b is out",
];

fn between(text: &str, [open, close]: [char; 2]) -> Vec<&str> {
    text.split(open).skip(1).map(|rest| rest.split(close).next().unwrap()).collect()
}

#[test]
fn a_labelled_secret_goes_and_its_surroundings_stay() {
    let mut wrong = Vec::new();
    for case in WITH_SECRETS {
        let redacted = redact(&case.replace(['⟦', '⟧', '⟨', '⟩'], ""));
        let leaks = between(case, ['⟦', '⟧']).iter().any(|secret| redacted.contains(secret));
        let loses = between(case, ['⟨', '⟩']).iter().any(|kept| !redacted.contains(kept));
        if leaks || loses || redact(&redacted) != redacted {
            wrong.push(redacted);
        }
    }
    assert_eq!(wrong, [""; 0]);
}

#[test]
fn prose_about_secrets_stays() {
    let changed: Vec<String> = PROSE.iter().map(|text| redact(text)).filter(|text| !PROSE.contains(&&**text)).collect();
    assert_eq!(changed, [""; 0]);
}

#[test]
fn a_misread_word_does_not_hide_a_seed_phrase() {
    let seen = "lunar oyster penci1 quantum rabbit salmon tiger urnbrella velvet walnut yellow zebra";
    assert_eq!(redact_recognised(seen), "[redacted]");
}

#[test]
fn a_value_of_any_length_goes_whole() {
    assert_eq!(redact(&format!("token={} sent", "a1".repeat(2000))), "token=[redacted] sent");
}

#[test]
fn exports_lists_and_phrases_are_secret_as_a_whole() {
    for (name, text) in [
        ("a.csv", "Title,Url,Username,Password,OTPAuth,Notes\nShop,https://shop.example,jo,otter,,"),
        ("a.csv", "Meine Konten\n\nKonto;Benutzername;Kennwort\r\nLaden;jo;otter\r\n"),
        ("a.json", r#"{"encrypted": false, "folders": [], "items": [{"name": "Shop", "notes": "otter"}]}"#),
        ("a.json", r#"{"db": {"entries": [{"issuer": "Shop", "info": {"secret": "JBSWY3DPEHPK3PXP"}}]}}"#),
        ("a.json", r#"{"items": [{"fields": [{"type": "password", "uid": 1, "value": "otter"}]}]}"#),
        ("a.xml", "<?xml version=\"1.0\"?>\n<KeePassFile><Meta/>"),
        (
            "a.txt",
            "Site: a\nLogin: jo\nPassword: otter\n\nSite: b\nLogin: jo\nPassword: stoat\n\nSite: c\nPassword: vole",
        ),
        ("a.txt", "otpauth://totp/Shop?secret=JBSWY3DPEHPK3PXP"),
        ("a.txt", "3f9a1-c07be\n81d2e-55a0c\nbe410-9f3d7\n"),
        ("a.txt", "SAVE YOUR BACKUP CODES\nEach works once.\n1. 4821 7395\n2. 6254 9317"),
        ("a.txt", "lunar oyster pencil quantum rabbit salmon tiger umbrella velvet walnut yellow zebra"),
        ("a.txt", "abeja barco cueva dedo enano faro gato hielo isla jarra koala lince"),
        ("a.txt", "0tter!Pond\n"),
        ("a.txt", "Wachtwoord: otter"),
        ("my passwords.txt", "shop otter22\nbank stoat33"),
    ] {
        assert!(is_secret(name, text), "{text}");
    }
    for (name, text) in [
        ("a.txt", "Welcome to the cottage. The bins go out on Monday, and the key is under the mat.\nPassword: otter"),
        ("Password policy.txt", "A password must be long, and it is changed if it has leaked. See ISO27001 for more."),
        ("a.csv", "Date,Payee,Amount\n2026-01-02,Password Books,12.50"),
        ("a.csv", "User,Password last changed\njo,2026-01-02"),
        ("a.json", r#"{"items": [{"name": "password", "type": "string"}]}"#),
        ("a.txt", "ORD-100234\nORD-100235\nORD-100236"),
        ("a.sha256", "9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08"),
        ("a.txt", "https://shop.example/a1B2c3?x=9"),
        ("a.txt", ""),
    ] {
        assert!(!is_secret(name, text), "{text}");
    }
}
