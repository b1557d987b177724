# The vocabulary by which licit tells what a sentence does: whether it grants, limits or conditions
# rights. sentences.yaml and edits.yaml combine these classes. The patterns are written as in notices.yaml.

# What a licence lets people do with a work.
right:
  - "(use|used|uses|using|usage|reuse|reused|utilize|utilized|exploit|exploited)"
  - "(copy|copied|copies|copying|reproduce|reproduced|reproduction|duplicate|duplicated|duplication)"
  - "(modify|modified|modifying|modification|modifications|alter|altered|adapt|adapted|derivative|derivatives|fork|forks)"
  - "(distribute|distributed|distributing|distribution|redistribute|redistributed|redistributing|redistribution|redistributions|redistributable|distributable)"
  - "(publish|published|sublicense|sublicensed|merge|disclose|disclosed|disclosure|share|shared|transfer|transferred|convey)"
  - "(sell|sold|selling|sale|resell|resold|resale|rent|lease|host|hosted|hosting|deploy|deployed|offer|offered|incorporate|incorporated)"
  - "(run|running|install|installed|installing|train|training|download)"
  - "(reverse engineer|reverse engineering|decompile|decompiling|disassemble|repackage|repackaged|rebrand|renting|bundle|bundled|embed|embedded|ship|shipped|publishing|sharing|sublicensing|reselling|benchmark|benchmarking)"

# The rights that only a licence speaks of. "Use" and "copy" are everyday words in code.
legal_right:
  - "(distribute|distributed|redistribute|redistributed|redistribution|redistributions|redistributable|distributable)"
  - for distribution
  - "(sublicense|sublicensed|sell|sold|sale|resell|resold|resale|reproduce|reproduced|reproduction|disclose|disclosed|disclosure)"
  - "(reverse engineer|reverse engineering|decompile|derivative works|derived works|redistributing|selling|reselling|renting|repackage|rebrand|sublicensing)"

# Without one of these, a licence is no longer open.
core_right: ["(use|copy|reproduce|modify|modification|alter|distribute|redistribute|redistribution|sell|deal|source|binary)", with or without modification]

# What makes a grant hold for everybody, for everything and for good.
breadth:
  - "(person|persons|anyone|everyone|organization|purpose|means|commercial|freely|granted|permitted|permit|free|charge|fee)"
  - "(restriction|limitation|perpetual|worldwide|irrevocable|nonexclusive|obtaining|with or without)"

narrowing:
  - "(nontransferable|nonsublicensable|revocable|temporary|temporarily|conditionally|provisionally|unmodified|personal to|nonmilitary|peaceful|approves|customers)"
  - "limited (license|right|rights|nonexclusive|nontransferable|revocable|personal)"
  - "(stops short|in force|in effect|one year)"
  - "single (user|machine|computer|site|server|website|domain|developer)"
  - "(authorized|licensed|paying) (partners|resellers|licensees|staff|personnel)"
  - "(licensed|paying) users"

grants:
  - "(permission|permissions|license|right|rights) (is|are) (hereby|also|) (granted|given)"
  - "(is|are) hereby granted"
  - "hereby (grants|grant)"
  - "(grants|grant) (to|) (you|licensee|anyone|any person)"
  - "you are (hereby|) granted"
  - "(gives|give) (you|) (unlimited|) permission"
  - "permission to"
  - "(is|are) (freely|hereby|) (permitted|allowed)"
  - "(you|anyone|everyone|anybody|licensee|users) (may|can)"
  - "(is|are|feel) free to"
  - "(may|can) (freely|) be (freely|)"
  - freely
  - "do (whatever|what|anything) you (want|like|wish|please)"

