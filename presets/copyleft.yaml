# Open source under a copyleft licence. State `project.license` in the policy that extends this one:
# license-incompatible then tells the copyleft that fits from the copyleft that does not.
licit: 1
extends: default
licenses:
  allow: [category:weak-copyleft, category:share-alike, category:strong-copyleft]
  review: [category:network-copyleft]
scopes:
  dev:
    allow: [category:network-copyleft]
