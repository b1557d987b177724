#![no_main]

use std::{env, fs};

libfuzzer_sys::fuzz_target!(
    init: licit_fuzz::forget_caches(),
    |input: &[u8]| {
        // A database is known by its name, and all else by its bytes.
        let name = if input.starts_with(b"SQLite") { "rpmdb.sqlite" } else { "artefact" };
        let start = env::current_dir().expect("the working directory exists");
        env::set_current_dir(licit_fuzz::unpack(b"")).expect("the folder was just made");
        fs::write(name, input).expect("the temporary folder is writable");
        licit::fuzzing::audit(vec![name.into()], None);
        env::set_current_dir(start).expect("the working directory exists");
    }
);
