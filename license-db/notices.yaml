# The vocabulary of the notice grammar, which decides whether a licence's name is a grant or a mention.
# "(a|b) c" stands for "a c" and "b c", and "(a|) c" makes "a" optional. Case and punctuation do not matter.

# Before a name, these apply the licence.
cue:
  - "(licensed|relicensed|released|distributed|redistributed|published|provided|available|offered|shared|placed|covered|used|copied|modified|modify|distribute|redistribute|distributable|redistributable|falls|fall|comes|is|are|it|them|software|code|file|files|you|sourced|source|licenses|license|put|made) (it|them|here|freely|only|to you|) under"
  - "(terms|conditions|provisions) (of|in|and conditions of)"
  - "(terms|conditions|are) (described|detailed|stated|specified|set out|set forth) in"
  - "(subject|pursuant) to"
  - "(distributed|distributable|redistributed|used|copied) (according to|in accordance with|as per|per)"
  - as authorized by
  - "(released|shared|offered|distributed) (as|via)"
  - "(your|take your) pick of"
  - "(governed|covered|protected|licensed|bound) by"
  - "licensed (as|with|using|via|through|per|according to|in accordance with)"
  - "(dual|tri|triple|multi) (license|licensed|licensing)"
  - "license(s|) (is|are)"
  - "is free software"
  - "(under|at) your (option|choice|discretion)"
  - "(choice of|choose between|agreeing to|agree to|based in part on)"
  - "unter (den Bedingungen|der|einer|den Bestimmungen)"
  - "(lizenziert|veröffentlicht|steht) unter"
  - "selon les (termes|conditions)"
  - "(suivant|sous) les (termes|conditions)"
  - "sous (la|une|) licence"
  - "(régi|régie|soumis) (par|à)"
  - "bajo (los términos|las condiciones|la|una|licencia)"
  - "con arreglo a"
  - "sob (os termos|a licença)"
  - "(secondo|sotto) i termini"
  - sotto licenza
  - onder de voorwaarden
  - 根据
  - 依照
  - "基金会(所|)(发布|公布)的"
  - 依据
  - 遵循
  - 遵照
  - 按照
  - 基于
  - 采用
  - 使用

# These apply the licence when its name follows at once.
weak_cue: [under, licensed, "(uses|using|use|follows|has|have|with|carries|according to)"]

# These point to a licence that is usually applied in another sentence.
pointer: [see, "(copy|text) of", refer to, common licenses, voir, siehe, vea, consulte, "(Kopie|Exemplar) der", copie de, copia de]

license_word: ["licens(e|es|ed|ing)", "lizenz(en|)", licencia, licença, licenza, "许可(证|协议|)", 协议, copying, "(GPL|LGPL)(ed| ed| d)", PackageLicenseExpression]

# Words that may stand between a cue, a name and its version without changing anything.
filler:
  [the, a, an, of, this, its, gnu, own, standard, same, following, terms, conditions, open source, free software,
   permissive, style, styled, like, type, variant, family, public, software, international, unported, generic, universal,
   agreement, text, file, only, either, both, osi approved, is, name, id, spdx, identifier, short, url, value, content, str, expression, policy,
   der, die, la, le, de, las, los, el, della, da, van]

# Before a name in the same clause, these make it a mention.
mention:
  - "(not|never|no longer|neither|nor|nicht|pas)"
  - "(compatible|incompatible|compatibility|incompatibility|compliant|conflicts|conflict|comply|complies|complying) with"
  - "(compatible|incompatible) to"
  - "(unlike|instead of|rather than|other than|similar to|opposed to|such as|for example|for instance|e g|whether|if|unless|than)"
  - "(other|any) (software|code|programs|projects|libraries|works) (that|which)"
  - "(cannot|another|the paper|enum)"
  - "(suggested|recommended|supported|allowed|known|possible|valid|accepted|approved|example) licenses"
  - "(unknown|invalid|unsupported|unexpected|disallowed|forbidden) license"
  - "(formerly|former|previously|historical|used to be|once)"
  - "(was|were) (originally|once|initially|first) (licensed|released|distributed|published|under)"
  - "(was|were) under"
  - "(would|could|might|should) be"
  - "(changed|change|switched|switch|moved|relicensed|relicense|converted) (license|the license|) from"
  - "(detect|detects|detected|recognize|recognizes|parse|parses|fix|fixed|fixes|add|added|adds|remove|removed|update|updated)"
  - 不是
  - 不适用

# A licence is history if one of the first stands before it and one of the second follows soon.
origin: ["the original (is|was)", "originally (licensed|released|distributed|under)", "(was|were) (licensed|released|distributed|published)"]
relicensing: [contributed, donated, relicensed, now, since, until]

