//! Checks and compiles what a policy needs to know about licences.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use serde::Deserialize;

use crate::ids;
use crate::source::{emit, read, reject, variant};
use crate::unlisted;

/// The category of each licence, as the name of its enum variant.
type Categories = BTreeMap<String, String>;

pub fn write() {
    let categories = categories();
    let mut code = String::from("static CATEGORIES: &[(&str, Category)] = &[\n");
    for (id, variant) in &categories {
        let _ = writeln!(code, "({id:?}, Category::{variant}),");
    }
    emit("facts.rs", format!("{code}];\n{}{}", exceptions(), obligations(&categories)));
    emit("compatibility.rs", compatibility(&categories));
}

fn categories() -> Categories {
    const FILE: &str = "categories.yaml";
    let current: BTreeSet<_> = ids::licenses().into_iter().collect();
    let mut categories = Categories::new();
    for (category, members) in read::<BTreeMap<String, Vec<String>>>(FILE) {
        for id in members {
            if !current.contains(id.as_str()) && !id.starts_with(unlisted::PREFIX) {
                reject(FILE, format!("{id} is not a current SPDX identifier"));
            }
            if categories.insert(id.clone(), variant(&category)).is_some() {
                reject(FILE, format!("{id} is listed twice"));
            }
        }
    }
    let missing: Vec<_> = current.into_iter().filter(|id| !categories.contains_key(*id)).collect();
    if !missing.is_empty() {
        reject(FILE, format!("these licences have no category: {}", missing.join(", ")));
    }
    let named = unlisted::all().into_iter();
    categories.extend(named.map(|(id, license)| (id.into(), variant(&license.category))));
    categories
}

fn exceptions() -> String {
    const FILE: &str = "exceptions.yaml";
    let listed = ids::exceptions();
    let mut rows = BTreeMap::new();
    for (category, members) in read::<BTreeMap<String, Vec<String>>>(FILE) {
        for id in members {
            if !listed.contains(&id.as_str()) && !id.starts_with("AdditionRef-licit-") {
                reject(FILE, format!("{id} is not a current SPDX exception"));
            }
            rows.insert(id.clone(), format!("({id:?}, Category::{}),\n", variant(&category)));
        }
    }
    let rows: String = rows.into_values().collect();
    format!("static LIFTING_EXCEPTIONS: &[(&str, Category)] = &[\n{rows}];\n")
}

