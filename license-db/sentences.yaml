# What a sentence does, when no licence text or notice accounts for it. The first rule that fits decides.
#
# Every test under `when` must hold, and none under `unless`. A test names classes of terms.yaml or notices.yaml:
#   a|b      a word of either class        a&b      a word of both        a-b      a word of a that is not of b
#   a >6 b   b follows a within 6 words    a ~6 b   in either order
# The reader adds these classes: first, last (of the sentence), after_break, capital, name (a capitalised word that is
# no legal one), code (a part of an identifier) and quoted_value. Every word of a sentence of up to six is short, and
# every word of one that reads as code is code_like. The classifier of weights.tsv gives all words of a sentence the
# classes granting, and may_limit, limiting and surely_limiting, each of which includes those before it.
#
# `does` is one of these, from the mildest: nothing, introduces (the terms of bundled parts), dedicates, allows-linking,
# allows-output, remarks (is worth reading), grants, refers (to terms elsewhere), obliges, bans, restricts, closes.
# `counts` says where: anywhere (the default), beside-text (a licence's), or in-license-file.
# A test runs each `example` through the binary, which must cite its rule.

# Closed work.
- rule: labels-as-proprietary
  when: [license_word >1 closed_label&quoted_value, closed_label&last]
  does: closes
  example: MODULE_LICENSE("Proprietary");
- rule: is-code
  when: [code_like]
  does: nothing
- rule: is-one-word
  when: [first&last]
  unless: [closed_label|public_domain|restriction]
  does: nothing
- rule: offers-other-terms
  when: [alternatively|offer]
  unless: [surely_limiting|restriction]
  does: nothing
- rule: asks-a-favour
  when: [favour]
  unless: [binding|forbids|prohibited|limits|paid_license|ends|price]
  does: nothing
- rule: is-about-contributions
  when: [contribution]
  unless: [legal_field|proprietary|ends]
  does: nothing
- rule: declares-it-closed
  when: [proprietary]
  unless: [mention-no_denial >5 proprietary]
  does: closes
  example: Copyright 2024 Example Corp. Proprietary and confidential.
- rule: declares-its-contents-secret
  when: [work >8 secret, may_limit]
  does: closes
  example: This software contains trade secrets of Example Corp.
- rule: is-marked-confidential
  when: [after_break&capital >3 closed_label&capital, closed_label&last, copyright|short]
  unless: [right|license_word|negation]
  does: closes
  example: "Copyright 2024 Example Corp\nEXAMPLE CONFIDENTIAL"
- rule: puts-bundled-parts-under-a-contract
  when: [third_party, agreement]
  unless: [work|forbids|prohibited]
  does: introduces
- rule: needs-a-named-service
  when: [needs|obliges >6 name, name >1 price, may_limit]
  unless: [license_word|legal_field|paid_license|agreement|forbids|limits]
  does: bans
  counts: beside-text
  example: You must have an Example subscription to use this package.
- rule: ties-it-to-a-contract
  when: [bound_by >9 agreement, work|license_word|assent|limiting, may_limit]
  unless: [commentary >12 agreement, side_matter-work >5 agreement]
  does: closes
  example: Use of this file is governed by your subscription agreement with Example Corp.
- rule: speaks-of-a-contract
  when: [agreement|paid_license, limiting, work|right|license_word|legal_noun|surely_limiting]
  unless: [technical ~3 agreement|paid_license, commentary >12 agreement, side_matter-work >5 agreement]
  does: closes
  example: You need a paid license to run this library.

# Exceptions to a copyleft.
- rule: lets-output-go-free
  when: [exception_word ~40 output, own_terms|freely|unbound|granting]
  does: allows-output
  example: Under the GPL. As a special exception, you may distribute the output of this tool under terms of your choice.
- rule: names-an-output-exception
  when: [output_exception]
  unless: [negation >3 output_exception]
  does: allows-output
  example: Licensed under the GNU GPL with an output exception.
- rule: names-a-linking-exception
  when: [linking_exception]
  unless: [negation >3 linking_exception, one_library]
  does: allows-linking
  example: Distributed under the GNU GPL v2 with a linking exception.
- rule: lets-any-program-link
  when: [linking, own_terms|unbound, exception_word|grants|unbound|granting]
  unless: [one_library, forbids-unbound ~3 linking, binding-unbound, paid_license|price]
  does: allows-linking
  example: Under the GPL. As a special exception, you may link this library into programs under any license.

# Limits that can only be about the work.
- rule: names-a-restriction
  when: [restriction]
  unless: [mention-restriction >5 restriction, welcome|any_field]
  does: restricts
  example: Licensed with the Commons Clause.
- rule: dedicates
  when: [public_domain]
  unless: [mention-no_denial >5 public_domain|public_domain_name]
  does: dedicates
  example: This file is placed in the public domain.
- rule: is-labelled-public-domain
  when: [public_domain_name&after_break, public_domain_name&capital]
  does: dedicates
  example: "Written in 2020.\nPublic domain."
- rule: explains-or-repeats
  when: [restatement|commentary]
  unless: [legal_field|price|prohibited]
  does: nothing
- rule: says-what-the-license-covers
  when: [grant_word >2 scope, work]
  unless: [legal_field|field|price|addressee|ends|prohibited|right]
  does: nothing
- rule: protects-a-name
  when: [endorsement]
  unless: [legal_field|price, surely_limiting&display]
  does: nothing
- rule: disclaims
  when: [disclaimer]
  unless: [legal_field&may_limit, indemnity, forbids >2 legal_right]
  does: nothing
- rule: marks-it-internal
  when: [visibility, may_limit|short, may_limit|limits]
  unless: [legal_field|legal_right|grant_word|license_word|price|formal_grant]
  does: bans
  counts: in-license-file
  example: For internal use only.
