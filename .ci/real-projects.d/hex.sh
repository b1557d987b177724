# rebar3 with a repository on loopback, and Mix and Gleam with git dependencies.

install_hex_clients() {
    micromamba create --quiet --yes --prefix "$PWD/beam" --channel conda-forge elixir=1.19.5 erlang=29.0.1 gleam=1.14.0
    # Debian's rebar3 does not load in the newest Erlang.
    micromamba create --quiet --yes --prefix "$PWD/otp" --channel conda-forge erlang=27.3
    apt-get download --quiet=2 rebar3=3.19.0-1 2> /dev/null || { apt-get update --quiet=2 && apt-get download rebar3=3.19.0-1; }
    dpkg --extract rebar3_*.deb rebar3
}

# Commits a package's manifest, which comes on standard input, to a new repository, and prints that one's address.
hex_repository() {
    local folder=$root/caches/hex-git/$1
    rm -rf "$folder" && mkdir -p "$folder"
    cat > "$folder/$2"
    cp "$here/../LICENSE-MIT" "$folder/LICENSE"
    git -C "$folder" init --quiet --initial-branch=main
    git -C "$folder" add .
    git -C "$folder" -c user.name='Ada Example' -c user.email=ada@example.com commit --quiet --message Start
    echo "file://$folder"
}

# An application's name, its dependencies, and further settings.
mix_project() {
    cat <<ELIXIR
defmodule ${1^}.MixProject do
  use Mix.Project
  def project, do: [${3:-app: :$1}, version: "1.0.0", deps: deps(), package: [licenses: ["MIT"]]]
  defp deps do
    [${2:-}]
  end
end
ELIXIR
}

make_mix() {
    export PATH=$root/hex-clients/beam/bin:$PATH MIX_HOME=$root/caches/mix LC_ALL=C.UTF-8
    local atoms matchers quill probe
    atoms="{:atoms, git: \"$(mix_project atoms | hex_repository atoms mix.exs)\"}"
    matchers="{:matchers, git: \"$(mix_project matchers | hex_repository matchers mix.exs)\"}"
    quill=$(mix_project quill "$atoms, ${matchers%\}}, only: :test}" | hex_repository quill mix.exs)
    probe=$(mix_project probe "$atoms, $matchers" | hex_repository probe mix.exs)
    mkdir -p apps/{web,core}
    mix_project shop "" 'apps_path: "apps"' > mix.exs
    mix_project core "{:quill, git: \"$quill\"}" > apps/core/mix.exs
    mix_project web "{:core, in_umbrella: true}, {:probe, git: \"$probe\", only: [:dev, :test]}" > apps/web/mix.exs
    mix deps.get &> "$list.log" || { cat "$list.log"; return 1; }
    MIX_ENV=prod mix deps > "$list.runtime.txt"
    mix deps | sed -n 's/^\* \(\S*\) .*(file:.*/\1/p' | while read -r name; do
        grep -q "^\* $name " "$list.runtime.txt" && scope=ships || scope=dev
        echo "$name@$(git -C "deps/$name" rev-parse HEAD) $scope"
    done > "$list.scopes"
    # Git commits no files of a repository inside another, and the check needs them in a revision.
    rm -rf deps/*/.git
}

make_rebar() {
    export PATH=$root/hex-clients/otp/bin:$PATH REBAR_GLOBAL_CONFIG_DIR=$root/caches/rebar3 REBAR_COLOR=none
    local served=$root/caches/hex-repository rebar=$root/hex-clients/rebar3/usr/bin/rebar3 port
    rm -rf "$served" "$REBAR_CACHE_DIR" && mkdir -p "$served" src
    openssl genrsa -traditional -out "$served/key.pem" 2048 2> /dev/null
    escript "$here/real-projects.d/hex-registry.escript" "$rebar" "$served" "$here/../LICENSE-MIT"
    # rebar3 refuses a download that has no ETag.
    env -C "$served" python3 -u -c 'import http.server as http
class Handler(http.SimpleHTTPRequestHandler):
    def end_headers(self):
        self.send_header("ETag", "\"1\"")
        super().end_headers()
http.test(Handler, port=0, bind="127.0.0.1")' > "$served/log" 2> /dev/null &
    trap "kill $!" EXIT
    until port=$(grep -oP 'port \K\d+' "$served/log"); do kill -0 $! && sleep 0.1 || return; done
    echo '{application, shop, [{vsn, "1.0.0"}, {licenses, ["MIT"]}]}.' > src/shop.app.src
    cat > rebar.config <<ERLANG
{deps, [quill, {ledger, "1.0.0"}]}.
{hex, [{repos, replace, [#{name => <<"shop">>, repo_url => <<"http://127.0.0.1:$port">>,
    repo_public_key => <<"$(openssl rsa -in "$served/key.pem" -pubout 2> /dev/null)">>}]}]}.
ERLANG
    escript "$rebar" get-deps &> "$list.log" || { cat "$list.log"; return 1; }
    escript "$rebar" tree | sed -n 's/.*─ \(\w*\)─\(\S*\) (hex package).*/\1@\2 ships/p' > "$list.scopes"
    touch "$list.archives"
}

# A package's name and the tables of its dependencies.
gleam_project() {
    printf 'name = "%s"\nversion = "1.0.0"\nlicences = ["MIT"]\n%b\n' "$1" "${2:-}"
}

make_gleam() {
    export PATH=$root/hex-clients/beam/bin:$PATH XDG_CACHE_HOME=$root/caches/gleam
    gleam_dependency() { echo "$1 = { git = \"$(gleam_project "$@" | hex_repository "gleam-$1" gleam.toml)\", ref = \"main\" }"; }
    gleam_project shop "[dependencies]\n$(gleam_dependency quill "[dependencies]\n$(gleam_dependency atoms)")
[dev-dependencies]\n$(gleam_dependency probe)" > gleam.toml
    gleam deps download &> "$list.log" || { cat "$list.log"; return 1; }
    # Gleam's list has no scopes.
    gleam deps list | awk '$2 ~ /^[0-9]/ && $1 != "shop" { print $1 "@" $2, ($1 == "probe" ? "dev" : "ships") }' > "$list.scopes"
    rm -rf build/packages/*/.git
}

once hex-clients install_hex_clients
once more/mix make_mix
once more/rebar make_rebar
once more/gleam make_gleam