forbids:
  - "(may|must|shall|can|should|will|do|does|don|mustn|doesn|won) (not|never)"
  - "(cannot|never|nobody)"
  - "(agree|agrees|promise|undertake) not to"
  - "no (person|company|user|entity|organization)"
  - "(unavailable|closed) to"
  - "(not|no longer) (be|) (permitted|allowed|authorized|granted|licensed|entitled|free|available|intended)"
  - "not (to be|for|covered)"
  - "(refrain from|off the table|ruled out|illegal|unlawful)"
  - "(under no circumstances|in no case|at no time|on no account|unacceptable|denied|out of bounds|no right to)"
  - "not (ok|okay|acceptable|tolerated|included in this license)"
  - "(against|breach of|violation of|violates) (these|the|this) (terms|license)"
  - "no (part|portion|one|right|rights|license|permission|military|commercial|redistribution|use|copying|modification|modifications|derivative|derivatives|resale|sale|selling|sublicensing)"
  - "(prohibited|prohibits|forbidden|forbids|disallowed|barred|banned|excluded|excludes|withheld|off limits)"

limits:
  - "(only|solely|exclusively|strictly)"
  - "(limited|restricted|confined|reserved) (to|for)"
  - "(except|excluding|other than|unless)"
  - "(up to|more than|at most|fewer than|less than|exceeds|exceeding)"

obliges:
  - "(must|shall|owe|owes)"
  - "(required|obliged|obligated|agree|agrees|have|has|need|needs|promise|undertake|commit|consent|expected) to"
  - "by (using|copying|installing|downloading|distributing)"
  - "(is|are) (due|payable)"
  - "(additional|extra|further|special|one) (condition|requirement|restriction)"
  - "(requires|require|required|mandatory|compulsory|obligatory)"
  - "(need|needs) (a|an|my|our|written|prior|permission|approval)"
  - "(provided|providing) (that|you)"
  - "(on condition|on the condition|conditional|conditioned|contingent|subject to|as long as|so long as|only if)"

needs: ["(need|needs|needed|require|requires|required|necessary)", "(purchase|buy|obtain) (a|an|your)"]

ends:
  - "(expire|expires|expired|terminate|terminates|terminated|lapse|lapses|cease|ceases|ends|void|forfeit|forfeits|forfeited|lose|loses)"
  - "(revoke|revoked|revocable|withdraw|withdrawn|rescind|rescinded|suspended|cancel|canceled)"
  - "(valid|granted) (for|until)"
  - "(end this|end these|end your|an end|not valid|invalid|null)"
  - "(take back|assigned to|vests in|passes to|belong to|belongs to|waives|gives up|become the property|becomes the property)"
  - "(reserve|reserves|retain|retains) the right"
  - "(change|amend|alter|modify) (these|this|the) (terms|license|permission|conditions)"

# Kinds of use and of user that terms single out, and prices.
field:
  - "(commercial|commercially|noncommercial|noncommercially|profit|nonprofit|monetary|monetize|monetized|revenue|revenues)"
  - "(academic|educational|education|research|scientific|teaching|personal|private|evaluation|trial|hobby|hobbyists|students|nonproduction)"
  - "(internal|home) (use|purposes)"
  - "(open|closed) source (project|projects|product|products|use)"
  - "(military|weapon|weapons|nuclear|surveillance|gambling|government|governments|governmental|evil|unethical|police|law enforcement|medical|cryptocurrency|political|religious)"
  - "(competing|compete|competes|competitor|competitors|business|businesses|employees|companies|corporations|firms|enterprises)"
  - "(fee|fees|royalty|royalties|payment|pay|paid|purchase|subscription|money|dollars|usd|eur|euros)"
  - "(hosted|managed|cloud|network|online) (service|services|offering|product)"
  - "(as a service|saas|machine learning|artificial intelligence|in production|production use)"

# The words of `field` that are seldom met outside licence terms.
legal_field:
  - "(commercial|commercially|noncommercial|noncommercially|nonprofit|for profit|military|royalty|royalties)"
  - "(academic|educational|research|personal|evaluation|nonproduction) (use|purposes|purpose)"
  - "(academic|scientific|noncommercial|nonprofit) research"
  - "(research|evaluation) only"

# The thing that is licensed.
work:
  - "(this|the|these|said) (software|work|works|program|library|source code|materials|product|documentation|font|fonts|dataset|data set|corpus|model|weights|model weights|sdk|code)"
  - "(this|these) (file|files|source|source file|package|project|module|document|material|firmware|microcode|data|header|tool|repository|script|crate|gem|plugin|component|driver|application|app|models|images|directory|folder|repo|computer program|extension|theme)"
  - "(the|its) (contents|content) of this"
  - "(information|code|material) (contained|) herein"