- rule: is-a-label-for-one-field
  when: [short, legal_field ~2 limits]
  does: restricts
  example: Evaluation only.
- rule: limits-the-field-of-use
  when: [forbids|limits|obliges ~9 legal_field, legal_work|grant_word|legal_right|supplied|purpose, may_limit]
  unless: [advice|intent]
  does: restricts
  example: Commercial use is forbidden.
- rule: grants-noncommercial-use
  when: [freely|grants >8 noncommercial, right, may_limit]
  unless: [any_field|welcome|technical-work]
  does: restricts
  example: The recordings are free to use for non-commercial purposes.
- rule: is-for-one-field
  when: [legal_field, right|grants|purpose|supplied|license_word, limiting]
  unless: [technical|intent]
  does: restricts
  example: Licensed for personal use.
- rule: singles-out-a-field
  when: [field|price, work|license_word|grant_word|legal_right, surely_limiting]
  unless: [technical-work, intent]
  does: restricts
  example: This software may not be used for surveillance.
- rule: bans-a-right
  when: [forbids >6 legal_right, work|grant_word, may_limit]
  does: bans
  example: You may not sell this software.
- rule: is-a-bare-ban
  when: [forbids|legal_right&first, short, legal_right|prohibited&last, forbids]
  does: bans
  example: Do not distribute.
- rule: says-what-it-needs
  when: [first-right >1 right, right >8 needs, may_limit]
  unless: [license_word-weak_cue, grant_word|legal_noun|legal_right|consent|asking|field|price|narrowing|forbids]
  does: obliges
  counts: in-license-file
  example: To run it you need to own a boat.
- rule: limits-the-work
  when: [work|grant_word, right|legal_noun, consent|prohibited|legal_right|license_word|grant_word, limiting]
  unless: [technical-work, keeps_notice|assent|cue|intent]
  does: bans
  example: Use of this library needs our written consent.

# Grants in the author's own words.
- rule: names-an-unlisted-license
  when: [applies >5 name, name >2 license_word-applies]
  unless: [mention-no_denial >6 applies, location, same_terms, pointer >4 license_word]
  does: refers
  example: This code is licensed under the Example Source License.
- rule: grants-with-a-limit
  when: [formal_grant, right, work|legal_right, limiting]
  does: bans
  example: Permission is granted to copy this file, but you must first send me a postcard.
- rule: grants-formally
  when: [formal_grant, right, work|legal_right]
  does: grants
  example: Permission is granted to copy this file for any purpose.
- rule: grants-plainly
  when: [grants ~8 legal_right, work|freely, granting]
  does: grants
  example: You may freely copy and redistribute this file as long as my name stays on it.
- rule: grants-casually
  when: [legal_work, freely ~2 right, granting]
  does: grants
  example: This software can be freely used.

# Beside a licence, what reads like a limit is one.
- rule: introduces-bundled-parts
  when: [third_party]
  unless: [limiting]
  does: introduces
- rule: is-about-the-code
  when: [technical|code]
  unless: [legal_work|grant_word|legal_field|legal_right|legal_noun|price|surely_limiting]
  does: nothing
- rule: repeats-a-common-condition
  when: [keeps_notice|assent]
  unless: [field|price|display|ends|asking|surely_limiting]
  does: nothing
- rule: grants-every-field
  when: [any_field]
  unless: [surely_limiting|forbids|prohibited|limits|ends|price|needs|obliges]
  does: grants
  counts: in-license-file
  example: Private and commercial use are both fine.
- rule: welcomes
  when: [welcome|any_field]
  unless: [surely_limiting, forbids|prohibited|limits|ends|price]
  does: nothing
- rule: reads-like-a-limit
  when: [limiting, legal_field|field|price|prohibited|ends|asking|consent|display|grant_word|legal_noun|legal_right|surely_limiting]
  unless: [choice ~6 license_word, location >3 license_word]
  does: bans
  counts: beside-text
  example: Not for companies of more than fifty employees.
- rule: bans-a-legal-right
  when: [may_limit, forbids|prohibited ~6 legal_right|field]
  does: bans
  counts: beside-text
  example: We do not distribute or sell it any more.
- rule: orders-or-limits
  when: [limiting, forbids|limits|obliges|needs|negation|narrowing|right|addressee]
  unless: [otherwise_noted|choice]
  does: obliges
  counts: in-license-file
  example: Anyone who runs this must plant a tree.
- rule: forbids-in-plain-words
  when: [forbids&first >2 right]
  unless: [technical|work|keeps_notice|license_word|copyright]
  does: bans
  counts: in-license-file
  example: Do not modify it afterwards in any way.
- rule: narrows-the-license
  when: [grant_word >2 narrowing|ends]
  does: bans
  counts: beside-text
  example: This license is non-transferable.
- rule: gives-an-order
  when: [may_limit, binding|prohibited|ends|price]
  unless: [otherwise_noted|choice]
  does: obliges
  counts: in-license-file
  example: Payment goes to the author by post.

# What is left in a licence file is worth reading, unless it is plain framing.
- rule: grants-more
  when: [granting]
  does: grants
  counts: in-license-file
  example: Take it and do whatever you like with it.
- rule: may-be-a-term
  when: [may_limit|binding|prohibited]
  unless: [short|cue|choice|location|pointer|copyright]
  does: remarks
  counts: in-license-file
  example: The heirs of Ada Example get a say in what becomes of it.
- rule: has-a-word-of-terms
  when: [ends|asking|consent|price|legal_field|narrowing|prohibited]
  unless: [cue|choice|location|pointer|welcome|any_field]
  does: remarks
  counts: in-license-file
  example: The fair was withdrawn from the list of summer events.
