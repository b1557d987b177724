# Dart's pub, with a repository on loopback, so that pub itself writes the lockfile and fills its cache.

install_dart() {
    micromamba create --quiet --yes --prefix "$PWD/sdk" --channel conda-forge dart-sdk=3.12.1
}

# A folder, the package's name, and the rest of its pubspec as JSON.
dart_package() {
    mkdir -p "$1"
    echo "{\"name\": \"$2\", \"version\": \"1.0.0\", \"environment\": {\"sdk\": \"^3.6.0\"}, $3}" > "$1/pubspec.yaml"
    cp "$here/../LICENSE-MIT" "$1/LICENSE"
}

make_dart() {
    local served=$root/caches/pub-repository sdk=$root/dart-client/sdk/bin
    rm -rf "$served" "$PUB_CACHE"
    dart_package "$served/source/quill" quill '"dependencies": {"atoms": "any"}, "dev_dependencies": {"matchers": "any"}'
    dart_package "$served/source/probe" probe '"dependencies": {"atoms": "any", "matchers": "any"}'
    for name in atoms matchers ledger wire lints; do
        dart_package "$served/source/$name" $name '"dependencies": {}'
    done
    dart_package "$served/tools/pkgs/icons" icons '"dependencies": {"wire": "any"}'
    mv "$served/tools/pkgs/icons/LICENSE" "$served/tools"
    git -C "$served/tools" init --quiet --initial-branch=main
    git -C "$served/tools" add .
    git -C "$served/tools" -c user.name='Ada Example' -c user.email=ada@example.com commit --quiet --message Start

    openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=localhost -addext subjectAltName=DNS:localhost \
        -keyout "$served/key.pem" -out "$served/cert.pem" 2> /dev/null
    python3 "$here/real-projects.d/dart-registry.py" "$served" &
    trap "kill $!" EXIT
    until [ -s "$served/port" ]; do kill -0 $! && sleep 0.1 || return; done
    export PUB_HOSTED_URL=https://localhost:$(cat "$served/port") DART_SUPPRESS_ANALYTICS=true
    # `dart` does not hand a certificate on to pub, so its runtime is called in its place.
    pub() { "$sdk/dartaotruntime" --root-certs-file="$served/cert.pem" "$sdk/snapshots/dartdev_aot.dart.snapshot" pub "$@"; }

    dart_package . shop '"workspace": ["admin"], "dev_dependencies": {"probe": "any"}, "dependencies": {
        "quill": "any", "icons": {"git": {"url": "file://'"$served"'/tools", "path": "pkgs/icons"}}}'
    dart_package admin admin '"resolution": "workspace", "dependencies": {"ledger": "any"}, "dev_dependencies": {"lints": "any"}'
    pub get > /dev/null
    pub deps --no-dev --style compact > "$list.runtime.txt"
    pub deps --style compact | sed -n 's/^- \(\S*\) \(\S*\).*/\1 \2/p' | sort -u | while read -r name version; do
        grep -q "^- $name " "$list.runtime.txt" && echo "$name@$version ships" || echo "$name@$version dev"
    done > "$list.scopes"
}

once dart-client install_dart
once more/dart make_dart
