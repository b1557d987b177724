#![no_main]

use std::env;
use std::path::PathBuf;

libfuzzer_sys::fuzz_target!(
    init: licit_fuzz::forget_caches(),
    |input: &[u8]| {
        let start = env::current_dir().expect("the working directory exists");
        env::set_current_dir(licit_fuzz::unpack(input)).expect("the folder was just made");
        let present = |name: &str| Some(PathBuf::from(name)).filter(|path| path.exists());
        // An SBOM is read as one only if it is a PATH.
        let paths = [".", "sbom.json"].into_iter().filter_map(present).collect();
        licit::fuzzing::audit(paths, present("baseline.json"));
        env::set_current_dir(start).expect("the working directory exists");
    }
);
