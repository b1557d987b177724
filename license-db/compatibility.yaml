# Which licences can be combined into a release under a project's own licence. It backs the rule
# `license-incompatible`, which applies where a policy file states `project.license`.
#
# The table is model-labelled and is not legal advice. It looks at one pair at a time, and assumes
# that the code is linked or copied into one work that is passed on. With an exception of exceptions.yaml, any project fits.

# Versions from old to new. "Or later" on either side of a pair fits if any later version does.
versions:
  - [GPL-1.0-only, GPL-2.0-only, GPL-3.0-only]
  - [LGPL-2.0-only, LGPL-2.1-only, LGPL-3.0-only]
  - [AGPL-1.0-only, AGPL-3.0-only]
  - [GFDL-1.1-only, GFDL-1.2-only, GFDL-1.3-only]
  - [Apache-1.0, Apache-1.1, Apache-2.0]
  - [MPL-1.0, MPL-1.1, MPL-2.0]
  - [EUPL-1.0, EUPL-1.1, EUPL-1.2]

# Licences that are written as additions to another, so that a project ships both texts.
built-on:
  LGPL-2.0-only: GPL-2.0-only
  LGPL-2.1-only: GPL-2.0-only
  LGPL-3.0-only: GPL-3.0-only

# Names for the table below.
groups:
  gnu-2: [GPL-1.0-only, GPL-2.0-only]
  gnu-3: [GPL-3.0-only, AGPL-3.0-only]
  lesser: [LGPL-2.0-only, LGPL-2.1-only, LGPL-3.0-only]

# The first row that names both `code` and `into` decides. A licence always fits itself.
# A row with a `conflict` is incompatible, for that reason; one with `fits` is compatible; one with
# `review` is left to a person, as is a pair that no row names.
pairs:
  - code: ["category:public-domain"]
    into: [any]
    fits: It sets no conditions.

  - code: [Apache-2.0, ECL-2.0]
    into: [gnu-2]
    conflict: its patent and indemnity terms are further restrictions, which the GPL forbids before version 3
  - code: [Apache-2.0, ECL-2.0, FTL, XFree86-1.1]
    into: [gnu-3]
    fits: Version 3 admits its terms.
  - code: [FTL, XFree86-1.1]
    into: [gnu-2]
    conflict: its credit clause is a further restriction, which the GPL forbids before version 3
  - code: [BSD-4-Clause, OpenSSL, OpenSSL-standalone, SSLeay-standalone, Apache-1.0, Apache-1.1,
           PHP-3.0, PHP-3.01, Zend-2.0, ZPL-1.1]
    into: [gnu-2, gnu-3]
    conflict: its advertising or naming clause is a further restriction, which the GPL forbids
  - code: [AFL-1.1, AFL-1.2, AFL-2.0, AFL-2.1, AFL-3.0, MS-PL, CECILL-B]
    into: [gnu-2, gnu-3]
    conflict: it sets conditions that the GPL does not, and the GPL forbids further restrictions
  - code: [0BSD, Artistic-2.0, Beerware, BlueOak-1.0.0, BSD-1-Clause, BSD-2-Clause,
           BSD-2-Clause-Patent, BSD-2-Clause-Views, BSD-3-Clause, BSD-3-Clause-Clear, BSD-4-Clause-UC,
           BSL-1.0, bzip2-1.0.6, CC-BY-4.0, curl, EFL-2.0, FSFAP, FSFUL, FSFULLR, FSFULLRWD, HPND,
           HPND-sell-variant, ICU, IJG, Intel, ISC, Libpng, libpng-2.0, libtiff, Linux-OpenIB, MIT,
           MIT-0, MIT-CMU, MIT-Modern-Variant, MIT-open-group, NCSA, NTP, OLDAP-2.7, OLDAP-2.8,
           PostgreSQL, PSF-2.0, Python-2.0.1, SGI-B-2.0, SMLNJ, TCL, Unicode-3.0, Unicode-DFS-2015,
           Unicode-DFS-2016, UPL-1.0, W3C, WTFPL, X11, Zlib, ZPL-2.0, ZPL-2.1]
    into: [gnu-2, gnu-3]
    fits: It asks for nothing that the GPL does not.
  - code: [OFL-1.1, OFL-1.1-RFN, OFL-1.1-no-RFN]
    into: [any]
    fits: Fonts may be bundled with any software.
  - code: ["category:permissive"]
    into: [gnu-2, gnu-3]
    review: A small extra condition is enough to clash with the GPL.
  - code: ["category:permissive"]
    into: [any]
    fits: It allows any licence for the larger work.

  - code: [LGPL-3.0-only]
    into: [gnu-2]
    conflict: it is built on version 3 of the GPL, whose conditions the earlier versions forbid
  - code: [lesser, MPL-2.0, Ruby]
    into: [GPL-2.0-only, gnu-3]
    fits: It lets the code be passed on under the GPL.
  - code: [MPL-1.0, MPL-1.1, MPL-2.0-no-copyleft-exception, NPL-1.0, NPL-1.1, CDDL-1.0, CDDL-1.1,
           CPL-1.0, EPL-1.0, IPL-1.0, MS-RL, SPL-1.0, APSL-2.0, Nokia, CECILL-C]
    into: [gnu-2, gnu-3]
    conflict: its files must stay under it, while the GPL must cover the whole work
  - code: [EPL-2.0]
    into: [gnu-2, gnu-3]
    conflict: its files must stay under it unless their authors name the GPL as a secondary licence
  - code: ["category:weak-copyleft"]
    into: ["category:public-domain", "category:permissive", "category:weak-copyleft",
           "category:source-available", "category:proprietary"]
    fits: Its terms stop at its own files or library.

  - code: [gnu-3]
    into: [gnu-3]
    fits: Section 13 of each allows the combination.
  - code: [CECILL-2.0, CECILL-2.1, EUPL-1.2, Sleepycat]
    into: [GPL-2.0-only, gnu-3]
    fits: It lets the combined work be passed on under the GPL.
  - code: [CC-BY-SA-4.0]
    into: [GPL-3.0-only]
    fits: Creative Commons names version 3 of the GPL as a compatible licence.
  - code: [gnu-2, gnu-3]
    into: [gnu-2, gnu-3]
    conflict: each version requires the whole work to be under that version and no other
  - code: [OSL-1.0, OSL-1.1, OSL-2.0, OSL-2.1, OSL-3.0, CPAL-1.0, QPL-1.0, RPL-1.1, RPL-1.5,
           AGPL-1.0-only]
    into: [gnu-2, gnu-3]
    conflict: each of the two requires the work to be under its own terms
  - code: ["category:strong-copyleft", "category:network-copyleft"]
    into: ["category:proprietary", "category:source-available", "category:restricted"]
    conflict: it requires the whole work to be released with its source, under the same terms
  - code: ["category:strong-copyleft", "category:network-copyleft"]
    into: ["category:public-domain", "category:permissive", "category:weak-copyleft"]
    conflict: it requires the whole work to be released under its own, stricter terms

  - code: ["category:source-available", "category:restricted", "category:proprietary"]
    into: ["category:strong-copyleft", "category:network-copyleft"]
    conflict: it limits use, and the project's licence forbids further restrictions
  - code: ["category:source-available", "category:restricted", "category:proprietary"]
    into: ["category:public-domain", "category:permissive", "category:weak-copyleft"]
    conflict: it withholds rights that the project's licence promises to every recipient
