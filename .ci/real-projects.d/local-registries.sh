# Bundler and Composer, each with three packages from a registry on the disk: web needs codec, and mock is for tests.

if ! command -v bundle > /dev/null || ! command -v composer > /dev/null; then
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    $as_root apt-get install -qq --yes --no-install-recommends bundler composer php-zip > /dev/null
fi
mit=$root/app/web/node_modules/ms/license.md

make_bundler() {
    local registry=$root/caches/gem-registry
    mkdir -p "$registry/gems" "$registry/source"
    for gem in web codec mock; do
        (
            cd "$registry/source" && cp "$mit" LICENSE
            cat > "$gem.gemspec" <<RUBY
Gem::Specification.new("$gem", "1.2.0") do |gem|
  gem.summary, gem.authors, gem.license, gem.files = "An example", ["Ada Example"], "MIT", ["LICENSE"]
  gem.add_dependency "codec", "~> 1.0" if gem.name == "web"
end
RUBY
            gem build --silent "$gem.gemspec" --output "../gems/$gem-1.2.0.gem"
        )
    done
    gem generate_index --silent --directory "$registry"
    printf 'source "file://%s"\ngem "web"\ngroup(:test) { gem "mock" }\n' "$registry" > Gemfile
    bundle config set --local path vendor/bundle
    bundle install --quiet
    listed() { bundle list "$@" | sed -n 's/^  \* \(.*\) (\(.*\))/\1@\2/p' | grep -v '^bundler@'; }
    { listed | sed 's/$/ dev/' && listed --without-group test | sed 's/$/ ships/'; } > "$list.scopes"
}

make_composer() {
    local registry=$root/caches/composer-registry
    export COMPOSER_ALLOW_SUPERUSER=1
    for package in web codec mock; do
        mkdir -p "$registry/$package"
        (
            cd "$registry/$package" && cp "$mit" LICENSE
            needs=$([ "$package" != web ] || echo '"example/codec": "^1.0"')
            echo '{"name": "example/'$package'", "version": "1.2.0", "license": "MIT", "require": {'"$needs"'}}' > composer.json
            python3 -m zipfile --create "../$package.zip" composer.json LICENSE
        )
    done
    cat > composer.json <<JSON
{
  "name": "example/shop", "license": "MIT",
  "repositories": [{"type": "artifact", "url": "$registry"}, {"packagist": false}],
  "require": {"example/web": "^1.0"}, "require-dev": {"example/mock": "^1.0"}
}
JSON
    composer install --quiet --no-scripts --no-plugins
    listed() { composer show --locked "$@" | awk '{ print $1 "@" $2 }'; }
    { listed | sed 's/$/ dev/' && listed --no-dev | sed 's/$/ ships/'; } > "$list.scopes"
}

once more/bundler make_bundler
once more/composer make_composer