# The grant itself.
grant_word:
  - "(this|the|these|your|above|such|foregoing) (license|permission|permissions|rights|grant|terms)"
  - "rights (granted|under)"
  - "(licensee|licensees|licensor)"
  - "(written|prior|express|explicit) (permission|consent|approval|authorization|agreement|license)"
  - "(separate|commercial|paid|enterprise) (license|agreement|contract)"

# What terms ask of people in return.
duty:
  - "(attribution|credit|credited|acknowledgment|acknowledge|logo|link|banner|cite|citation|audit|audits|patents|register)"
  - "(changes|improvements|enhancements|fixes|patches|modifications|contributions|derivatives)"
  - "(the author|the authors|the copyright holder|the maintainer|the maintainers|upstream|made public|open sourced)"

# What only terms are about.
legal_noun: ["(rights|ownership|royalties|indemnify|sue|sues|subscribers|sales|registration|binaries|permission)", copyright in, the right]

# Ways of handing the work to someone.
supplied: ["(is|are) (licensed|provided|made available|supplied|offered|released|intended)"]

# Having to ask.
asking:
  - "(approval|consent|authorization|blessing|sign off|acceptance)"
  - "(get|obtain|buy|purchase|acquire) (a|an|written|our|my|) (commercial|separate|) (license|permission)"
  - "(my|our|without|with|get|obtain|need|needs|request) permission"
  - "(ask|contact|email|notify|tell|talk to|speak to|write to|check with) (me|us|the author|the authors) (first|before|prior|beforehand)"

# With one of these, a sentence beside a licence in a source file is a remark about the code.
technical:
  - "(function|functions|call|calls|supported|caller|callers|driver|drivers|header|headers|module|class|method|variable|macro|macros|struct|buffer|pointer|thread|threads|lock)"
  - "(kernel|registers|interrupt|memory|compiler|compile|compiled|linker|api|option|flag|test|tests|generated|edit|sync|todo|fixme|bit|bits)"
  - "(directly|shell|bash|interpreter|import|imported|command|argument|arguments|path|directory)"

# Those whom terms address.
addressee:
  - "(you|your|anyone|everyone|whoever|nobody|user|users|licensee|licensees|recipient|recipients|person|persons|individuals)"
  - "(company|companies|organization|organizations|corporation|corporations|entity|entities|residents|citizens|customers|agencies|institutions)"

# These close a work whatever the rest of their sentence says.
proprietary:
  - "(proprietary|private|privileged) and confidential"
  - "confidential (and|) proprietary"
  - "proprietary confidential"
  - "unpublished (proprietary|confidential)"
  - "(this software|this code|this file|this source code|this program|this project|this product|this package|this library) is (proprietary|confidential|closed source|not open source|not free software)"
  - "(company|strictly) confidential"
  - "unauthorized (copying|use|reproduction|distribution) of this"
  - "license proprietary"
  - "未经(书面|)(许可|授权)(不得|禁止|严禁)(复制|传播|使用|转载|分发|用于|以任何)"
  - "licensed materials property of"
  - "(licensed under|governed by|subject to) (the|a) (commercial|proprietary) license"
  - "(is|are) (licensed commercially|commercially licensed|licensed not sold|commercial software|proprietary software)"
  - "is a (commercial|proprietary|paid) (product|library|component|package|software)"
  - "(provided|supplied|shared|disclosed) under (an|) nda"
  - "this is (closed source|paid) (software|code)"

# These close a work when they are said of it.
secret:
  - "(proprietary|confidential) (information|property|source code|material|to)"
  - "trade (secret|secrets)"
  - "unpublished (copyrighted|) (work|source code)"

