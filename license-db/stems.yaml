# Text is read closely only near one of these strings, or where it runs like the prose of a known
# licence. A notice or a restriction in words of its own must therefore hold one of them.
# Each is in lower case and at least four bytes long. A stem whose first four bytes are frequent in
# code slows every audit, so the search leaves out what stands before a `|`.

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
  - creati|vecommons
  - creat|ive commons
  - cop|yleft
  - or|g/mpl
  - /legal
  - pu|blic domain
  - pu|blic-domain
  - prop|rietary
  - con|fidential
  - tr|ade secret
  - comm|ercia
  - p|ermission
  - di|stribut
  - wa|rrant
  - r|oyalt
  - pr|ohibited
  - m|ay not be
  - you may
  - use only
  - forbidden
  - fr|ee for
  - ko|mmerz
  - 商用
  - 商业
  - comm|ons clause
  - p|urposes
  - fr|ee to
  - fr|eely
  - thi|s software
