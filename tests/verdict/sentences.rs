//! The rules of `license-db/sentences.yaml` do what their examples say.

use serde::Deserialize;

use crate::sandbox::{Sandbox, license_text};

#[derive(Deserialize)]
struct Rule {
    rule: String,
    does: String,
    counts: Option<String>,
    example: Option<String>,
}

fn rules() -> Vec<Rule> {
    serde_yaml::from_str(include_str!("../../license-db/sentences.yaml")).unwrap()
}

/// A file in which the example stands where its rule counts.
fn place(example: &str, counts: Option<&str>) -> (&'static str, String) {
    let after_text = format!("{}\n{example}\n", license_text("MIT"));
    match counts.unwrap_or("anywhere") {
        "anywhere" => ("lib/a.txt", format!("{example}\n")),
        "beside-text" => ("lib/a.txt", after_text),
        "in-license-file" => ("lib/LICENSE", format!("{example}\n")),
        other => panic!("unknown place `{other}`"),
    }
}

#[test]
fn an_example_cites_its_rule() {
    let mut wrong = Vec::new();
    for Rule { rule, does, counts, example } in rules() {
        let Some(example) = example else {
            // A rule that leaves no finding cannot be cited.
            assert!(matches!(&*does, "nothing" | "introduces"), "{rule} needs an example");
            continue;
        };
        let (path, text) = place(&example, counts.as_deref());
        let run = Sandbox::with(&[(path, &text)]).run(&["explain", path]);
        let mut words = run.stdout.split(|c: char| !c.is_alphanumeric() && c != '-');
        // An exception shows in the licence, and cites no rule.
        let wanted = match does.strip_prefix("allows-") {
            Some(kind) => format!("AdditionRef-licit-{kind}-exception"),
            None => rule.clone(),
        };
        if !words.any(|word| word == wanted) {
            wrong.push(format!("{rule}: {example}\n{}{}", run.stdout, run.stderr));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