# Contracts with one customer, and the terms of a service.
agreement:
  - "(end user|written|separate|commercial|proprietary|subscription|master|enterprise|customer|evaluation|partner|reseller|oem|support|service|services|developer|beta|purchase|signed|sdk|standard|your) (software|) (license|licensing|services|subscription|) (agreement|agreements|contract)"
  - "(nondisclosure|confidentiality) agreement"
  - "(program|pilot|consulting|vendor|data use) (agreement|contract)"
  - "(statement of work|purchase terms)"
  - "(agreement|contract) (between|with|you|signed|entered|under which)"
  - "(legal agreements|eula|nda|tos|order form|terms of service|service terms|commercial terms|subscription terms|enterprise terms|developer terms|acceptable use policy)"
  - "customer(s| s|) contract"
bound_by:
  - "(subject to|under|governed by|terms of|accordance with|pursuant to|bound by|covered by|agree to|agrees to|agreeing to|accept|permitted by|permitted in|compliance with|set out in|set forth in|requires|acceptance of)"
paid_license:
  - "(paid|commercial|enterprise|purchased|subscription|production|pro) (software|developer|subscription|) (license|licenses|plan)"
  - "(purchase|buy|purchased|bought) (a|an|the|your) (valid|separate|) license"
  - "(paid|active|valid|current) subscription (license|) (to use|is required|from|with)"
  - "(paid|active) subscription"
# A paid licence that is offered besides takes nothing from the open one.
offer:
  - "(is|are) (also|) available (from|on request|upon request|for purchase)"
  - "(also available|also offer|also offered|also be licensed|can be arranged|commercial support|professional support|paid support)"
  - "if you (wish|want|would like|prefer) to (purchase|buy|obtain)"

# These restrict whatever the rest of their sentence says.
restriction:
  - commons clause
  - "with (an|) (additional|added|extra|further) (restriction|restrictions)"
  - "free for (personal|noncommercial|academic|educational|nonprofit|evaluation) (use|purposes|research|projects)"
  - "for commercial (use|usage|purposes) (please|) (contact|email|ask|buy|purchase)"
  - "nur für (den|) (nicht kommerzielle|nicht kommerziellen|nichtkommerzielle|nichtkommerziellen)"
  - "kommerzielle (Nutzung|Verwendung) (ist|) (verboten|untersagt|nicht gestattet|nicht erlaubt)"
  - "(usage|utilisation) (commercial|commerciale) (est|) (interdit|interdite)"
  - "uso comercial (está|) prohibido"
  - "(solo|sólo) para uso no comercial"
  - "(禁止|不得|严禁)(用于|)(商用|商业)"
  - "(free to use but restricted|linkware)"

# The words of exceptions to a copyleft.
linking: ["(link|links|linked|linking|incorporate|incorporates|applications that use|programs that use|embed|embedded|embedding|instantiate|instantiating|combine|combined|including this|include this)",
  "(use|uses|using|call|calls|calling|import|imports|importing|built on|built with|built against) (this|the) (library|module|runtime|header|headers|framework)"]
output: ["(output|outputs|generated|generates|produced|skeleton|configuration script)"]
own_terms:
  - "(terms|license|licenses) of (your|their) (own|) (choice|choosing)"
  - "(any|whatever|whichever|their own|your own|its own) (other|) (terms|license|licenses)"
  - "regardless of (the|their|its) (license|licenses|terms)"
  - "same distribution terms"
  - "(proprietary|closed source|commercial|nonfree) (programs|program|software|applications|application|code|products|firmware)"
  - "(stay|remain|keep it|kept) (closed|proprietary|private)"
  - "(under|with) (other|different) (terms|licenses)"
  - "(whatever|irrespective of|no matter) (the|their|its) (license|licenses|terms)"
  - "licensed (as|however) (you|they) (wish|like|want|please|see fit)"
  - "nongpl (programs|software|applications|code|projects)"
unbound:
  - "(does|do|will|shall) not (by itself|of itself|in itself|automatically|) (cause|make|bring|place|put|subject|require you|require that|require the|oblige|force)"
  - "(doesn|don|won) not (make|cause|require you|require that|require the)"
  - "(does|do|will|shall) not (extend to|apply to|affect|fall under|become subject)"
  - "(need not|not have to|not need to|not required to|not obliged to) (be|) (release|released|publish|published|disclose|disclosed|license|licensed|open|provide|place|placed)"
  - "(exempt|exempted) from"
  - "(waive|waives) the requirement"
  - "no (licensing|license|copyleft) (obligation|obligations|requirements)"
  - "without (providing|publishing|disclosing|releasing|opening) (the|their|its|your) source"
  - "without (regard to|causing|being bound|any restriction|restriction|becoming subject|being subject|having to release)"
  - "not (covered by|subject to|bound by|affected by)"
  - "not (be|) (considered|deemed|become) (to be|) (a|) (derivative|derived)"
