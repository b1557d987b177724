# What the most used licences permit, ask in return and withhold. `licit explain LICENSE` prints this,
# and the notices report lists the duties that printing a notice does not meet.
#
# The first four sections give each short name its wording. `licenses` gives each licence its names;
# a GNU identifier without "-only" or "-or-later" stands for both. `categories` stands in for a licence
# that is not listed, and `exceptions` and `lifted` say what an exception changes.
# The entries are model-labelled summaries, not legal advice: the licence's own text decides.

permissions:
  use: Use it for any purpose, commercial or not
  use-noncommercially: Use it for non-commercial purposes
  use-within-limits: Use it within the limits below
  modify: Change it
  distribute: Pass it on
  patents: Use the contributors' patents that it needs

# Met by shipping a notices file.
attribution:
  notice: Keep the copyright notice and the licence with every copy
  notice-in-source: Keep the copyright notice and the licence with copies of the source
  notice-file: Pass on the contents of its NOTICE file
  credit: Credit the authors and name the licence
  acknowledge: Acknowledge its use in the product's documentation

# Not met by shipping a notices file.
duties:
  mark-changes: Mark the changes that you made
  advertise: Acknowledge the authors in advertising that mentions its features
  source-of-files: Offer the source of the licensed files, with your changes, under the same licence
  source-of-library: Offer the library's source, with your changes, under the same licence
  relink: Let users replace the library with a changed version
  source-of-whole: Offer the source of the whole work under the same licence
  source-of-users: Offer the source of any software that uses it
  source-to-network: Offer the source to those who use the work over a network
  source-of-service: If you offer it as a service, publish the source of everything that runs the service
  installation: Give buyers of consumer devices what they need to install changed versions
  share-alike: Put adaptations under the same licence
  editable-copy: Offer an editable copy when you hand out more than 100
  rename-or-publish: Publish your changes, or give the changed version another name
  rename-font: Keep changed fonts under this licence, and drop any reserved font name
  same-license-for-source: Pass on the source only under this licence
  show-attribution: Show the original developer's attribution in the user interface
  source-of-itself: Offer the source of the work under the same licence, apart from what the exception frees
  source-if-alone: If you pass it on by itself, offer its source under the same licence
  read-terms: Read its terms, which may ask for more
  get-agreement: Get the owner's agreement before you use it or pass it on
  indemnify: If you sell it, defend the contributors against claims that arise from your offer

limits:
  warranty: There is no warranty, or no liability
  trademarks: No right to names or trademarks is given
  endorsement: The authors' names may not be used for promotion
  no-patents: No patent rights are given
  patent-suit: Rights end if you sue over patents in it
  no-drm: You may not restrict recipients by technical measures
  no-commerce: Commercial use is forbidden
  no-derivatives: Changed versions may not be passed on
  not-alone: It may not be sold by itself
  no-production: Production use needs the licensor's grant, until the change date
  no-hosting: It may not be offered as a hosted service, and licence keys must stay in force
  no-competing: It may not be used in a competing product for two years after its release
  limited-use: Competing, hosted or large-scale use needs another licence
  forbidden-use: Some kind of use, user or change is forbidden
  no-rights: No rights are given beyond a private agreement
  no-evil: It may be used for good only, which the licence does not define

# What is usual in each category.
categories:
  - ids: [public-domain]
    permissions: [use, modify, distribute]
  - ids: [permissive]
    permissions: [use, modify, distribute]
    conditions: [notice]
  - ids: [weak-copyleft]
    permissions: [use, modify, distribute]
    conditions: [notice, source-of-files]
  - ids: [share-alike]
    permissions: [use, modify, distribute]
    conditions: [credit, share-alike]
  - ids: [other]
    permissions: []
    conditions: [notice, read-terms]
  - ids: [strong-copyleft]
    permissions: [use, modify, distribute]
    conditions: [notice, source-of-whole]
  - ids: [network-copyleft]
    permissions: [use, modify, distribute]
    conditions: [notice, source-of-whole, source-to-network]
  - ids: [source-available]
    permissions: [use-within-limits]
    conditions: [notice, read-terms]
    limits: [limited-use]
  - ids: [restricted]
    permissions: [use-within-limits]
    conditions: [read-terms]
    limits: [forbidden-use]
  - ids: [proprietary]
    permissions: []
    conditions: [get-agreement]
    limits: [no-rights]

