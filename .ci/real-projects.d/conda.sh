# micromamba and pixi. The projects have no Python, whose readline the default policy denies.

install_pixi() {
    micromamba create --quiet --yes --prefix "$PWD/env" --channel conda-forge pixi=0.69.0
}

conda_releases() {
    python3 -c 'import json, sys
listed = json.load(sys.stdin)
for package in listed["packages"] if isinstance(listed, dict) else listed:
    print(package["name"] + "@" + package["version"])'
}

conda_pins=(libzlib=1.3.2 bzip2=1.0.8 libgcc=16.2.0 libgomp=16.2.0 _openmp_mutex=4.5)

make_conda() {
    micromamba create --quiet --yes --prefix "$PWD/env" --channel conda-forge "${conda_pins[@]}"
    micromamba list --prefix "$PWD/env" --json | conda_releases | sed 's/$/ ships/' > "$list.scopes"
    touch "$list.archives"
}

make_pixi() {
    local pixi=$root/clients/pixi-client/env/bin/pixi
    "$pixi" init --quiet --channel conda-forge
    "$pixi" add --quiet --no-install "${conda_pins[@]}"
    "$pixi" add --quiet --no-install --feature test libexpat=2.8.5
    "$pixi" workspace environment add --quiet test --feature test
    "$pixi" install --quiet --all
    "$pixi" list --json | conda_releases | sort > "$list.runtime.txt"
    "$pixi" list --json --environment test | conda_releases | sort | comm -13 "$list.runtime.txt" - |
        sed 's/$/ dev/' | cat - <(sed 's/$/ ships/' "$list.runtime.txt") > "$list.scopes"
}

once clients/pixi-client install_pixi
once more/conda make_conda
once more/pixi make_pixi
