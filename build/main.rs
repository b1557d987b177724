//! Compiles the SPDX texts and `license-db/` into tables that the binary reads in place.

mod facts;
mod ids;
mod index;
#[path = "../src/db/layout.rs"]
mod layout;
mod names;
mod references;
mod source;
#[path = "../src/db/token.rs"]
mod token;
mod vocabulary;
mod words;

fn main() {
    for input in ["build", "license-db", "src/db/layout.rs", "src/db/token.rs"] {
        println!("cargo::rerun-if-changed={input}");
    }
    let common = ids::write();
    facts::write();

    let mut words = words::Words::new();
    let references = references::collect(&mut words, &common);
    index::write(&references);
    let mut trie = words::Trie::new();
    vocabulary::write(&mut words, &mut trie);
    names::write(&mut words, &mut trie);
    trie.write();
    words.write();
}
