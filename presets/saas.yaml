# Closed source that runs only on your own servers. Duties that begin when a copy is passed on do not
# arise, but those that begin with network use do. Code that is sent to browsers is passed on: use
# `proprietary` for it.
licit: 1
extends: default
project:
  license: proprietary
licenses:
  allow: [category:weak-copyleft]
  review: [category:strong-copyleft]
  deny: ["EUPL-*"]  # it counts a service as passing the work on
scopes:
  dev:
    allow: [category:share-alike, category:strong-copyleft]
    review: [category:network-copyleft]
rules:
  license-incompatible: "off"