linking_exception: ["(linking|link|linkage|runtime|run time|runtime library|classpath|library|static linking|font embedding) (exception|exemption)", exception that allows it to be linked]
output_exception: ["(autoconf|automake|libtool|bison|output|bootloader|parser skeleton) (style|) (exception|exemption)"]
# Leave to link with one named library frees no other program.
one_library: [openssl, ssleay]

# Alone on a line beside a copyright line, these mark the work as closed.
closed_label: [proprietary, confidential]

public_domain:
  - "(is|are|placed|place|places|put|puts|released|release|releases|dedicated|dedicate|dedicates|donated|contributed|it|this|code|file|work|software) (hereby|now|) (in|into|to) the public domain"
  - "(is|are|as|license|considered) public domain"
  - "public domain (dedication|software|code)"
  - "(disclaims|disclaim|waives|waived) (all|) copyright"
  - "no copyright is claimed"

public_domain_name: [public domain]

# Stock wording that repeats what the licence beside it says.
restatement:
  - "except (in compliance|in accordance|according) (with|to) (the|this|those|that|these) (license|terms|licenses|apache|elastic)"
  - "(except in compliance|except according to)"
  - "as (specified|required) (by|in) the"
  - "(is|are) (reproduced|printed|attached) (below|above|at the|in full)"
  - "(reserves|reserve) all (other|) rights"
  - "without any additional terms"
  - "changing it is not allowed"
  - "not distributed with this"
  - "(do|does) not (agree to|accept) (this|these|the) (license|terms)"
  - "(granted|distributed) (except|) according to (the|those) (license|terms)"
  - "without making your changes open source"
  - "(should|must) have received"
  - "do not (edit|alter or remove|remove this)"
  - "by using this software in any fashion"
  - "must not remove this notice"
  - "same (terms|license|conditions) as"
  - "disclaimer (without modification|in this position and unchanged|as the first lines of this file unmodified)"

# Many documents that are no licence open as the GNU licences do.
boilerplate: [verbatim copies of this license document]

# A sentence with one of these explains licences, and sets no terms.
commentary: ["(compatible|incompatible|compatibility)", "(does not mean|this means|in other words|may differ|may vary|means any)", "(is|are) not (an item of|subject to any|governed by any|bound by any)", "not (be|) (considered|deemed|regarded as) (to be|) (a|) (derivative|derived)", "be (sourced|used with source|used using source)", contributor license agreement, cla]

# A sentence about the licence that has one of these says what it covers.
scope:
  - "(applies|apply|applicable|covers|cover|covered|governs|follow|follows|reproduced|included|includes|listed|contains|contain|consists)"
  - "(text|file|files|version|original|approved|known|called|same|details|information|notice|header|source|documentation|docs)"
location: ["(below|as follows|following|found in|found at|contained in|available at|located in|laid out|herein)"]
otherwise_noted: ["(unless|except as|except where) (explicitly|expressly|specifically|) otherwise"]
same_terms: ["same (terms|license|conditions)"]

contribution:
  - "(certificate of origin|contributor license agreement|cla|sign off is|my sign off|signed off by)"
  - "(the|a|any|your) contribution (is|was|are|to this|intentionally|submitted)"
  - "(by contributing|by submitting|right to submit|copyright assignment)"
  - "(understand and agree|record of the contribution)"

# What a licence file says before the terms of other people's parts.
third_party:
  - "(third|3 rd) party (software|code|components|component|libraries|library|licenses|license|notices|dependencies|packages|content|works|materials|and contributor|rights|copyrights|modules|files|open source)"
  - "(bundles|bundled|vendored|subcomponents|externally maintained|dependencies|their own licenses|their own license|separate licenses|separately licensed|respective)"
  - "(includes|contains|incorporates|uses|include|contain) (code|software|portions|parts|components|material|work|the following|a copy|copies)"

