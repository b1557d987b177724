use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::pack;
use crate::sandbox::{Report, Sandbox};

type Files = Vec<(String, Vec<u8>)>;

fn layer(files: &[(&str, &str)]) -> Vec<u8> {
    pack::tar(&files.iter().map(|(name, text)| (*name, text.as_bytes())).collect::<Vec<_>>())
}

fn digest(bytes: &[u8]) -> String {
    format!("sha256:{}", hex::encode(Sha256::digest(bytes)))
}

fn package(name: &str, license: &str) -> (String, String) {
    let manifest = json!({"name": name, "version": "1.0.0", "license": license});
    (format!("srv/node_modules/{name}/package.json"), manifest.to_string())
}

fn with_packages(packages: &[(&str, &str)]) -> Vec<u8> {
    let files: Vec<_> = packages.iter().map(|(name, license)| package(name, license)).collect();
    layer(&files.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>())
}

fn config(arch: &str, layers: &[Vec<u8>]) -> Vec<u8> {
    let ids: Vec<_> = layers.iter().map(|it| digest(it)).collect();
    json!({"os": "linux", "architecture": arch, "rootfs": {"diff_ids": ids}}).to_string().into()
}

fn oci(images: &[(&str, &[Vec<u8>])], packed: fn(&[u8]) -> Vec<u8>) -> Files {
    let mut files = vec![("oci-layout".into(), br#"{"imageLayoutVersion":"1.0.0"}"#.to_vec())];
    let mut add = |bytes: Vec<u8>| -> Value {
        let digest = digest(&bytes);
        files.push((format!("blobs/{}", digest.replace(':', "/")), bytes));
        json!({"digest": digest})
    };
    let mut manifests = Vec::new();
    for (arch, layers) in images {
        let stored: Vec<_> = layers.iter().map(|it| add(packed(it))).collect();
        let manifest = json!({"config": add(config(arch, layers)), "layers": stored});
        manifests.push(add(manifest.to_string().into()));
    }
    files.push(("index.json".into(), json!({"manifests": manifests}).to_string().into()));
    files
}

fn docker(layers: &[Vec<u8>]) -> Files {
    let named =
        |bytes: &Vec<u8>, end: &str| (format!("{}{end}", &digest(bytes)[7..]), bytes.clone());
    let mut files: Files = layers.iter().map(|it| named(it, "/layer.tar")).collect();
    let (names, config): (Vec<_>, _) =
        (files.iter().map(|it| it.0.clone()).collect(), named(&config("amd64", layers), ".json"));
    files.push((
        "manifest.json".into(),
        json!([{"Config": config.0, "Layers": names}]).to_string().into(),
    ));
    files.push(config);
    files
}

fn as_archive(files: &Files, options: &[&str]) -> Report {
    let members: Vec<_> = files.iter().map(|(name, bytes)| (&**name, &**bytes)).collect();
    Sandbox::new().write("image", pack::tar(&members)).audit(&[&["image"], options].concat())
}

fn as_folder(files: &Files) -> Report {
    let sandbox = Sandbox::new();
    for (name, bytes) in files {
        sandbox.write(format!("image/{name}"), bytes);
    }
    sandbox.audit(&["image"])
}

#[test]
fn every_form_of_an_image_gives_the_same_packages_with_their_layers() {
    let layers = [with_packages(&[("dice", "MIT")]), with_packages(&[("tally", "GPL-3.0-only")])];
    let saved = as_archive(&docker(&layers), &[]);
    assert_eq!(saved.column("packages", "name"), ["dice", "tally"]);
    assert_eq!(saved.column("packages", "layer"), [digest(&layers[0]), digest(&layers[1])]);
    assert_eq!((saved.code, saved.rules()), (1, vec!["license-denied"]));
    for packed in [<[u8]>::to_vec, pack::gzip, pack::zstd] {
        let files = oci(&[("amd64", &layers)], packed);
        for report in [as_archive(&files, &[]), as_folder(&files)] {
            assert_eq!(
                (report.rows("packages"), report.rows("violations")),
                (saved.rows("packages"), saved.rows("violations"))
            );
        }
    }
}

#[test]
fn what_a_later_layer_takes_away_is_no_package_and_only_a_warning() {
    let first = with_packages(&[("dice", "MIT"), ("tally", "GPL-3.0-only")]);
    let (path, manifest) = package("dice", "MIT");
    let whiteout = layer(&[("srv/node_modules/.wh.tally", "")]);
    let opaque = layer(&[("srv/node_modules/.wh..wh..opq", ""), (&path, &manifest)]);
    for last in [whiteout, opaque] {
        let report = as_archive(&docker(&[first.clone(), last]), &[]);
        assert_eq!(report.column("packages", "name"), ["dice"]);
        assert_eq!((report.code, report.rules()), (0, vec!["license-review"]));
        assert!(report.column("violations", "message")[0].contains("tally@1.0.0"));
    }
}

#[test]
fn a_whiteout_hides_nothing_of_a_later_layer() {
    let layers =
        [layer(&[("srv/.wh.node_modules", "")]), with_packages(&[("tally", "GPL-3.0-only")])];
    assert_eq!(as_archive(&docker(&layers), &[]).rules(), ["license-denied"]);
}

#[test]
fn the_target_picks_the_platform_and_the_report_names_it() {
    let (intel, arm) =
        ([with_packages(&[("dice", "MIT")])], [with_packages(&[("dice-arm", "MIT")])]);
    let files = oci(&[("amd64", &intel), ("arm64", &arm)], pack::gzip);
    let report = as_archive(&files, &["--target", "aarch64-unknown-linux-gnu"]);
    assert_eq!(report.column("packages", "name"), ["dice-arm"]);
    assert!(report.json["notes"].to_string().contains("as an image for linux/arm64"));
    let absent = as_archive(&files, &["--target", "riscv64gc-unknown-linux-gnu"]);
    assert_eq!(absent.code, 2);
    assert!(
        absent.column("failures", "message")[0].contains("it is for linux/amd64 and linux/arm64")
    );
}

#[test]
fn a_layer_with_other_bytes_exits_2_and_is_named() {
    let (stated, swapped) =
        ([with_packages(&[("dice", "ISC")])], with_packages(&[("dice", "MIT")]));
    for mut files in [docker(&stated), oci(&[("amd64", &stated)], <[u8]>::to_vec)] {
        files.iter_mut().find(|it| it.1 == stated[0]).unwrap().1 = swapped.clone();
        let report = as_archive(&files, &[]);
        let message = report.column("failures", "message").concat();
        assert_eq!(report.code, 2);
        assert!(message.contains(&digest(&stated[0])) && message.contains("digest"), "{message}");
    }
}
