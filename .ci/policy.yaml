# The policy that licit's own source and dependencies are held to.
licit: 1
extends: permissive
project:
  license: MIT OR Apache-2.0
rules:
  license-unavailable: error
# These quote licences and bad lockfiles as their subject matter.
exclude: ["../docs/**", "../examples/**", "../license-db/**", "../tests/**", "../README.md"]