# The condition that gives way where an exception lifts a strong copyleft, by the category in exceptions.yaml.
# `effect` stands for the exceptions that have no entry below.
lifted:
  weak-copyleft:
    replaces: source-of-whole
    with: source-of-itself
    effect: Other code may link to it or embed it under any terms, in the ways that the exception names
  permissive:
    replaces: source-of-whole
    with: source-if-alone
    effect: It may be passed on under the terms of the program that it goes into, in the ways that the exception names

exceptions:
  - ids: [Linux-syscall-note]
    effect: Programs that use the kernel through normal system calls are not derived works
  - ids: [Classpath-exception-2.0, Classpath-exception-2.0-short]
    effect: Independent modules may be linked with it, and the executable passed on under any terms
  - ids: [GCC-exception-2.0, GCC-exception-2.0-note, Bootloader-exception]
    effect: Its compiled form may be linked into other programs, and those passed on under any terms
  - ids: [GCC-exception-3.1]
    effect: Programs that hold this runtime may be passed on under any terms, if GCC or no work based on GCC compiled them
  - ids: [LLVM-exception]
    effect: Parts that compiling embeds in your object code need no notice, and it may be combined with GPL-2.0 code
  - ids: [Swift-exception]
    effect: Parts that compiling embeds in your binary need no notice
  - ids: [Font-exception-2.0]
    effect: A document does not come under the licence because it uses or embeds the font
  - ids: [Bison-exception-1.24, Bison-exception-2.2]
    effect: A parser that Bison generates may be passed on under any terms, unless it is itself a parser generator
  - ids: [Autoconf-exception-generic, Autoconf-exception-generic-3.0]
    effect: In a program with a script that Autoconf generated, it may be passed on under that program's terms
  - ids: [Libtool-exception]
    effect: In a program that is built with Libtool, it may be passed on under that program's terms
  - ids: [LGPL-3.0-linking-exception]
    effect: A work may link to it, even statically, without the means to relink or the installation information
  - ids: [u-boot-exception-2.0]
    effect: Standalone applications that use U-Boot through its jump table are not derived works
  - ids: [Universal-FOSS-exception-1.0]
    effect: It may be used with other free software that comes with its whole source, and that software keeps its own licence
  - ids: [OpenJDK-assembly-exception-1.0]
    effect: It may be linked with the modules that Oracle lists, whatever their terms
  - ids: [cryptsetup-OpenSSL-exception, kvirc-openssl-exception, openvpn-openssl-exception,
          sqlitestudio-OpenSSL-exception, vsftpd-openssl-exception, x11vnc-openssl-exception]
    effect: It may be linked with OpenSSL, and the licence holds in every other respect

