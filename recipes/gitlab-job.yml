# Add to .gitlab-ci.yml, and set LICIT_REPOSITORY to where you get licit from.
licit:
  image: rust:1
  variables:
    GIT_DEPTH: "0"
    LICIT_REPOSITORY: https://git.example.com/OWNER/licit.git
  before_script:
    - (cd /tmp && cargo install --locked --git "$LICIT_REPOSITORY" licit)
    # Install the dependencies here (npm ci --ignore-scripts, cargo fetch, ...): licit reads their files.
  script:
    - licit audit --report gitlab=gl-code-quality-report.json
      ${CI_MERGE_REQUEST_DIFF_BASE_SHA:+--since=$CI_MERGE_REQUEST_DIFF_BASE_SHA}
  artifacts:
    when: always
    reports:
      codequality: gl-code-quality-report.json
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
