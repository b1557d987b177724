# Text is read closely only near one of these strings, or where it runs like the prose of a known
# licence. A notice or a restriction in words of its own must therefore hold one of them.
# Each is in lower case and at least four bytes long. A stem that is frequent in code slows every audit.

stems:
  - licen
  - lizen
  - 许可
  - 协议
  - 授权
  - " gpl"
  - "gpl "
  - "gpl-"
  - gplv
  - lgpl
  - agpl
  - "ed under"
  - "le under"
  - under the
  - "bsd-"
  - "cc-by"
  - "cc by"
  - "(mit"
  - " mit "
  - creativecommons
  - creative commons
  - copyleft
  - org/mpl
  - /legal
  - public domain
  - public-domain
  - proprietary
  - confidential
  - trade secret
  - commercia
  - permission
  - distribut
  - warrant
  - royalt
  - prohibited
  - may not be
  - you may
  - use only
  - purposes
  - free to
  - freely
  - this software
