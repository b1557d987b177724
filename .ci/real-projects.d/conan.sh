# Conan 2. The recipes are local, so that Conan itself writes the lockfile and fills its cache.

install_conan() {
    python3 -m venv env
    env/bin/pip install --quiet --disable-pip-version-check conan==2.26.2
}

make_conan() {
    conan() { "$root/clients/conan-client/env/bin/conan" "$@" -vquiet; }
    create() {
        local folder=$root/caches/conan-recipes/$1
        mkdir -p "$folder" && cp "$here/../LICENSE-MIT" "$folder/LICENSE"
        cat > "$folder/conanfile.py" <<RECIPE
from conan import ConanFile
from conan.tools.files import copy

class Recipe(ConanFile):
    name = "$1"
    version = "1.0"
    license = "MIT"
    exports_sources = "LICENSE"
    ${2:-}

    def package(self):
        copy(self, "LICENSE", self.source_folder, f"{self.package_folder}/licenses")
RECIPE
        conan create --no-remote "$folder"
    }
    conan profile detect --force
    create squeeze
    create imaging 'requires = "squeeze/1.0"'
    create generator
    create checker
    printf '[requires]\nimaging/1.0\n[tool_requires]\ngenerator/1.0\n[test_requires]\nchecker/1.0\n' > conanfile.txt
    conan lock create --no-remote .
    conan graph info --no-remote --format json . | python3 -c 'import json, sys
for node in list(json.load(sys.stdin)["graph"]["nodes"].values())[1:]:
    scope = "build" if node["context"] == "build" else "dev" if node["test"] else "ships"
    print(node["name"] + "@" + node["version"], scope)' > "$list.scopes"
}

once clients/conan-client install_conan
once more/conan make_conan
