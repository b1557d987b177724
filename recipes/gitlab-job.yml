# Add to .gitlab-ci.yml, and set LICIT_REPOSITORY to where you get licit from.
licit:
  image: rust:1
  variables:
    GIT_DEPTH: "0"
    LICIT_REPOSITORY: https://git.example.com/OWNER/licit.git
    LICIT_CACHE: .licit-cache
  cache:
    key: licit
    paths: [.licit-cache]
  before_script:
    - (cd /tmp && cargo install --locked --git "$LICIT_REPOSITORY" licit)
    # Files that a change commits there would be taken for the cache, and not audited.
    - test -z "$(git ls-files "$LICIT_CACHE")"
    - licit fetch
  script:
    # A merged results pipeline runs on top of the target branch, and any other on the diff's base.
    - base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-}}
    - licit audit --report gitlab=gl-code-quality-report.json ${base:+--since=$base}
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
