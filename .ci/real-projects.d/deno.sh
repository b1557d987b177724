# Deno, once with node_modules and once with its cache alone.

install_deno() {
    micromamba create --quiet --yes --prefix "$PWD/env" --channel conda-forge deno=2.8.0
}

make_deno() {
    deno() { DENO_NO_UPDATE_CHECK=1 NPM_CONFIG_REGISTRY=$registry "$root/clients/deno-client/env/bin/deno" "$@"; }
    releases() {
        deno info --json --node-modules-dir=none --frozen "$1" | python3 -c 'import json, sys
graph = json.load(sys.stdin)
pending = [module["npmPackage"] for module in graph["modules"] if module["kind"] == "npm"]
for key in pending:
    package = graph["npmPackages"][key]
    print(package["name"] + "@" + package["version"])
    pending += [need for need in package["dependencies"] if need not in pending]' | sort -u
    }
    echo '{"imports": {"chalk": "npm:chalk@4.1.2", "dom": "npm:react-dom@18.3.1"}}' > deno.json
    printf 'import "chalk";\nimport "dom";\n' > main.js
    if [ "${1:-}" = installed ]; then
        echo '{"devDependencies": {"debug": "4.3.4"}}' > package.json
        echo 'import "debug";' > check.js
    fi
    deno install --quiet --minimum-dependency-age "$cutoff"
    releases main.js | sed 's/$/ ships/' > "$list.scopes"
    if [ -e check.js ]; then releases check.js | sed 's/$/ dev/' >> "$list.scopes"; fi
}

once clients/deno-client install_deno
once more/deno make_deno installed
once more/deno-cached make_deno
