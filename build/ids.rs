//! The current SPDX identifiers, and what the retired ones are called now.

use std::collections::BTreeMap;

use crate::source::{emit, read, reject};
use crate::unlisted;

pub fn licenses() -> Vec<&'static str> {
    let all = spdx::identifiers::LICENSES.iter().map(|license| license.name);
    let current = |name: &&str| spdx::license_id(name).is_some_and(|id| !id.is_deprecated());
    // The crate lists the bare stems of the GFDL's variants and NOASSERTION, which SPDX does not.
    all.filter(current).filter(|name| name.parse::<&dyn license::License>().is_ok()).collect()
}

pub fn exceptions() -> Vec<&'static str> {
    let all = spdx::identifiers::EXCEPTIONS.iter().map(|exception| exception.name);
    all.filter(|name| spdx::exception_id(name).is_some_and(|id| !id.is_deprecated())).collect()
}

fn sorted_ignoring_case(mut ids: Vec<&str>) -> Vec<&str> {
    ids.sort_by_key(|id| id.to_ascii_lowercase());
    ids
}

/// Returns the common licences, the most often met first.
pub fn write() -> Vec<String> {
    const FILE: &str = "retired.yaml";
    let retired: BTreeMap<String, String> = read(FILE);
    for (old, new) in &retired {
        if let Err(error) = spdx::Expression::parse(new) {
            reject(FILE, format!("{old}: {error}"));
        }
    }
    let licenses = sorted_ignoring_case(licenses());
    let common: Vec<String> = read("common.yaml");
    if let Some(stray) = common.iter().find(|id| !licenses.contains(&id.as_str())) {
        reject("common.yaml", format!("{stray} is not a current SPDX identifier"));
    }
    let exceptions = sorted_ignoring_case(exceptions());
    let retired: Vec<_> = retired.iter().collect();
    let named: Vec<_> = unlisted::all().into_iter().map(|(id, it)| (id, it.name)).collect();
    emit(
        "ids.rs",
        format!(
            "pub static LICENSES: &[&str] = &{licenses:?};\n\
             pub static EXCEPTIONS: &[&str] = &{exceptions:?};\n\
             static COMMON: &[&str] = &{common:?};\n\
             static NAMED: &[(&str, &str)] = &{named:?};\n\
             static RETIRED: &[(&str, &str)] = &{retired:?};\n"
        ),
    );
    common
}
