# How much an edit inside a known licence text weighs. The first rule that fits decides.
#
# `within` tests the clause around the edit. `adds` and `removes` test the words that are left when names, synonyms
# and slips are taken out. `unless` holds further tests, of which none may hold. Each test names classes of terms.yaml
# as in sentences.yaml, or content (any word with a meaning of its own), or many (four such words or more).
# Every clause of a licence that common.yaml lacks is rare: what it lacks may only show that it is another licence.
#
# `grade` is `restricts` (takes a right away or adds a duty), `rewords` (worth reading) or `harmless`.

- {rule: adds-a-field-to-the-disclaimer, within: disclaimer, adds: noncommercial, grade: restricts}
- {rule: rewords-the-disclaimer, within: disclaimer, unless: {within: formal_grant|same_notice, removes: legal_right}, grade: harmless}
- {rule: rewords-the-endorsement-clause, within: endorsement, unless: {adds: field|price, removes: consent|permits}, grade: harmless}
- {rule: loosens, adds: welcome|any_field|term_waived, unless: {removes: breadth|core_right}, grade: rewords}
- {rule: adds-a-ban, adds: negation|forbids|prohibited, unless: {removes: negation|forbids}, grade: restricts}
- {rule: adds-a-limit, adds: limits|field|ends|price|narrowing|asking|display, grade: restricts}
- {rule: adds-an-order, adds: binding, unless: {adds: same_notice, removes: binding|obliges}, grade: restricts}
- {rule: takes-a-right-away, within: formal_grant|grants, removes: core_right, unless: {within: rare}, grade: restricts}
- {rule: narrows-the-grant, within: formal_grant|grants|freely, removes: breadth, unless: {within: rare}, grade: restricts}
- {rule: drops-a-term, removes: right|term|negation|forbids|limits|obliges|ends|field, grade: rewords}
- {rule: adds-a-term, adds: right|term|obliges|duty, grade: rewords}
- {rule: rewords-the-grant, within: formal_grant, adds: content, removes: content, grade: rewords}
- {rule: adds-many-words, adds: many, grade: rewords}