licenses:
  - ids: [0BSD, MIT-0, Unlicense]
    permissions: [use, modify, distribute]
    limits: [warranty]
  - ids: [WTFPL, blessing, CC-PDDC, FSFUL, LicenseRef-licit-public-domain]
    permissions: [use, modify, distribute]
  - ids: [CC0-1.0]
    permissions: [use, modify, distribute]
    limits: [warranty, trademarks, no-patents]
  - ids: [MIT, ISC, BSD-2-Clause, BSD-2-Clause-Views, PostgreSQL, FSFAP, MIT-Modern-Variant, Linux-OpenIB]
    permissions: [use, modify, distribute]
    conditions: [notice]
    limits: [warranty]
  - ids: [BSD-3-Clause, X11, NCSA, curl, ICU, HPND, HPND-sell-variant, MIT-CMU, NTP, Unicode-3.0,
          Unicode-DFS-2015, Unicode-DFS-2016]
    permissions: [use, modify, distribute]
    conditions: [notice]
    limits: [warranty, endorsement]
  - ids: [BSD-3-Clause-Clear]
    permissions: [use, modify, distribute]
    conditions: [notice]
    limits: [warranty, endorsement, no-patents]
  - ids: [BSD-2-Clause-Patent, BlueOak-1.0.0, UPL-1.0]
    permissions: [use, modify, distribute, patents]
    conditions: [notice]
    limits: [warranty]
  - ids: [BSD-1-Clause, BSL-1.0]
    permissions: [use, modify, distribute]
    conditions: [notice-in-source]
    limits: [warranty]
  - ids: [Zlib, Libpng, libpng-2.0, bzip2-1.0.6]
    permissions: [use, modify, distribute]
    conditions: [notice-in-source, mark-changes]
    limits: [warranty]
  - ids: [BSD-4-Clause, OpenSSL, Apache-1.0]
    permissions: [use, modify, distribute]
    conditions: [notice, advertise]
    limits: [warranty, endorsement]
  - ids: [Apache-1.1, PHP-3.01]
    permissions: [use, modify, distribute]
    conditions: [notice, acknowledge]
    limits: [warranty, endorsement]
  - ids: [FTL, IJG]
    permissions: [use, modify, distribute]
    conditions: [notice-in-source, acknowledge, mark-changes]
    limits: [warranty, endorsement]
  - ids: [Apache-2.0, ECL-2.0]
    permissions: [use, modify, distribute, patents]
    conditions: [notice, notice-file, mark-changes]
    limits: [warranty, trademarks, patent-suit]
  - ids: [AFL-2.1, AFL-3.0]
    permissions: [use, modify, distribute, patents]
    conditions: [notice-in-source, mark-changes]
    limits: [warranty, trademarks, patent-suit]
  - ids: [MulanPSL-2.0]
    permissions: [use, modify, distribute, patents]
    conditions: [notice]
    limits: [warranty, trademarks, patent-suit]
  - ids: [PSF-2.0, Python-2.0, Python-2.0.1, ZPL-2.1, W3C, W3C-20150513]
    permissions: [use, modify, distribute]
    conditions: [notice, mark-changes]
    limits: [warranty, trademarks]
  - ids: [CDLA-Permissive-2.0]
    permissions: [use, modify, distribute]
    conditions: [notice]
    limits: [warranty]
  - ids: [MS-PL]
    permissions: [use, modify, distribute, patents]
    conditions: [notice, same-license-for-source]
    limits: [warranty, trademarks, patent-suit]
  - ids: [Artistic-2.0]
    permissions: [use, modify, distribute, patents]
    conditions: [notice, mark-changes, rename-or-publish]
    limits: [warranty, trademarks, patent-suit]
  - ids: [Artistic-1.0, Artistic-1.0-Perl, Ruby]
    permissions: [use, modify, distribute]
    conditions: [notice, rename-or-publish]
    limits: [warranty]
  - ids: [OFL-1.1, OFL-1.1-RFN, OFL-1.1-no-RFN]
    permissions: [use, modify, distribute]
    conditions: [notice, rename-font]
    limits: [warranty, endorsement, not-alone]
  - ids: [CC-BY-2.0, CC-BY-2.5, CC-BY-3.0, CC-BY-4.0]
    permissions: [use, modify, distribute]
    conditions: [credit, mark-changes]
    limits: [warranty, endorsement, no-drm]

  - ids: [MPL-2.0, MPL-2.0-no-copyleft-exception, MS-RL]
    permissions: [use, modify, distribute, patents]
    conditions: [notice, source-of-files]
    limits: [warranty, trademarks, patent-suit]
  - ids: [MPL-1.1, CDDL-1.0, CDDL-1.1]
    permissions: [use, modify, distribute, patents]
    conditions: [notice, source-of-files, mark-changes]
    limits: [warranty, trademarks, patent-suit]
  - ids: [EPL-1.0, EPL-2.0, CPL-1.0]
    permissions: [use, modify, distribute, patents]
    conditions: [notice, source-of-files, indemnify]
    limits: [warranty, patent-suit]
  - ids: [LGPL-2.0, LGPL-2.1]
    permissions: [use, modify, distribute]
    conditions: [notice, mark-changes, source-of-library, relink]
    limits: [warranty]
  - ids: [LGPL-3.0]
    permissions: [use, modify, distribute, patents]
    conditions: [notice, mark-changes, source-of-library, relink, installation]
    limits: [warranty, patent-suit]

  - ids: [CC-BY-SA-2.0, CC-BY-SA-2.5, CC-BY-SA-3.0, CC-BY-SA-4.0]
    permissions: [use, modify, distribute]
    conditions: [credit, mark-changes, share-alike]
    limits: [warranty, endorsement, no-drm]
  - ids: [GFDL-1.1, GFDL-1.2, GFDL-1.3, GFDL-1.1-no-invariants, GFDL-1.2-no-invariants, GFDL-1.3-no-invariants]
    permissions: [use, modify, distribute]
    conditions: [notice, mark-changes, share-alike, editable-copy]
    limits: [no-drm]
  - ids: [ODbL-1.0]
    permissions: [use, modify, distribute]
    conditions: [notice, share-alike]
    limits: [warranty, trademarks, no-patents]

  - ids: [GPL-1.0, GPL-2.0]
    permissions: [use, modify, distribute]
    conditions: [notice, mark-changes, source-of-whole]
    limits: [warranty]
  - ids: [GPL-3.0]
    permissions: [use, modify, distribute, patents]
    conditions: [notice, mark-changes, source-of-whole, installation]
    limits: [warranty, patent-suit]
  - ids: [Sleepycat]
    permissions: [use, modify, distribute]
    conditions: [notice, source-of-users]
    limits: [warranty]
  - ids: [EUPL-1.1, EUPL-1.2]
    permissions: [use, modify, distribute, patents]
    conditions: [notice, mark-changes, source-of-whole, source-to-network]
    limits: [warranty, trademarks]
  - ids: [AGPL-3.0]
    permissions: [use, modify, distribute, patents]
    conditions: [notice, mark-changes, source-of-whole, source-to-network, installation]
    limits: [warranty, patent-suit]
  - ids: [OSL-3.0]
    permissions: [use, modify, distribute, patents]
    conditions: [notice, mark-changes, source-of-whole, source-to-network]
    limits: [warranty, trademarks, patent-suit]
  - ids: [CPAL-1.0]
    permissions: [use, modify, distribute, patents]
    conditions: [notice, mark-changes, source-of-files, source-to-network, show-attribution]
    limits: [warranty, trademarks, patent-suit]

  - ids: [SSPL-1.0]
    permissions: [use, modify, distribute, patents]
    conditions: [notice, mark-changes, source-of-whole, source-of-service]
    limits: [warranty, patent-suit]
  - ids: [BUSL-1.1]
    permissions: [use-within-limits, modify, distribute]
    conditions: [notice]
    limits: [warranty, trademarks, no-production]
  - ids: [Elastic-2.0]
    permissions: [use-within-limits, modify, distribute, patents]
    conditions: [notice, mark-changes]
    limits: [warranty, patent-suit, no-hosting]
  - ids: [FSL-1.1-MIT, FSL-1.1-ALv2]
    permissions: [use-within-limits, modify, distribute, patents]
    conditions: [notice]
    limits: [warranty, trademarks, patent-suit, no-competing]
  - ids: [JSON]
    permissions: [use-within-limits, modify, distribute]
    conditions: [notice]
    limits: [warranty, no-evil]
  - ids: [PolyForm-Noncommercial-1.0.0]
    permissions: [use-noncommercially, modify, distribute, patents]
    conditions: [notice]
    limits: [warranty, patent-suit, no-commerce]
  - ids: [CC-BY-NC-3.0, CC-BY-NC-4.0]
    permissions: [use-noncommercially, modify, distribute]
    conditions: [credit, mark-changes]
    limits: [warranty, no-drm, no-commerce]
  - ids: [CC-BY-NC-SA-3.0, CC-BY-NC-SA-4.0]
    permissions: [use-noncommercially, modify, distribute]
    conditions: [credit, mark-changes, share-alike]
    limits: [warranty, no-drm, no-commerce]
  - ids: [CC-BY-ND-4.0]
    permissions: [use, distribute]
    conditions: [credit]
    limits: [warranty, no-drm, no-derivatives]
  - ids: [CC-BY-NC-ND-4.0]
    permissions: [use-noncommercially, distribute]
    conditions: [credit]
    limits: [warranty, no-drm, no-commerce, no-derivatives]
