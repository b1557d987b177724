//! The attribution file.

use super::{report, shop};

#[test]
fn lists_what_ships_with_its_texts_and_duties() {
    let notices = report(&shop(), "notices", &[]);
    let (before_the_texts, _) = notices.split_once("\nText 1\n").unwrap();
    insta::assert_snapshot!(before_the_texts);
}

#[test]
fn prints_own_texts_whole_and_equal_ones_once() {
    let notices = report(&shop(), "notices", &[]);
    assert!(notices.contains("For basket@1.0.0, dual@1.0.0\n"), "{notices}");
    for once in [
        "for the Example Museum",
        "Foundry terms",
        "any product that is sold",
        "Mozilla Public License Version 2.0",
    ] {
        assert_eq!(notices.matches(once).count(), 1, "{once}");
    }
}

#[test]
fn prints_the_side_of_a_choice_that_the_policy_took() {
    let sandbox = shop();
    assert!(!report(&sandbox, "notices", &[]).contains("The side that is not taken"));
    sandbox.write("policy.yaml", "licit: 1\nlicenses:\n  allow: [GPL-3.0-only]\n");
    let notices = report(&sandbox, "notices", &[]);
    assert!(
        notices.contains("Licence: GPL-3.0-only (chosen from MIT OR GPL-3.0-only)"),
        "{notices}"
    );
    assert!(notices.contains("The side that is not taken") && !notices.contains("LICENSE-MIT"));
}
