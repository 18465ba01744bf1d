//! Pages' addresses: what may be kept of one, and which site it is on.

use crate::exclusions::holds;
use crate::redact::redact;

const LONGEST: usize = 500;
/// Parts of the names of parameters that sign somebody in or follow them around.
const SECRET_PARTS: &[&str] = &[
    "assertion",
    "auth",
    "clid",
    "credential",
    "csrf",
    "invit",
    "jwt",
    "key",
    "magic",
    "nonce",
    "pass",
    "pwd",
    "reset",
    "saml",
    "secret",
    "sess",
    "sig",
    "token",
    "utm_",
    "verif",
    "x-amz",
    "x-goog",
];
/// And whole names.
const SECRET_NAMES: &[&str] = &["code", "hash", "hmac", "otp", "pin", "pw", "sid", "state", "ticket"];
/// In a path, a random part after one of these is the key itself. Other random parts name a document.
const BEFORE_A_KEY: &[&str] = &[
    "activat",
    "auth",
    "confirm",
    "hook",
    "invit",
    "join",
    "login",
    "magic",
    "password",
    "recover",
    "reset",
    "secret",
    "session",
    "sign",
    "token",
    "unsubscribe",
    "verif",
];

struct Parts<'a> {
    scheme: String,
    /// With its port, and without a user's name and password.
    host: &'a str,
    path: &'a str,
    query: &'a str,
    fragment: &'a str,
}

impl<'a> Parts<'a> {
    fn of(address: &'a str) -> Option<Self> {
        let (scheme, rest) = address.trim().split_once("://")?;
        let (rest, fragment) = rest.split_once('#').unwrap_or((rest, ""));
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        Some(Self { scheme: scheme.to_lowercase(), host: authority.rsplit('@').next()?, path, query, fragment })
    }
}

fn looks_random(text: &str) -> bool {
    let is_random = |run: &str| {
        let mixes_cases = run.chars().skip(1).filter(char::is_ascii_uppercase).count() > 3;
        run.len() >= 12 && (run.contains(|letter: char| letter.is_ascii_digit()) || mixes_cases)
    };
    text.split(|letter: char| !letter.is_ascii_alphanumeric()).any(is_random)
}

fn harmless_parameters(parameters: &str) -> String {
    let is_harmless = |parameter: &&str| {
        let (name, value) = parameter.split_once('=').unwrap_or((parameter, ""));
        let name = name.to_lowercase();
        // A value may be another address, with parameters of its own.
        let is_nested = value.contains('=') || ["%3d", "%253d"].iter().any(|sign| value.to_lowercase().contains(sign));
        let is_named = SECRET_PARTS.iter().any(|part| name.contains(part))
            || name.rsplit(['_', '-', '?']).next().is_some_and(|last| SECRET_NAMES.contains(&last));
        !(parameter.is_empty() || is_named || is_nested || looks_random(parameter))
    };
    parameters.split(['&', ';']).filter(is_harmless).collect::<Vec<_>>().join("&")
}

fn harmless_path(path: &str) -> String {
    let (mut kept, mut announces_a_key) = (Vec::new(), false);
    for part in path.split(';').next().unwrap_or_default().split('/') {
        if announces_a_key && looks_random(part) {
            break;
        }
        announces_a_key |= part.len() <= 24 && BEFORE_A_KEY.iter().any(|word| part.to_lowercase().contains(word));
        kept.push(part);
    }
    kept.join("/")
}

/// A page's address without credentials, secret parameters and trackers. None unless it is of the web or of a file.
pub fn safe_address(address: &str) -> Option<String> {
    let Parts { scheme, host, path, query, fragment } = Parts::of(address)?;
    if !["http", "https", "file"].contains(&scheme.as_str()) {
        return None;
    }
    let marked = |mark: char, text: String| if text.is_empty() { text } else { format!("{mark}{text}") };
    let site = format!("{scheme}://{}", host.to_lowercase());
    let page = format!("{site}{}", harmless_path(path));
    let whole =
        format!("{page}{}{}", marked('?', harmless_parameters(query)), marked('#', harmless_parameters(fragment)));
    let is_clean = |it: &String| it.len() <= LONGEST && !it.contains(char::is_control) && redact(it) == *it;
    [whole, page, site].into_iter().find(is_clean)
}

