# The policy that licit's own source and dependencies are held to.
licit: 1
extends: permissive
project:
  license: MIT OR Apache-2.0
rules:
  license-unavailable: error
# These quote licences and bad lockfiles as their subject matter.
exclude:
  - ../{bench,docs,examples,fuzz,license-db,tests}/**
  - ../README.md
  - real-projects-check.py
waivers:
  - {package: &license pkg:cargo/license, rule: license-denied, reason: &data "It holds SPDX's texts as data."}
  - {package: *license, rule: license-incompatible, reason: *data}
  - {package: *license, rule: license-mismatch, reason: *data}
  - {package: *license, rule: license-modified, reason: *data}
  - {package: *license, rule: license-review, reason: *data}
  - {package: *license, rule: license-unknown, reason: *data}
  - {package: &spdx pkg:cargo/spdx, rule: license-denied, reason: *data}
  - {package: *spdx, rule: license-incompatible, reason: *data}
  - {package: *spdx, rule: license-mismatch, reason: *data}
  - {package: *spdx, rule: license-review, reason: *data}
  - {package: *spdx, rule: license-unknown, reason: *data}
  - {package: *spdx, rule: license-modified, reason: *data}
  - {package: &zstd pkg:cargo/zstd-sys, rule: license-denied, reason: &choice zstd is BSD or GPL. Its build files leave out the "or".}
  - {package: *zstd, rule: license-incompatible, reason: *choice}
  - {package: *zstd, rule: license-mismatch, reason: *choice}
  - {package: pkg:cargo/insta, rule: not-covered, reason: One of its test snapshots is only named like an archive.}