# After a name, these make it a mention.
mention_after: ["(license|) may not apply", "(compatible|incompatible|compatibility|compliant|compliance|friendly|violation|violations)", "(does|do) not apply", "(symbol|symbols|only symbol|only symbols|module|modules)", "(web|http|) (server|servers)"]

# These hold a word of `mention`, and are no denial.
no_denial:
  - "not (use|copy|use or copy|copy or use) (this|these|the) (file|files|software|work|library|code) except"
  - "(if|but) not"
  - "not limited to"
  - "(unless|except as|except where) (otherwise|explicitly|noted|stated|specified|indicated)"
  - "if (a copy|you did not|you have not|you wish|you prefer|you choose)"

or: [or, oder, ou, o, 或, 或者]
and: [and, und, et, y, 和, as well as, plus]
with: [with, plus, mit, avec, con]

# The licences named with these are a choice.
choice:
  - "(dual|dually|tri|triple|multi|doubly)"
  - "(under both|any of|at the discretion)"
  - "(either|alternatively|entweder)"
  - "(at|of) your (option|choice|discretion|choosing|election|convenience)"
  - "(choice of|your choice|choose|select|pick|whichever)"
  - "(one|any) of the (following|two|three|above)"

# At the start of a sentence, these offer what follows instead of what went before.
alternatively: [alternatively, alternately, or alternatively, "as an alternative", "or at your (option|choice)"]

later:
  - "(or|and) (at your option|at your choice|at your discretion|) (any|a|) (later|newer|higher|greater|above|subsequent|up)"
  - "or (superior|better|more recent|any following|any posterior)"
  - at least version
  - "any (later|newer|subsequent|future) version"
  - "(later|subsequent) versions"
  - onwards
  - "or (optionally|if you like|if you wish|anything) (a|) (later|newer)"
  - "or (at your option|) any later"
  - "(späteren|neueren) Version"
  - "oder (später|höher|neuer)"
  - "version (ultérieure|postérieure|supérieure)"
  - "ou (ultérieure|supérieure)"
  - "versión (posterior|superior)"
  - "versiones posteriores"
  - "o (posterior|superior)"
  - "(更新|更高|以后|后续|之后|较新)(的|)版(本|)"

version_word: [version, versions, revision, rev, release, 第, 版本]

# Of the cues, this one applies even a short name that is not called a licence.
under: [under, unter, sous, bajo]
release: ["(released|published|available|free software|copyright|open source|covered|governed)"]
copyright: [copyright]
exception_word: [exception, exceptions, exempt, exemption, additional permission]
contrast: [but, however, though, although]
# These take back "or later": somebody else decides on later versions.
no_later: ["(accepted|approved) by"]
# Before a name, these say that something has that licence.
copula: ["(is|are|remains|remain|stays|stay|now|all)", "(one|it|that) s"]
no_choice: ["either (express|expressed|in source|source)", "(any|a) later"]

# The cues that are followed by a licence's name, whether or not it is a known one.
applies: ["(licensed|released|distributed|provided|available|offered) (to you|for use|) under", "(governed by|subject to)"]

# With one of these, a notice is about code that came into the work.
inclusion:
  - "(copied|taken|borrowed|adapted|ported|derived|lifted|extracted|stolen|translated|imported|vendored|comes|came|cribbed|pasted) (verbatim|directly|) from"
  - "(based on|port of|fork of|copy of code|portions of|parts of|bundles|bundled|vendors|vendored|embeds|incorporates|statically links|statically linked)"
  - "(includes|contains|include|contain|ships) (a copy|copies|code|software|portions|parts|material|with)"
  - "(code|routine|routines|function|functions) from"

# With one of these, and none of `inclusion`, it is a remark about another work or about the past.
elsewhere:
  - "(thanks to|thank you|kindly|inspired by|see also|try|check out|have a look|alternative to|alternatives|similar|related projects|comparison|competitor|competitors|other projects|prior art)"
  - "(if you need|if you want|if you prefer|you may prefer|unlike|instead|replacement for|clean room|reimplementation|rewritten|rewrite)"
  - "(was|were|had been|wrote the first version) (originally|once|previously|first|) (covered|licensed|released|distributed|available|published|under|part of)"
  - "(earlier|older|previous|prior|old|early|former) (versions|releases|version|release)"
  - "(examples|for example|valid values|possible values|allowed values)"
  - "license texts are"
  - "for different (components|parts|files)"
  - "(not vendored|not included|not distributed|not shipped|not bundled|not linked|separately installed|installed separately)"

# What comes with a work, and often has a licence of its own.
side_matter: [documentation, docs, manual, logo, logos, artwork, screenshots, website, hardware, datasheet, idea, ideas, the data, "(example|sample|test) (data|files|images)"]
