//! What the words of a licence file or a notice come to.

use crate::cases::check;

#[test]
fn every_word_of_a_licence_file_is_accounted_for() {
    check(include_str!("../fixtures/verdict/license-files.txt"));
}

#[test]
fn a_change_is_an_error_only_if_it_restricts() {
    check(include_str!("../fixtures/verdict/grades.txt"));
}

#[test]
fn old_variants_of_bsd_mit_and_isc_are_no_change() {
    check(include_str!("../fixtures/verdict/variants.txt"));
}

#[test]
fn an_exception_lifts_a_strong_copyleft() {
    check(include_str!("../fixtures/verdict/exceptions.txt"));
}

#[test]
fn licences_that_spdx_does_not_list_get_a_category() {
    check(include_str!("../fixtures/verdict/unlisted.txt"));
}

#[test]
fn free_form_notices_are_judged() {
    check(include_str!("../fixtures/verdict/notices.txt"));
}
