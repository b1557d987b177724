use super::summary;
use crate::sandbox::{Sandbox, license_text};

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

/// The same text as various editors save it.
fn saved_forms(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let marked = format!("\u{feff}{text}");
    vec![
        ("UTF-8 with a mark", marked.clone().into()),
        ("UTF-16LE with a mark", utf16(&marked, u16::to_le_bytes)),
        ("UTF-16BE with a mark", utf16(&marked, u16::to_be_bytes)),
        ("UTF-16LE", utf16(text, u16::to_le_bytes)),
        ("UTF-16BE with CRLF", utf16(&text.replace('\n', "\r\n"), u16::to_be_bytes)),
        ("UTF-32", marked.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect()),
        ("Latin-1", text.chars().map(|c| u8::try_from(c).unwrap()).collect()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("no-break spaces", text.replace(' ', "\u{a0}").into()),
        ("a stray NUL", text.replacen('e', "e\0", 1).into()),
    ]
}

fn assert_all_forms_agree(name: &str, text: &str, list: &str, fields: &[&str]) -> Vec<String> {
    let sandbox = Sandbox::with(&[(name, text)]);
    let clean = summary(&sandbox.audit(&[]), list, fields);
    for (form, bytes) in saved_forms(text) {
        assert_eq!(summary(&sandbox.write(name, bytes).audit(&[]), list, fields), clean, "{form}");
    }
    clean
}

#[test]
fn a_licence_reads_the_same_in_every_encoding() {
    let text = license_text("MIT").replace("<year> <copyright holders>", "2024 Zoë Müller");
    let fields = ["license", "start_line", "end_line", "holders", "modified"];
    let clean = assert_all_forms_agree("LICENSE", &text, "findings", &fields);
    assert!(clean[0].starts_with("MIT") && clean[0].contains("Zoë Müller"), "{clean:?}");
}

#[test]
fn typographic_quotes_change_nothing() {
    let plain = license_text("MIT");
    let curly = plain.replace(" \"", " “").replace('"', "”");
    assert!(curly.contains("“AS IS”"));
    let windows_1252 = curly.chars().map(|letter| match letter {
        '“' => 0x93,
        '”' => 0x94,
        _ => u8::try_from(letter).unwrap(),
    });
    for bytes in [plain.into(), curly.clone().into(), windows_1252.collect::<Vec<_>>()] {
        let report = Sandbox::new().write("a.txt", bytes).audit(&[]);
        let fields = ["license", "score", "coverage", "modified"];
        assert_eq!(summary(&report, "findings", &fields), ["MIT 1.0 1.0 false"]);
    }
}

#[test]
fn a_one_line_file_reads_the_same_in_every_encoding() {
    assert_eq!(assert_all_forms_agree("a.c", super::MIT, "findings", &["license"]), ["MIT"]);
}

#[test]
fn a_lockfile_reads_the_same_in_every_encoding() {
    let text = format!("# pinned\nflask==3.0.0 \\\n    --hash=sha256:{}\n", "ab".repeat(32));
    let clean = assert_all_forms_agree("requirements.txt", &text, "packages", &["purl", "line"]);
    assert_eq!(clean, ["pkg:pypi/flask@3.0.0 2"]);
}

#[test]
fn a_large_file_in_utf16_keeps_its_lines() {
    let text = format!("{}{}", "😀 filler\r".repeat(260_000), super::MIT);
    let report = Sandbox::new().write("log.txt", utf16(&text, u16::to_le_bytes)).audit(&[]);
    assert_eq!(summary(&report, "findings", &["start_line", "license"]), ["260001 MIT"]);
}

#[test]
fn a_holder_in_shift_jis_keeps_its_name() {
    let text = license_text("MIT").replace("<year> <copyright holders>", "2024 株式会社サンプル");
    let (bytes, ..) = encoding_rs::SHIFT_JIS.encode(&text);
    let report = Sandbox::new().write("LICENSE", bytes).audit(&[]);
    assert_eq!(
        summary(&report, "findings", &["license", "holders"]),
        [r#"MIT ["株式会社サンプル"]"#]
    );
}
