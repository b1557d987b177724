# Workspaces for --member and --target. Each line of $list.narrowed is a member, a triple, and what
# the client lists as shipping for them.

triples=(x86_64-unknown-linux-gnu x86_64-pc-windows-msvc aarch64-apple-darwin)

make_cargo_workspace() {
    printf '[workspace]\nmembers = ["cli", "core", "server"]\nresolver = "2"\n' > Cargo.toml
    crate() {
        mkdir -p "$1/src" && touch "$1/src/lib.rs"
        printf '[package]\nname = "%s"\nversion = "0.1.0"\nedition = "2021"\nlicense = "MIT"\n[dependencies]\n%b\n' "$1" "$2" > "$1/Cargo.toml"
    }
    crate cli 'core = {path = "../core", default-features = false}\nclap = "4"\n[dev-dependencies]\nfastrand = "2"'
    crate core 'serde_json = {version = "1", optional = true}\nregex = {version = "1", default-features = false}\n[features]\ndefault = ["serde_json"]'
    crate server 'core = {path = "../core"}\n[target."cfg(unix)".dependencies]\nrand = "0.8"'
    cp "$root/app/engine/Cargo.lock" .
    cargo fetch --quiet
    for member in cli core server; do
        for triple in "${triples[@]}"; do
            echo "$member $triple" $(cargo tree --quiet --package "$member" --target "$triple" --edges normal --prefix none |
                grep -v '(/' | awk '{ print $1 "@" substr($2, 2) }')
        done
    done > "$list.narrowed"
}

make_node_workspace() {
    mkdir -p packages/{web,core,other}
    echo '{"name": "shop", "private": true, "workspaces": ["packages/*"], "devDependencies": {"left-pad": "1.3.0"}}' > package.json
    echo 'packages: ["packages/*"]' > pnpm-workspace.yaml
    echo '{"name": "web", "version": "1.0.0", "dependencies": {"core": "'"$2"'", "esbuild": "0.24.0"}}' > packages/web/package.json
    echo '{"name": "core", "version": "1.0.0", "dependencies": {"debug": "4.3.7"}, "devDependencies": {"semver": "7.6.3"}}' > packages/core/package.json
    echo '{"name": "other", "version": "1.0.0", "dependencies": {"is-odd": "3.0.1"}}' > packages/other/package.json
    case $1 in
        npm) npm install --silent ;;
        pnpm) pnpm 10 install --silent --store-dir "$root/caches/pnpm" ;;
        yarn1) yarn1 install --silent --ignore-scripts ;;
        berry) touch yarn.lock && berry install --mode skip-build > /dev/null ;;
    esac
    # npm installs for any platform, so its list stands for all four clients.
    [ "$1" = npm ] || { cp "$root/lists/npm-workspace.narrowed" "$list.narrowed" && return; }
    for platform in "${triples[0]} linux x64" "${triples[1]} win32 x64" "${triples[2]} darwin arm64"; do
        read -r triple os cpu <<< "$platform"
        cp -r . "$list.copy"
        (cd "$list.copy" && npm ci --silent --workspace web --omit dev --os "$os" --cpu "$cpu" &&
            echo "web $triple" $(find node_modules -maxdepth 3 -name package.json -exec node -p \
                'p = require("./" + process.argv[1]); p.name + "@" + p.version' {} \;))
        rm -rf "$list.copy"
    done > "$list.narrowed"
}

make_uv_workspace() {
    project() {
        mkdir -p "$1"
        printf '[project]\nname = "%s"\nversion = "0.1.0"\nrequires-python = "==3.11.*"\ndependencies = [%s]\n' "$2" "$3" > "$1/pyproject.toml"
    }
    project . shop '"jinja2"'
    printf '[tool.uv.workspace]\nmembers = ["cli", "core"]\n[tool.uv.sources]\ncore = {workspace = true}\n' >> pyproject.toml
    project cli cli '"core", "click", "pywin32-ctypes; sys_platform == \"win32\""'
    project core core '"requests[socks]"'
    uv lock --quiet
    for member in shop cli core; do
        for triple in "${triples[@]}"; do
            echo "$member $triple" $(uv export --quiet --package "$member" --no-emit-workspace --no-hashes |
                uv pip compile --quiet --no-config --no-deps --python-version 3.11 --python-platform "$triple" --no-header --no-annotate - | sed s/==/@/)
        done
    done > "$list.narrowed"
}

once workspaces/cargo-workspace make_cargo_workspace
once workspaces/npm-workspace make_node_workspace npm 1.0.0
once workspaces/pnpm-workspace make_node_workspace pnpm 'workspace:*'
once workspaces/yarn1-workspace make_node_workspace yarn1 1.0.0
once workspaces/berry-workspace make_node_workspace berry 'workspace:*'
once workspaces/uv-workspace make_uv_workspace
