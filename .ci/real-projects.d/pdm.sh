# PDM.

install_pdm() {
    micromamba create --quiet --yes --prefix "$PWD/env" --channel conda-forge pdm=2.26.6
}

make_pdm() {
    pdm() { PDM_CHECK_UPDATE=false "$root/clients/pdm-client/env/bin/pdm" "$@"; }
    releases() { pdm export --no-hashes --no-extras "$@" | sed -nE 's/^([a-z0-9-]+)==([^ ;]+).*/\1@\2/p' | sort -u; }
    python_manifest '"requests[socks]"' '"pytest"'
    printf '\n[tool.pdm]\ndistribution = false\n' >> pyproject.toml
    python3 -m venv --without-pip .venv
    pdm lock --quiet --exclude-newer "$cutoff"
    pdm sync --quiet
    releases --prod > "$list.runtime.txt"
    releases | comm -13 "$list.runtime.txt" - | sed 's/$/ dev/' > "$list.scopes"
    sed 's/$/ ships/' "$list.runtime.txt" >> "$list.scopes"
}

once clients/pdm-client install_pdm
once more/pdm make_pdm
