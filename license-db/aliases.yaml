# What people call licences. Every SPDX identifier and full name is known already; this file adds to them.
# A key is an identifier, or an identifier without its version, which the notice then supplies, or an expression.
# "(a|b) c" stands for "a c" and "b c", and "(a|) c" makes "a" optional. Case and punctuation do not matter.

names:
  0BSD: ["(BSD zero|zero|BSD 0|0) clause (BSD|)", free public license]
  AAL: [attribution assurance license]
  AGPL:
    - "(GNU|) General Public License Affero"
    - "(GNU|) Affero (GNU|) (General Public License|GPL|Public License|license)"
    - GNU AGPL
    - A.G.P.L
    - "licence publique générale (GNU Affero|Affero GNU|Affero)"
    - "licencia pública general (de|) (Affero|Affero de GNU|GNU Affero)"
    - "(GNU|) Affero 通用公共许可(证|协议)"
  Apache: ["Apache (Software|Public|Open Source|) License", "Apache Lizenz", "ASL", "AL 2", "ALv", "ASF license", "licen(se|cia) Apache", ASF 2]
  Artistic: [Artistic License, Perl Artistic License 2]
  Artistic-1.0-Perl: [Perl Artistic License]
  Artistic-1.0-Perl OR GPL-1.0-or-later: ["same (terms|license|license terms|licensing terms|conditions|terms and conditions) as (the|) Perl", "(terms|license) of Perl (itself|)", "Perl (5|) (license|terms)", "Perl (5|)", "same as Perl", "same (copyright and|) license as (the|) Perl", "Perl s (own|) (terms|license)"]
  Beerware: [beer ware]
  BSD-1-Clause: ["(1|one) clause BSD"]
  BSD-2-Clause:
    - NetBSD license
    - "(2|two) (term|point) BSD"
    - "(2|two) clause(s|) (simplified|) BSD"
    - "BSD (license|) (2|two) clause(s|) (simplified|)"
    - "BSD 2"
    - "(simplified|FreeBSD) (2|two) clause BSD"
    - "BSD (license|) (with|) (2|two) (clause|clauses|point)"
    - "(2|two) clause BSDL"
    - simplified BSD
    - BSD simplified
    - FreeBSD license
  BSD-2-Clause-Patent: ["BSD (plus|) Patent license"]
  BSD-3-Clause:
    - BSD
    - "(new|modified|revised) style BSD"
    - "(modified|revised) Berkeley Software Distribution license"
    - HSQLDB License
    - "(3|three) clause(s|) (new|revised|modified|) BSD"
    - "BSD (license|) (3|three) clause(s|) (new|revised|new or revised|)"
    - "BSD 3"
    - "(3 BSD|BSDL|Berkeley license|Berkeley style license)"
    - "BSD (license|) without (the|) advertising clause"
    - "(new|revised|modified) BSD"
    - "BSD (new|revised|modified)"
    - "Berkeley Software Distribution license"
    - "Eclipse Distribution License"
    - "EDL"
  BSD-3-Clause-Clear: [clear BSD]
  BSD-3-Clause-LBNL: ["(LBNL BSD|BSD LBNL)"]
  BSD-4-Clause: ["(4|four) clause BSD", "BSD four clause", "(original|old) BSD", "BSD (license|) (4|four) clause", "BSD (license|) with advertising (clause|)"]
  BSL: [Boost, "Boost (Software|) License"]
  BUSL: [Business Source License]
  CC-BY:
    - CreativeCommons Attribution
    - "(Creative Commons|CC) (license|) (2|2.5|3|4|) (Attribution|BY)"
    - "Attribution (2|2.5|3|4) (International|Unported|Generic)"
    - "Creative Commons (Namensnennung|Atribución|Reconocimiento|Attribution|Paternité)"
  CC-BY-NC:
    - Creative Commons NonCommercial
    - "(Creative Commons|CC) (license|3|4|) (Attribution|BY) (NonCommercial|NC)"
    - Attribution NonCommercial
    - "Creative Commons (Namensnennung|Atribución|Reconocimiento|Attribution|Paternité) (Nicht kommerziell|NoComercial|No Comercial|Pas d'Utilisation Commerciale)"
  CC-BY-NC-ND:
    - "Creative Commons (Namensnennung|Atribución|Reconocimiento|Attribution|Paternité) (Nicht kommerziell|NoComercial|No Comercial|Pas d'Utilisation Commerciale) (Keine Bearbeitungen|Keine Bearbeitung|SinDerivadas|SinObraDerivada|Pas de Modification)"
    - "(Creative Commons|CC) (Attribution|BY) (NonCommercial|NC) (NoDerivatives|No Derivatives|No Derivative Works|No Derivs|ND)"
    - "(Creative Commons|CC) (Attribution|BY) (NoDerivatives|ND) (NonCommercial|NC)"
    - "(Creative Commons|CC) (license|3|4) BY NC ND"
    - "(Creative Commons|CC) (license|3|4) Attribution NonCommercial NoDerivatives"
    - Attribution NonCommercial NoDerivatives
  CC-BY-NC-SA:
    - "(Creative Commons|CC) (license|3|4|) (Attribution|BY) (NonCommercial|NC) (ShareAlike|Share Alike|SA)"
    - "Attribution NonCommercial (ShareAlike|Share Alike)"
    - "Creative Commons (Namensnennung|Atribución|Reconocimiento|Attribution|Paternité) (Nicht kommerziell|NoComercial|No Comercial|Pas d'Utilisation Commerciale) (Weitergabe unter gleichen Bedingungen|CompartirIgual|Compartir Igual|Partage dans les Mêmes Conditions)"
  CC-BY-ND:
    - "(Creative Commons|CC) (license|3|4|) (Attribution|BY) (NoDerivatives|No Derivatives|No Derivative Works|No Derivs|ND)"
    - Attribution NoDerivatives
    - "Creative Commons (Namensnennung|Atribución|Reconocimiento|Attribution|Paternité) (Keine Bearbeitungen|Keine Bearbeitung|SinDerivadas|SinObraDerivada|Pas de Modification)"
  CC-BY-SA:
    - "(Creative Commons|CC) (license|2|2.5|3|4|) (Attribution|BY) (ShareAlike|Share Alike|SA)"
    - "(Creative Commons|Attribution) (ShareAlike|Share Alike)"
    - "Creative Commons (Namensnennung|Atribución|Reconocimiento|Attribution|Paternité) (Weitergabe unter gleichen Bedingungen|CompartirIgual|Compartir Igual|Partage dans les Mêmes Conditions)"
  CC0: ["Creative Commons (Zero|CC0|Public Domain Dedication)", CC Zero, Creative Commons 0]
  CDDL: [Common Development and Distribution License]
  CECILL: [CeCILL]
  CERN-OHL-P: [CERN Open Hardware License 2 Permissive]
  CERN-OHL-S: [CERN Open Hardware License 2 Strongly Reciprocal]
  CERN-OHL-W: [CERN Open Hardware License 2 Weakly Reciprocal]
  Classpath-exception: ["(GNU|) (Classpath|Class path) exception", CPE]
  Elastic: [Elastic License, ELv]
  EPL: [Eclipse Public License, Eclipse license, "Eclipse (1|2) license"]
  EUPL:
    - European Public License
    - "European Union Public License"
    - "Licencia Pública de la Unión Europea"
    - "Licence Publique de l'Union Européenne"
  Font-exception: ["font (embedding|) exception"]
  FSFAP: [GNU All Permissive]
  FTL: ["FreeType (Project|) License"]
  GCC-exception: ["GCC (Runtime|Runtime Library|) Exception"]
  GFDL: ["(GNU|) Free Documentation License", "GNU (FDL|GFDL)", FDL, "GNU (Free Document|Documentation) License"]
  GPL:
    - GNUGPL
    - "GNU (copyleft|Software|) license"
    - "(GNU|) General Public License"
    - "GNU (General|Public|Public General|GPL Public|Generic Public) License"
    - GNU GPL
    - "(GNU|) G.P.L"
    - "GPL(ed|d| ed| d)"
    - "licence publique générale (GNU|)"
    - "licencia pública general (de GNU|GNU|)"
    - "(GNU|) 通用公共(许可证|许可协议|授权)"
  ICU: [ICU]
  ISC: ["Internet (Systems|Software) Consortium license", ISCL, OpenBSD license]
  IJG: [Independent JPEG Group license, "(work of|from) the Independent JPEG Group", libjpeg license]
  IPL: [IBM Public License]
  LAL: [Free Art License]
  LGPL:
    - "(GNU|) Less General Public License"
    - "(GNU|) L GPL"
    - "(GNU|) (Lesser|Library|Library or Lesser|Lesser or Library) (GNU|) (General Public License|Public License|GPL)"
    - "(GNU|) (General Lesser|General Library|Lessor General|Lesser Library General|Library Lesser General) Public License"
    - "GNU (Lesser|Library) (General|) License"
    - GNU LGPL
    - L.G.P.L
    - "LGPL(ed|d| ed| d)"
    - "licence publique générale (GNU|) (limitée|amoindrie)"
    - "licencia pública general (reducida|menor) (de GNU|)"
    - "(GNU|) (宽|较宽松|宽松)通用公共许可证"
  LGPL-2.0-or-later WITH WxWindows-exception-3.1: ["(wxWindows|wxWidgets) (Library|) License"]
  Libpng: [PNG license]
  LLVM-exception: ["LLVM exception(s|)"]
  LPPL: [LaTeX Project Public License, LaTeX Public License]
  MirOS: [MirBSD license]
  MIT: [MIT, M.I.T, Expat, "MIT (X|X 11|Expat)", "X 11 MIT", "Massachusetts Institute of Technology license", Lua license]
  MIT-0: [MIT No Attribution]
  MPL: ["Mozilla (Public|) License", "Mozilla (1.1|2) license"]
  MPL-1.1 OR GPL-2.0-or-later OR LGPL-2.1-or-later: ["Mozilla (org|) tri license"]
  MS-PL: ["Microsoft (Public|Permissive) License", MSPL]
  MulanPSL: [Mulan PSL, 木兰宽松许可证]
  NASA: [NOSA]
  NCSA: ["University of Illinois (NCSA|) Open Source (License|Licenses)", "(UIUC|University of Illinois) license", Illinois Open Source License]
  Nokia: [NOKOS]
  OCaml-LGPL-linking-exception: [OCaml linking exception]
  ODbL: [Open Database License]
  ODC-By: [ODC Attribution License]
  OFL: ["(SIL|) Open Font License", SIL OFL, OpenFont License]
  OLDAP: [OpenLDAP Public License, OpenLDAP License]
  OpenSSL: ["OpenSSL (and|) SSLeay license"]
  PDDL: [Public Domain Dedication and License]
  PHP: [PHP license, "same (terms|license) as PHP"]
  PostgreSQL: [Postgres license]
  PSF: ["Python Software Foundation (License|)", PSFL]
  Python: [Python License, "same (terms|license|license terms) as Python"]
  QPL: [Qt Public License]
  Qt-GPL-exception: ["Qt (Company|) GPL Exception"]
  Qt-LGPL-exception: ["(Nokia|Digia|) Qt (Company|) LGPL Exception"]
  Ruby: ["same (terms|license|terms and conditions) as Ruby", Ruby's license]
  SGI-B: [SGI Free B License]
  Sleepycat: [Berkeley DB license]
  SMLNJ: [SML NJ license]
  SSPL: [Server Side Public License]
  TCL: ["Tcl (Tk|) (style|) license", "same (terms|license|license terms) as Tcl"]
  # Those terms put all of Unicode's data files and software under this licence.
  Unicode: [Unicode terms of use]
  Unlicense: [Unlicense, Unlicence]
  UPL: [Universal Permissive License]
  Vim: ["same (terms|license) as Vim"]
  W3C: ["W3C Software License"]
  W3C-20150513: [W3C Software and Document License]
  WTFPL: ["Do What The Fuck You Want (To|) Public License", WTF Public License]
  X11: [X Consortium license]
  YPL: [Yahoo Public License]
  Zlib: [zlib, "zlib (libpng|png)"]
  ZPL: [Zope Public License]

# What a name means with no version beside it. Otherwise it is the newest version, and the others are
# reported as alternatives. The GNU licences themselves say that any version may then be chosen.
unversioned:
  AGPL: AGPL-3.0-only
  Apache: Apache-2.0
  Artistic: Artistic-1.0-Perl
  CDDL: CDDL-1.0
  EPL: EPL-1.0
  GFDL: GFDL-1.1-or-later
  GPL: GPL-1.0-or-later
  LGPL: LGPL-2.0-or-later
  Python: Python-2.0

# Loose names. Beside a text or tag whose identifier starts with one of these, the name means that licence.
kin:
  Artistic: [Artistic, ClArtistic]
  BSD-3-Clause: [BSD, 0BSD, Linux-OpenIB, ISC, OpenSSL]
  MIT: [MIT, X11, HPND]
  PSF: [Python]
  Python: [PSF, CNRI]
  X11: [MIT]

# Short names that are hardly ever anything but a licence. Any other short name counts only in the
# identifier's own case, and right beside a word such as "licence".
unmistakable: [AGPL, GPLed, GPLd, LGPLed, 0BSD, Apache, BSD, CC0, CDDL, CeCILL, CPL, EPL, EUPL, GFDL, GPL, ISC, LGPL, LPPL, MIT, MPL, ODbL, OFL, SSPL, Unlicense, WTFPL, X11, zlib, Beerware]

# In these words of names, one slip of the pen is read as the word.
misspelt: [license, licence, licensed, licenced, general, public, lesser, library, affero, apache, mozilla, version, artistic, attribution]

# The licence that an exception goes with when its text stands alone in a file.
written_for:
  freertos-exception-2.0: GPL-2.0-only
  GCC-exception-3.1: GPL-3.0-or-later
  Google-Patent-WebM: BSD-3-Clause
  LLVM-exception: Apache-2.0
  Swift-exception: Apache-2.0

# Addresses that SPDX does not list, or lists for another variant.
addresses:
  AAL: [opensource.org/licenses/attribution]
  Artistic-1.0-Perl: [dev.perl.org/licenses/artistic]
  AGPL-3.0-only: ["(gnu|fsf).org/(licenses|licensing/licenses)/agpl(|-3.0)"]
  Apache-2.0: ["apache.org/licenses/LICENSE-2(|.0)"]
  Apache-1.1: [apache.org/licenses/LICENSE-1.1]
  Apache-1.0: [apache.org/licenses/LICENSE-1.0]
  BSD-2-Clause: [opensource.org/licenses/bsd-license]
  BSD-2-Clause-Patent: [opensource.org/licenses/BSDplusPatent]
  BSD-3-Clause:
    [eclipse.org/org/documents/edl-v10, cmake.org/HTML/Copyright, cmake.org/licensing, developer.yahoo.net/yui/license,
     "(developer.yahoo.com/yui|yuilibrary.com)/license", framework.zend.com/license/new-bsd, golang.org/LICENSE,
     polymer.github.io/LICENSE, developers.google.com/open-source/licenses/bsd, yiiframework.com/license]
  CDDL-1.0: ["(opensolaris.org/os/licensing|sun.com/cddl/cddl|illumos.org/license/CDDL)"]
  CDDL-1.1: ["(glassfish.dev.java.net|glassfish.java.net)/public/CDDL+GPL_1_1", oss.oracle.com/licenses/CDDL+GPL-1.1]
  BSL-1.0: [boost.org/LICENSE_1_0, boost.org/users/license]
  CC0-1.0: [creativecommons.org/publicdomain/zero/1.0]
  CC-PDDC: [creativecommons.org/licenses/publicdomain]
  CPL-1.0: [eclipse.org/legal/cpl-v10]
  CUA-OPL-1.0: [opensource.org/licenses/cuaoffice]
  ECL-1.0: [opensource.org/licenses/ecl1]
  EFL-1.0: [opensource.org/licenses/ver1_eiffel]
  EFL-2.0: [opensource.org/licenses/ver2_eiffel]
  EPL-1.0: ["eclipse.org/(legal|org/documents)/epl-v10", "opensource.org/licenses/eclipse(|-1.0)"]
  EPL-2.0: ["eclipse.org/(legal|org/documents)/epl-(2.0|v20)"]
  GFDL-1.3-only: ["gnu.org/(licenses|copyleft)/fdl"]
  GPL-1.0-or-later: ["(gnu|fsf).org/(licenses|copyleft)/gpl"]
  LGPL-2.0-or-later: ["(gnu|fsf).org/(licenses|copyleft)/(lgpl|lesser)"]
  IPL-1.0: [opensource.org/licenses/ibmpl]
  Intel: [opensource.org/licenses/intel-open-source-license]
  ISC: [opensource.org/licenses/isc-license, "isc.org/(copyright|isc-license-1.0|downloads/software-support-policy/isc-license)"]
  LGPL-2.1-only: [tinymce.moxiecode.com/license]
  LPL-1.0: [opensource.org/licenses/plan9]
  LPL-1.02: [opensource.org/licenses/lucent1.02]
  LPPL-1.3c: [latex-project.org/lppl]
  MIT:
    [mit-license.org, "bouncycastle.org/(licence|license)", opensource.org/licenses/mit-license, "(jquery.org|jquery.com|lodash.com|angular.io|angular.dev)/license",
     angularjs.org/license]
  MPL-1.0: [mozilla.org/MPL/MPL-1.0, opensource.org/licenses/mozilla1.0]
  MPL-1.1: ["mozilla.org/MPL/(MPL-|)1.1", opensource.org/licenses/mozilla1.1]
  MPL-2.0: ["mozilla.org/(en-US/|)MPL/2.0"]
  NCSA: [opensource.org/licenses/UoI-NCSA]
  NGPL: [opensource.org/licenses/nethack]
  NPOSL-3.0: [opensource.org/licenses/NOSL3.0]
  OFL-1.1: [scripts.sil.org/OFL, openfontlicense.org]
  Python-2.0: [opensource.org/licenses/PythonSoftFoundation, python.org/psf/license]
  QPL-1.0: [opensource.org/licenses/qtpl]
  RPSL-1.0: [opensource.org/licenses/real]
  RSCPL: [opensource.org/licenses/ricohpl]
  SPL-1.0: [opensource.org/licenses/sunpublic]
  OLDAP-2.8: [openldap.org/license, openldap.org/software/release/license]
  Unicode-3.0: ["unicode.org/(copyright|terms_of_use|license)"]
  Unlicense: [unlicense.org, unlicense.org/UNLICENSE]
  VSL-1.0: [opensource.org/licenses/vovidapl]
  Watcom-1.0: [opensource.org/licenses/sybase]
  WTFPL: ["wtfpl.net(|/about|/txt/copying)", "sam.zoy.org/wtfpl(|/COPYING)"]

# Addresses that SPDX lists, but whose page has since changed to another licence.
outdated_addresses: [openssl.org/source/license]

# Addresses that have shown different variants over the years, so that a name beside one says more.
loose_addresses: [opensource.org/licenses/bsd-license]

# Variants that SPDX tells apart, that set the same duties, and that people know by the common licence's name.
# A text is reported as that licence, with the variant as an alternative.
known_as:
  BSD-3-Clause-Tso: BSD-3-Clause
  Python-2.0.1: Python-2.0

# Addresses that go on with a licence's name. Words after a space are put before that name.
catalogues:
  - opensource.org/licenses/
  - opensource.org/license/
  - spdx.org/licenses/
  - choosealicense.com/licenses/
  - tldrlegal.com/license/
  - gnu.org/licenses/old-licenses/
  - gnu.org/licenses/
  - creativecommons.org/licenses/gpl/ GPL
  - creativecommons.org/licenses/lgpl/ LGPL
  - dev.perl.org/licenses Perl
  - creativecommons.org/licenses/ CC
  - creativecommons.org/l/ CC
  - licensebuttons.net/l/ CC
  - shields.io/badge/license
  - shields.io/badge/licence
  - shields.io/:license
  - badgen.net/badge/license/
  - .mit-license.org MIT