/// A browser calls a page that has no title by its address. This leaves that address's secrets out.
pub fn title_with_safe_address(title: &str) -> String {
    let safe = |word: &str| {
        let (host, _) = word.split_once('/').filter(|(host, _)| host.contains(['.', ':']) || *host == "localhost")?;
        let scheme = if host.ends_with(':') { "" } else { "http://" };
        Some(safe_address(&format!("{scheme}{word}"))?.strip_prefix(scheme)?.to_owned())
            .filter(|safe| safe.len() < word.len())
    };
    title.split(' ').map(|word| safe(word).unwrap_or_else(|| word.to_owned())).collect::<Vec<_>>().join(" ")
}

/// An address's host, without `www.`. None for a file.
pub fn site_of(address: &str) -> Option<String> {
    let host = Parts::of(address)?.host.to_lowercase();
    Some(host.strip_prefix("www.").unwrap_or(&host).to_owned()).filter(|host| !host.is_empty())
}

/// Whether an address is on a site as the owner names one. `bank.example` has its subdomains, and may go on with the
/// start of a path. A name with no dot, or with a `*`, is any part of the host.
pub fn is_on_site(address: &str, named: &str) -> bool {
    let named = named.trim().to_lowercase();
    let named = named.split_once("://").map_or(&*named, |(_, rest)| rest);
    let named = named.strip_prefix("www.").or(named.strip_prefix("*.")).unwrap_or(named);
    let (wanted, wanted_path) = named.split_at(named.find('/').unwrap_or(named.len()));
    let (Some(host), Some(parts)) = (site_of(address), Parts::of(address)) else { return false };
    let host = if wanted.contains(':') { &host } else { host.split(':').next().unwrap_or_default() };
    let host = host.trim_end_matches('.');
    let is_host = match wanted.contains('.') && !wanted.contains('*') {
        true => host.strip_suffix(wanted).is_some_and(|before| before.is_empty() || before.ends_with('.')),
        false => holds(host, wanted),
    };
    let path = format!("{}/", parts.path.to_lowercase());
    is_host && path.starts_with(&format!("{}/", wanted_path.trim_end_matches('/')))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_leads_back_to_its_page_and_signs_nobody_in() {
        for kept in [
            "https://www.youtube.com/watch?v=dQw4w9WgXcQ&t=42",
            "https://docs.example/document/d/1aB3dE5fG7hI9jK1lM3nO5pQ7rS9tU1vW/edit#heading",
            "https://search.example/?q=tide+tables&page=2",
            "https://code.example/barn/login-page/issues/12",
            "file:///srv/notes.html",
        ] {
            assert_eq!(safe_address(kept).as_deref(), Some(kept));
        }
        for (address, safe) in [
            ("https://ada:hay@Farm.example:8443/a", "https://farm.example:8443/a"),
            ("https://a.example/cb?code=4711&state=x&page=2", "https://a.example/cb?page=2"),
            ("https://a.example/#access_token=abc&expires_in=3", "https://a.example/#expires_in=3"),
            ("https://a.example/?id=7&u=a1B2c3D4e5F6g7H8&utm_source=x", "https://a.example/?id=7"),
            ("https://a.example/?next=%2Fin%3Ft%3Dabc", "https://a.example/"),
            ("https://a.example/j/8123?pwd=barn", "https://a.example/j/8123"),
            ("https://a.example/password-reset/7/a1b2c3d4e5f6a7b8/", "https://a.example/password-reset/7"),
            ("https://a.example/cart;jsessionid=AB12", "https://a.example/cart"),
            ("https://a.example/file/7#a1B2c3D4e5F6g7H8", "https://a.example/file/7"),
        ] {
            assert_eq!(safe_address(address).as_deref(), Some(safe));
        }
        assert_eq!(
            ["javascript://x", "about:logins", "chrome://settings", ""].map(safe_address),
            [None, None, None, None]
        );
        assert_eq!(title_with_safe_address("a.example/cb?code=4711 - Chromium"), "a.example/cb - Chromium");
        assert_eq!(title_with_safe_address("src/main.rs and Node.js/Deno"), "src/main.rs and Node.js/Deno");
    }

    #[test]
    fn a_site_has_its_subdomains_and_no_lookalikes() {
        let on = |named| is_on_site("https://Login.bank.example:8443/Acme/pay?x=1", named);
        for named in
            ["bank.example", "https://www.Bank.example/", "*.bank.example", "bank", "bank.*", "bank.example/acme"]
        {
            assert!(on(named), "{named}");
        }
        for named in ["", "ank.example", "bank.example.org", "bank.example/ac", "acme", "bank.example:80"] {
            assert!(!on(named), "{named}");
        }
    }
}
