use std::io::Write;

use crate::pack;
use crate::sandbox::Sandbox;

/// A 64-bit ELF file with one section besides the list of their names.
fn elf(section: &str, content: &[u8]) -> Vec<u8> {
    let names = format!("\0.shstrtab\0{section}\0");
    let (names_at, table_at) =
        (64 + content.len(), (64 + content.len() + names.len()).next_multiple_of(8));
    let mut file = b"\x7fELF\x02\x01\x01".to_vec();
    let put = |file: &mut Vec<u8>, fields: &[(usize, usize)]| {
        fields
            .iter()
            .for_each(|&(width, value)| file.extend(&(value as u64).to_le_bytes()[..width]));
    };
    file.resize(16, 0);
    put(
        &mut file,
        &[
            (2, 2),
            (2, 62),
            (4, 1),
            (8, 0),
            (8, 0),
            (8, table_at),
            (4, 0),
            (2, 64),
            (2, 0),
            (2, 0),
            (2, 64),
            (2, 3),
            (2, 1),
        ],
    );
    file.extend([content, names.as_bytes()].concat());
    file.resize(table_at + 64, 0);
    for (name, kind, at, size) in [(1, 3, names_at, names.len()), (11, 1, 64, content.len())] {
        put(
            &mut file,
            &[(4, name), (4, kind), (8, 0), (8, 0), (8, at), (8, size), (8, 0), (8, 1), (8, 0)],
        );
    }
    file
}

fn go_program(list: &str) -> Vec<u8> {
    let mut header = b"\xff Go buildinf:\x08\x02".to_vec();
    header.resize(32, 0);
    let start = b"\x30\x77\xaf\x0c\x92\x74\x08\x02\x41\xe1\xc1\x07\xe6\xd6\x18\xe6";
    let end = b"\xf9\x32\x43\x31\x86\x18\x20\x72\x00\x82\x42\x10\x41\x16\xd8\xf2";
    elf(".go.buildinfo", &[&header, &b"\x08go1.24.1\x7f"[..], start, list.as_bytes(), end].concat())
}

#[test]
fn a_go_program_lists_its_modules_and_the_standard_library() {
    let program = go_program(
        "path\texample.com/tool\ndep\texample.com/dice\tv1.2.0\t\ndep\texample.com/old\tv1.0.0\n=>\texample.com/new\tv1.1.0\t\n",
    );
    let sandbox = Sandbox::new();
    sandbox.write("tool", &program).write("tool.tar", pack::tar(&[("usr/bin/tool", &program)]));
    for path in ["tool", "tool.tar"] {
        let report = sandbox.audit(&[path]);
        let purls = [
            "pkg:golang/stdlib@go1.24.1",
            "pkg:golang/example.com/dice@v1.2.0",
            "pkg:golang/example.com/new@v1.1.0",
        ];
        assert_eq!(report.column("packages", "purl"), purls);
        assert_eq!(report.rules(), ["license-unavailable"; 2]);
    }
}

#[test]
fn a_rust_program_lists_its_crates_with_their_scopes() {
    let list = r#"{"packages": [{"name": "dice", "version": "1.2.0", "source": "registry"},
        {"name": "maker", "version": "0.3.0", "source": "registry", "kind": "build"}]}"#;
    let mut packed = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(list.as_bytes()).unwrap();
    let report =
        Sandbox::new().write("tool", elf(".dep-v0", &packed.finish().unwrap())).audit(&["tool"]);
    assert_eq!(
        report.column("packages", "purl"),
        ["pkg:cargo/dice@1.2.0", "pkg:cargo/maker@0.3.0"]
    );
    assert_eq!(report.column("packages", "scope"), ["runtime", "build"]);
}

#[test]
fn a_program_that_lists_nothing_or_is_damaged_does_not_pass_clean() {
    let audit = |program: &[u8]| Sandbox::new().write("tool", program).audit(&["tool"]);
    assert_eq!(audit(&elf(".text", b"\0\0")).rules(), ["not-covered"]);
    assert_eq!(audit(&go_program("path\ttool\n")[..100]).rules(), ["not-covered"]);
    assert_eq!(audit(&elf(".dep-v0", b"not zlib")).rules(), ["lockfile-invalid"]);
}

#[test]
fn the_programs_of_a_system_need_a_package_or_a_declaration() {
    let sandbox = Sandbox::with(&[
        ("etc/os-release", "ID=alpine\n"),
        ("lib/apk/db/installed", "P:tally\nV:1.4-r0\nL:MIT\nF:usr/bin\nR:tally\n"),
    ]);
    let program = elf(".text", b"\0\0");
    sandbox.write("usr/bin/tally", &program);
    assert!(sandbox.audit(&[]).rules().is_empty());

    sandbox.write("usr/local/bin/store", &program).write("opt/queue/queue", &program);
    let report = sandbox.audit(&[]);
    assert_eq!(report.rules(), ["not-covered"]);
    assert!(
        report.column("violations", "message")[0]
            .contains("programs opt/queue/queue, usr/local/bin/store,")
    );

    let declared = "{licit: 1, extends: default, components: [{path: opt/queue, own: true}, {path: usr/local/bin/store, name: store, license: SSPL-1.0}]}";
    assert_eq!(sandbox.write("policy.yaml", declared).audit(&[]).rules(), ["license-denied"]);
}

#[test]
fn other_peoples_compiled_code_needs_a_licence_and_the_projects_own_does_not() {
    let (library, class) = (elf(".text", b"\0\0"), b"\xCA\xFE\xBA\xBE\0\0\0\x34\0\0".as_slice());
    let sandbox = Sandbox::with(&[
        ("main.c", "int main;"),
        ("vendor/free/LICENSE", "SPDX-License-Identifier: MIT"),
    ]);
    for path in
        ["out/libown.so", "out/own", "vendor/free/libfree.so", "third_party/blob/x64/libblob.so"]
    {
        sandbox.write(path, &library);
    }
    let classes = pack::zip(&[("Dice.class", class)]);
    sandbox.write("libs/dice.aar", pack::zip(&[("classes.jar", &classes)]));
    let report = sandbox.audit(&[]);
    assert_eq!(report.rules(), ["not-covered", "not-covered"]);
    assert_eq!(report.column("violations", "path"), ["libs/dice.aar", "third_party/blob"]);
}