# Conditions that the common open licences set anyway.
keeps_notice:
  - "(copyright|permission|license|this|these|above) (notice|notices|header|headers|statement|message|comment)"
  - "(copy|text) of (this|the) license"
  - "(include|retain|keep) (the|both|these|) licenses"
  - "(misrepresented|misrepresent|pretend|claim that you wrote|plainly marked|clearly marked|marked as|passed off|claim you wrote|claim they wrote|summary of changes|summary of the changes)"
assent:
  - "by (using|copying|installing|downloading|obtaining|accessing)"
  - "(agree to be bound|agreeing to|read and understood)"

# Credit that has to be shown to a product's users.
display: ["(logo|logos|watermark|branding|banner|splash|badge|powered by|user interface|every page|advertising for|prominently|visible|visibly)"]
# In code, these say who may call something.
visibility: ["(internal|internally|external|private|deprecated)"]
indemnity: [indemnify, indemnifies, defend]
intent: ["(intended|meant|designed|suitable|useful|recommended)", "(is|are) intended"]

# Wording that welcomes a use or waives a duty, and so limits nothing.
welcome:
  - "(welcome|welcomed|appreciated|encouraged|optional|thanks|thank|enjoy|hope|happy|glad|love)"
  - "(not|no|never) (required|obligated|obliged|obligation|need|necessary|mandatory) (to|)"
  - not have to
  - "not (only|limited to|restricted to)"
  - "without (fee or|fees or|charge or|license or|any|) (royalty|royalties)"
  - "(do|does|don|doesn) not (need|have|hesitate) to"
  - "without (a|any|) (fee|fees|charge)"
  - "(royalty free|free of royalties)"

any_field:
  - "(commercial|commercially) (use|) (and|or) (noncommercial|noncommercially|otherwise|personal|private|not|academic|open source)"
  - "(free for|) (both|) (noncommercial|personal|private|academic|research|open source) (use|projects|) (and|or|as well as|) commercial"
  - "(including|even|also) (for|in|) (commercial|commercially)"
  - "free to use (it|this|this project|this software|this code|) (in|for) commercial"
  - "commercial use is (allowed|permitted|fine|ok)"
  - "(free|open|open source) or (proprietary|commercial|closed)"
  - "no (restrictions|limits|conditions) on (the|its|) (use|copying|what|how)"
  - "(no|without) (fee|payment) or (royalty|permission)"
  - "(all|any|every) (use|uses) (is|are) (allowed|permitted|fine)"

# The subject of a disclaimer.
disclaimer:
  - "(warranty|warranties|warrant|warrants|liable|liability|damages|merchantability|disclaims|disclaimed|guarantee|responsible|responsibility|representations)"
  - as is

negation: ["(not|no|never|neither|nor|none|cannot|without|nothing|non)"]

# Single words that carry a licence's terms. With those of the classes above, changing one alters the licence.
term:
  - "(than|year|years)"
  - "(may|free|freely|charge|granted|grant|grants|permitted|permission|permit|allowed|restriction|restrictions|unlimited|unrestricted)"
  - "(perpetual|irrevocable|worldwide|nonexclusive|exclusive|temporary|temporarily|conditionally|provisionally|nontransferable|transferable|sublicensable|limited|patent|patents)"
  - "(retain|included|include|appear|preserved|removed|omitted|endorse|promote|source|binary|written|consent|approval|notify|register|days|months|years|some|advertising)"

# Words that can be swapped within a line without changing the terms.
same_duty: ["(must|shall|should|will)"]
same_form: ["(binary|bytecode|compiled|object|executable)"]
same_condition: ["(subject|provided|providing|conditions|condition|met|restrictions|terms)"]
same_notice: ["(retain|retains|reproduce|include|included|includes|contain|keep|kept|preserve|preserved|retained|appear|appears|duplicated|maintain)"]
same_sharing: ["(distribute|redistribute|distributed|redistributed|distribution|distributions|redistribution|redistributions)"]

