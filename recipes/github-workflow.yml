# Save as .github/workflows/licit.yml, and replace OWNER/licit@REF with where you get licit from.
name: Licences
on:
  pull_request:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  licit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
      - uses: OWNER/licit@REF
        with:
          fetch: true
          # The base branch as it is now, so that what others have merged into it is not this change's.
          since: ${{ github.base_ref && format('origin/{0}', github.base_ref) }}