type Wordings = BTreeMap<String, String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ObligationsFile {
    permissions: Wordings,
    attribution: Wordings,
    duties: Wordings,
    limits: Wordings,
    categories: Vec<Summary>,
    lifted: BTreeMap<String, Lift>,
    exceptions: Vec<Exception>,
    licenses: Vec<Summary>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Lift {
    replaces: String,
    with: String,
    effect: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Exception {
    ids: Vec<String>,
    effect: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Summary {
    ids: Vec<String>,
    permissions: Vec<String>,
    #[serde(default)]
    conditions: Vec<String>,
    #[serde(default)]
    limits: Vec<String>,
}

fn obligations(categories: &Categories) -> String {
    const FILE: &str = "obligations.yaml";
    let file: ObligationsFile = read(FILE);
    let conditions: Wordings = file.attribution.into_iter().chain(file.duties.clone()).collect();
    let spell = |names: &[String], wordings: &Wordings| -> Vec<String> {
        let missing = |name| reject(FILE, format!("`{name}` has no wording in its section"));
        names
            .iter()
            .map(|name| wordings.get(name).unwrap_or_else(|| missing(name)).clone())
            .collect()
    };
    let value_of = |summary: &Summary| {
        let duties: Vec<_> =
            summary.conditions.iter().filter_map(|name| file.duties.get(name)).collect();
        format!(
            "Obligations {{ permissions: &{:?}, conditions: &{:?}, limits: &{:?}, beyond_attribution: &{duties:?} }}",
            spell(&summary.permissions, &file.permissions),
            spell(&summary.conditions, &conditions),
            spell(&summary.limits, &file.limits),
        )
    };
    let mut rows = BTreeMap::new();
    for summary in &file.licenses {
        let value = value_of(summary);
        for name in &summary.ids {
            let spellings = ["", "-only", "-or-later"].map(|suffix| format!("{name}{suffix}"));
            let known: Vec<_> =
                spellings.into_iter().filter(|id| categories.contains_key(id)).collect();
            if known.is_empty() {
                reject(FILE, format!("{name} is not a current SPDX identifier"));
            }
            for id in known {
                if rows.insert(id, value.clone()).is_some() {
                    reject(FILE, format!("{name} is listed twice"));
                }
            }
        }
    }
    let rows: Vec<_> = rows.iter().map(|(id, value)| format!("({id:?}, {value})")).collect();
    let mut code =
        format!("static OBLIGATIONS: &[(&str, Obligations)] = &[\n{}];\n", rows.join(",\n"));

    // As a `match`, this does not compile unless every category has an entry.
    code += "fn usual_in(category: Category) -> &'static Obligations { match category {\n";
    for summary in &file.categories {
        for name in &summary.ids {
            let _ = writeln!(code, "Category::{} => &{},", variant(name), value_of(summary));
        }
    }
    code += "} }\nstatic LIFTS: &[Lift] = &[\n";
    for (category, Lift { replaces, with, effect }) in file.lifted {
        let (category, wordings) = (variant(&category), spell(&[replaces, with], &conditions));
        let _ = writeln!(
            code,
            "Lift {{ to: Category::{category}, replaces: {:?}, with: {:?}, effect: {effect:?} }},",
            wordings[0], wordings[1]
        );
    }
    let (listed, mut effects) = (ids::exceptions(), BTreeMap::new());
    for Exception { ids, effect } in &file.exceptions {
        for id in ids {
            if !listed.contains(&id.as_str()) || effects.insert(id, effect).is_some() {
                reject(FILE, format!("{id} is listed twice, or is not a current SPDX exception"));
            }
        }
    }
    format!("{code}];\nstatic EFFECTS: &[(&str, &str)] = &{:?};\n", Vec::from_iter(effects))
}

const COMPATIBILITY: &str = "compatibility.yaml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct CompatibilityFile {
    versions: Vec<Vec<String>>,
    built_on: BTreeMap<String, String>,
    groups: BTreeMap<String, Vec<String>>,
    pairs: Vec<Pair>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Pair {
    code: Vec<String>,
    into: Vec<String>,
    fits: Option<String>,
    review: Option<String>,
    conflict: Option<String>,
}

fn compatibility(categories: &Categories) -> String {
    let file: CompatibilityFile = read(COMPATIBILITY);
    let built_on: Vec<_> = file.built_on.iter().collect();
    let named = file.versions.iter().flatten().chain(built_on.iter().flat_map(|&(a, b)| [a, b]));
    named.for_each(|id| check_version(id, categories));

    let selectors = |names: &[String]| {
        let expanded = names.iter().flat_map(|name| {
            file.groups.get(name).map_or(std::slice::from_ref(name), Vec::as_slice)
        });
        expanded.map(|name| selector(name, categories)).collect::<Vec<_>>().join(", ")
    };
    let mut pairs = String::new();
    for pair in &file.pairs {
        let fit = match (&pair.fits, &pair.review, &pair.conflict) {
            (Some(_), None, None) => "Fits".to_owned(),
            (None, Some(_), None) => "Unknown".to_owned(),
            (None, None, Some(reason)) => format!("Conflict({reason:?})"),
            _ => reject(
                COMPATIBILITY,
                format!("{:?} needs one of fits, review and conflict", pair.code),
            ),
        };
        let (code, into) = (selectors(&pair.code), selectors(&pair.into));
        let _ = writeln!(pairs, "Pair {{ code: &[{code}], into: &[{into}], fit: Fit::{fit} }},");
    }
    let versions: Vec<_> = file.versions.iter().map(|series| format!("&{series:?}")).collect();
    format!(
        "static VERSIONS: &[&[&str]] = &[{}];\n\
         static BUILT_ON: &[(&str, &str)] = &{built_on:?};\n\
         static PAIRS: &[Pair] = &[\n{pairs}];\n",
        versions.join(", "),
    )
}

fn selector(name: &str, categories: &Categories) -> String {
    match name.strip_prefix("category:").map(variant) {
        Some(variant) if categories.values().any(|known| *known == variant) => {
            format!("Selector::Category(Category::{variant})")
        }
        Some(_) => reject(COMPATIBILITY, format!("{name} is not a category")),
        None if name == "any" => "Selector::Any".to_owned(),
        None => {
            check_version(name, categories);
            format!("Selector::License({name:?})")
        }
    }
}

/// The table speaks of single versions: "or later" is worked out from them.
fn check_version(id: &str, categories: &Categories) {
    if !categories.contains_key(id) || id.ends_with("-or-later") {
        reject(COMPATIBILITY, format!("{id} is not the current identifier of a single version"));
    }
}
