# Closed source that is shipped to others. What only development needs is not shipped.
licit: 1
extends: default
project:
  license: proprietary
scopes:
  dev:
    allow: [category:weak-copyleft, category:share-alike, category:strong-copyleft]
    review: [category:network-copyleft]
rules:
  license-missing: error
