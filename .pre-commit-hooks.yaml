- id: licit
  name: licit
  description: Audits the licences and lock entries of the files in a commit. Builds licit once.
  entry: licit audit
  language: rust
  types: [text]
  require_serial: true
- id: licit-system
  name: licit
  description: The same, with the licit that is already on the PATH.
  entry: licit audit
  language: system
  types: [text]
  require_serial: true
