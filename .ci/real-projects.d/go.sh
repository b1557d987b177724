# A Go workspace whose modules share a replacement, and in which one has a tool.

make_go_workspace() {
    export GOFLAGS=-modcacherw GOTOOLCHAIN=local
    mkdir api money
    printf 'module example.com/shop/money\n\ngo 1.25\n\nrequire github.com/google/uuid v1.6.0\n' > money/go.mod
    printf 'package money\n\nimport _ "github.com/google/uuid"\n' > money/money.go
    printf 'module example.com/shop/api\n\ngo 1.25\n\nrequire github.com/spf13/cobra v1.10.2\n' > api/go.mod
    printf 'package main\n\nimport _ "github.com/spf13/cobra"\n\nfunc main() {}\n' > api/main.go
    (cd money && go mod tidy)
    (cd api && go get -tool golang.org/x/tools/cmd/stringer@v0.46.0 && go mod tidy)
    go work init api money
    go mod download
    local format='{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}}{{end}}{{end}}'
    for os in linux windows; do GOOS=$os go list -deps -f "$format" ./api/... ./money/...; done | sort -u > "$list.ships"
    go list -deps -f "$format" tool | sort -u | comm -23 - "$list.ships" | sed 's/$/ dev/' > "$list.scopes"
    sed 's/$/ ships/' "$list.ships" >> "$list.scopes"
    touch "$list.archives"
}

once more/go-workspace make_go_workspace
