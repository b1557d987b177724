# The policy that licit's own source and dependencies are held to.
licit: 1
extends: permissive
project:
  license: MIT OR Apache-2.0
rules:
  license-unavailable: error
# These quote licences and bad lockfiles as their subject matter.
exclude:
  - ../{bench,docs,examples,fuzz,license-db,tests,train}/**
  - ../README.md
  - documents.d/page_*.py
  - real-images*
  - real-projects-check.py
  - real-projects.d/**
waivers:
  - {package: pkg:cargo/license, rule: license-denied, reason: &data "It holds SPDX's texts as data."}
  - {package: &spdx pkg:cargo/spdx, rule: license-denied, reason: *data}
  - {package: *spdx, rule: license-review, reason: *data}
  - {package: pkg:cargo/option-ext, rule: license-review, license: MPL-2.0, reason: It is used unchanged.}
