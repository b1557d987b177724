//! The fingerprints of a scanned file.

use std::sync::Arc;

use crate::detect::fingerprint::{Code, Language, MAX_CODE_MIB};
use crate::store::{Store, Unread};
use crate::walk::File;

pub fn is_code(file: &File) -> bool {
    file.embedded.is_none() && Language::of(file.path.name()).is_some()
}

/// The walk fingerprints only what comes as a stream. Other files are read again, if and when they are needed.
pub fn of(file: &File, store: &Store) -> Result<Arc<Code>, Unread> {
    let code = match Language::of(file.path.name()) {
        Some(language) if !file.path.is_streamed() => {
            Code::of(&store.text(&file.path)?, language).map(Arc::new)
        }
        _ => file.code.clone(),
    };
    code.ok_or_else(|| Unread(format!("it is over the limit of {MAX_CODE_MIB} MiB")))
}
