//! The real model, and downloads from a stand-in hub that can be made to fail.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread::JoinHandle;

use nisse_models::{DownloadError, EMBEDDING_MODEL, Embedder, Embedding, Excerpt, Release};

/// `reference.tsv` holds texts with the tokens and the vector that Hugging Face's `tokenizers` and `transformers`
/// give for them, in 32-bit floats.
#[test]
fn tokens_and_vectors_agree_with_the_reference_implementation() {
    let model = Embedder::load(&EMBEDDING_MODEL.download(drop).unwrap()).unwrap();
    for line in include_str!("reference.tsv").lines() {
        let [text, tokens, vector] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        let text = text.replace("\\t", "\t");
        assert_eq!(
            model.tokens(&text, 512),
            tokens.split(' ').map(|id| id.parse().unwrap()).collect::<Vec<u32>>(),
            "{text}"
        );
        let expected = Embedding(vector.split(' ').map(|value| value.parse().unwrap()).collect());
        let similarity = model.embed(&text, 512).unwrap().similarity(&expected);
        assert!(similarity > 0.99, "{text}: {similarity}");
    }
    assert_eq!(model.tokens("", 128), [0, 2]);
    assert_eq!(model.tokens(&"語".repeat(100_000), 128).len(), 128);
    assert_eq!(model.embed(&"word ".repeat(9000), 9000).unwrap().0.len(), 384);
}

#[test]
fn another_model_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("tokenizer.json"), "{}").unwrap();
    assert!(Embedder::load(folder.path()).err().unwrap().to_string().contains("not the file of ibm-granite/"));
}

/// The SHA-256 of `abc`.
const CHECKSUM: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

/// A hub's address. It answers with each status, length and body in turn, and then gives the requests.
fn hub(answers: Vec<(&'static str, usize, &'static str)>) -> (String, JoinHandle<Vec<String>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    let answer = move |(status, length, body)| {
        let (mut stream, _) = listener.accept().unwrap();
        let request: Vec<String> =
            BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
        write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {length}\r\n\r\n{body}").unwrap();
        request.join("\n")
    };
    (address, std::thread::spawn(move || answers.into_iter().map(answer).collect()))
}

#[test]
fn an_excerpt_is_asked_for_alone_and_is_cut_out_if_the_whole_comes() {
    let excerpts = &[Excerpt { name: "part", source: "whole", offset: 2 }];
    let release = Release { repository: "owner/model", revision: "1", files: &[("part", 3, CHECKSUM)], excerpts };
    for answer in [("206 Partial Content", 3, "abc"), ("200 OK", 7, "..abc..")] {
        let ((hub, server), cache) = (hub(vec![answer]), tempfile::tempdir().unwrap());
        let folder = release.download_from(&hub, cache.path(), drop).unwrap();
        assert_eq!(std::fs::read(folder.join("part")).unwrap(), b"abc");
        let request = &server.join().unwrap()[0];
        assert!(request.starts_with("GET /owner/model/resolve/1/whole") && request.contains("bytes=2-4"), "{request}");
    }
}

#[test]
fn a_broken_download_resumes_and_a_corrupt_one_is_refused() {
    let release = Release { repository: "owner/model", revision: "1", files: &[("file", 3, CHECKSUM)], excerpts: &[] };
    let (hub, server) =
        hub(vec![("200 OK", 3, "abx"), ("404 Not Found", 0, ""), ("200 OK", 3, "a"), ("206 Partial Content", 2, "bc")]);
    let cache = tempfile::tempdir().unwrap();
    let download = || release.download_from(&hub, cache.path(), drop);
    assert!(matches!(download(), Err(DownloadError::Corrupt(_))));
    assert!(matches!(download(), Err(DownloadError::Http(..))));
    assert!(matches!(download(), Err(DownloadError::Io(..))));
    let folder = download().unwrap();
    assert_eq!(std::fs::read(cache.path().join("models--owner--model/snapshots/1/file")).unwrap(), b"abc");
    let last = &server.join().unwrap()[3];
    assert!(last.starts_with("GET /owner/model/resolve/1/file") && last.contains("bytes=1-"), "{last}");
    assert_eq!(download().unwrap(), folder, "nothing is fetched again");
}

#[test]
fn a_model_too_large_is_refused_before_any_connection() {
    let release = Release {
        repository: "owner/model",
        revision: "1",
        files: &[("a", u64::MAX, ""), ("b", 9, "")],
        excerpts: &[],
    };
    let (listener, cache) = (TcpListener::bind("127.0.0.1:0").unwrap(), tempfile::tempdir().unwrap());
    let refusal = release.download_from(&format!("http://{}", listener.local_addr().unwrap()), cache.path(), drop);
    assert!(refusal.unwrap_err().to_string().contains("larger than 8 GiB"));
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err());
}
