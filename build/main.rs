//! Compiles the SPDX texts and `license-db/` into tables that the binary reads in place.

mod facts;
mod ids;
mod index;
#[path = "../src/db/layout.rs"]
mod layout;
mod names;
mod references;
mod roles;
mod rules;
mod source;
#[path = "../src/db/token.rs"]
mod token;
mod unlisted;
mod vocabulary;
mod weights;
mod words;

fn main() {
    for input in ["build", "license-db", "src/db/layout.rs", "src/db/token.rs"] {
        println!("cargo::rerun-if-changed={input}");
    }
    let common = ids::write();
    facts::write();
    roles::write();

    let mut words = words::Words::new();
    let references = references::collect(&mut words, &common);
    index::write(&references);
    let mut trie = words::Trie::new();
    let bits = vocabulary::write(&mut words, &mut trie);
    rules::write(&bits);
    weights::write(&bits);
    names::write(&mut words, &mut trie);
    trie.write();
    words.write();
}
