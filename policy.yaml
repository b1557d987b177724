# The built-in default policy of licit. It is in force where a project has no policy of its own,
# and a project builds on it with `extends: default`. See docs/policy.md for every key.
licit: 1

# An entry is an SPDX identifier, a glob such as "GPL-*", or a category.
# An identifier beats a glob, and a glob beats a category.
licenses:
  allow:
    - category:public-domain     # CC0, Unlicense
    - category:permissive        # MIT, BSD, Apache, CC-BY, OFL
  review:                        # a warning: whether it is fine depends on how you use it
    - category:weak-copyleft     # LGPL, MPL, EPL, GPL with a linking exception
    - category:share-alike       # CC-BY-SA, GFDL, ODbL
    - category:other
  deny:                          # an error
    - category:strong-copyleft   # GPL
    - category:network-copyleft  # AGPL
    - category:source-available  # BUSL, Elastic, SSPL
    - category:restricted        # no commerce, no derivatives, or a limited field of use
    - category:proprietary
  unlisted: review

scopes:
  system:                        # an image's operating system, whose packages are separate programs
    allow: [category:weak-copyleft, category:share-alike, category:strong-copyleft, category:network-copyleft]

integrity:
  minimum: sha256                # an entry whose best hash is weaker raises integrity-weak