# Names for the holder and for the work, which differ from copy to copy.
party:
  - "(author|authors|holder|holders|owner|owners|contributor|contributors|copyright|regents|university|name|names|its|his|her|their|our|my|project|inc|ltd|corporation|company|organization|foundation|institute|consortium|team|developers|affiliates|suppliers|above|listed|other|others|co|nor|neither)"
  - "(software|materials|material|code|program|library|work|file|files|documentation|document|data|package|product|products|font|image|images|notice|notices|associated|accompanying)"

# Words with no meaning of their own.
function:
  - "(the|an|of|to|in|on|at|by|for|from|as|and|or|is|are|be|been|that|this|these|those|which|it|such|so|hereby|herein|thereof|also|both|into|upon|its|above|below|following|next|paragraph|including|sections|section|clause)"

# Narrower classes, each a part of one above, that make a reading surer.
legal_work: ["(this|the|these|said) (software|work|materials|source code|firmware|font|dataset|data set|corpus|weights|model weights|sdk)", "this (library|package|code|model)"]
formal_grant:
  - "(permission|permissions|license|right|rights) (is|are) (hereby|also|) (granted|given)"
  - "(is|are) hereby (granted|permitted)"
  - "hereby (grants|grant)"
  - "(grants|grant) (to|) (you|licensee|anyone|any person)"
  - "you are (hereby|) granted"
  - "(gives|give) (you|) (unlimited|) permission"
  - "redistribution and use"
freely: [freely, "(is|are|feel) free to", "for any purpose", "without restriction(s|)", "do (whatever|what|anything) you (want|like|wish|please)"]
prohibited:
  - "(under no circumstances|in no case|at no time|on no account|unacceptable|denied|out of bounds|no right to)"
  - "not (ok|okay|acceptable|tolerated|included in this license)"
  - "(against|breach of|violation of|violates) (these|the|this) (terms|license)"
  - "(prohibited|prohibits|forbidden|forbids|disallowed|barred|banned|excluded|withheld|off limits|off the table|ruled out)"
  - "(not|no longer) (be|) (permitted|allowed|authorized|granted|licensed|entitled)"
binding: ["(must|shall|owe|owes|mandatory|compulsory|obligatory)", "may not", "(is|are) required", "(required|obliged|obligated|expected|agree|agrees|promise|undertake|have|has) to", "(need|needs) to be", "(on condition|on the condition|conditional|conditioned|contingent)"]
consent:
  - "(written|prior|express|explicit|our|my) (permission|consent|approval|authorization)"
  - "(separate|commercial|paid|enterprise) (license|agreement|contract)"
noncommercial: [noncommercial, noncommercially, nonprofit, nonproduction]
purpose: ["(purpose|purposes|use|uses|usage|used|distribution|redistribution|exploitation|gain|license)"]
price: ["(fee|fees|royalty|royalties|payment|pay|purchase|subscription|dollars|usd|eur|euros|costs|pays|payable|buy)", "(a|an) (annual|monthly|) charge"]
permits: [may, can only, allowed, permitted, entitled]
advice: [should, ought]
endorsement: [endorse, endorsement, publicity, trademark, trademarks, neither the name, "(my|our) (name|names) to (promote|advertise)", "in advertising or"]
reservation: ["(all|some) rights reserved"]
term_waived: ["(omit|omitted|waive|waived|waives|ignore|disregard|relicense|relicensed)", "remove (this|the) (copyright|notice|license)"]
closed_name: [proprietary, unlicensed, commercial, closed source, nonfree, confidential, eula, pricing, buy, purchase, subscription, evaluation, "(license|user) agreement", terms of service]
legal_heading:
  - "(license|licenses|licensing|copyright|copyrights|notice|notices|credits|acknowledgments|attributions|third party|dependencies)"
  - "(preamble|terms|conditions|disclaimer|warranty|definitions|appendix|exhibit)"
# A favour that the author asks for.
favour: ["please (cite|consider|contribute|star|acknowledge|share|support)", "(questions|inquiries|enquiries) (about|regarding|concerning)", "(donate|donation|donations|sponsoring)"]
