# Open source under a permissive licence, whose users must not inherit copyleft. What only development
# needs does not reach them.
licit: 1
extends: default
scopes:
  dev:
    allow: [category:weak-copyleft, category:share-alike, category:strong-copyleft]
    review: [category:network-copyleft]
