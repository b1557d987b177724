# What a file's name and folder say about its role. Case does not matter.

# The words of a name, which are parted by `-`, `_`, `.` and spaces.
words:
  # First or last in the name.
  license: [license, licence, copying, copyright, unlicense, eula, legal, terms, lizenz]
  # Anywhere in the name of a document that would otherwise be a licence file.
  about_licenses: [rules, faq, policy, check, checker, checks, template, templates, key, keys, guide, howto, exclusions, api]
  # Anywhere in the name, also inside a longer word.
  notices:
    [notice, thirdparty, third, 3rd, attribution, bundled, licenses, licences, licensing, dependencies, vendored, patents,
     acknowledg, credits]
  readme: [readme, description, modelcard]
  changelog: [changelog, changes, history, news, releases, release, releasenotes, relnotes, whatsnew, fontlog, upgrading, migration]
  credits: [authors, contributors, contributing, maintainers, thanks, dco, cla, conduct, governance, humans, citation]
  api_description: [openapi, swagger, asyncapi]
  # The whole name of a document.
  guide: [install, packagers, todo, faq, hacking, porting, bugs, coding_style, building]
  # A whole name. `.in` or a document's extension may follow it.
  tooling:
    [makefile, gnumakefile, configure, cmakelists, dockerfile, doxyfile, jenkinsfile, meson.build, ltmain.sh, autogen.sh, libtool,
     depcomp, compile, missing, ylwrap, test-driver, ar-lib, config.rpath]
  # The start of a name. Only a program reads a command line, so a bundled library has no use for these.
  side_programs: [getopt]
  # A whole name. The file says where the code in its folder comes from.
  provenance:
    [README.chromium, README.fuchsia, README.android, README.google, README.v8, README.skia, README.webrtc, README.libvpx,
     README.pdfium, README.crashpad, README.openssl, README.vendor, README.third_party, README.version, README.upstream,
     METADATA, moz.yaml]

extensions:
  # A name with no extension, or one that is not in lower case, may be a document too.
  document: [txt, md, markdown, mdx, rst, adoc, rdoc, pod, org, textile, html, htm, rtf, text]
  # These are documentation whatever the file is called.
  documentation: [md, markdown, mdx, rst, adoc, rdoc, textile, ipynb, info]
  table: [csv, tsv]
  data: [json, jsonl, ndjson, geojson, csv, tsv, db, sqlite, po, pot, map]
  # A file with one of these is no licence file or changelog, whatever its name.
  code:
    [c, cc, cjs, cpp, cs, css, cts, dart, ejs, erb, ex, go, h, hbs, hpp, java, jinja, js, jsx, kt, license, lua, mjs, mts, php, pl, pm, proto, ps1,
     py, pyi, rb, rs, scala, scss, sh, sql, svg, swift, toml, ts, tsx, vue, xml, yaml, yml]
  # A library may come as one file of these kinds.
  library: [c, cc, cpp, cxx, h, hh, hpp, hxx, inl, m, mm, js, mjs, cjs, css, scss, ts, py, lua, rb, php, pm, go, rs, java, kt, swift, cs, zig]
  # A library in binary form.
  compiled: [so, a, dll, dylib, lib, wasm]
  header: [h, hh, hpp, hxx]
  font: [ttf, otf, ttc, woff, woff2, eot]
  tooling: [m4, am, ac, cmake, mk, guess, sub, bazel, bzl, gradle]

folders:
  # Each holds the texts of licences.
  licenses: [licenses, licences]
  # What lies below these is not the project's own.
  others: [third-party, third_party, vendor]
  test_data:
    [testdata, test_data, test-data, testfiles, test_files, test-files, testcases, test_cases, test-cases, fixture, fixtures,
     __fixtures__, test-fixtures, test_fixtures, __snapshots__, test-resources, test_resources, test_vectors, test-vectors]
  # The rest count in a dependency only, which is used without them. A project ships all of its own.
  tests:
    [test, tests, __tests__, __test__, __mocks__, testsuite, unittests, spec, e2e, t, fuzz, fuzzing, ossfuzz, example, examples, sample, samples,
     demo, demos, bench, benches, benchmark, benchmarks]
  documentation: [doc, docs, documentation, man]
  tooling: [build-aux, build_aux, build_tools, build-tools, m4, cmake, meson, packaging, .github, .circleci, ci]
  # These count below the licence file of a library that a dependency bundles, or below its `src`.
  side_programs: [contrib, extra, extras, programs, scripts, tools]
  # What lies right below one of these is a vendored component, unless the project holds it.
  third_party: [third_party, third-party, thirdparty, 3rdparty, 3rd_party, 3rd-party, _third_party, vendored, _vendor, _vendored]
  # These may also be about a product's vendors or interfaces, so a licence statement must bear it out.
  vendoring: [vendor, vendors, external, externals, extern, _extern, deps, dependencies, bundled, subprojects, submodules]
  # These hold the project's own libraries as often as other people's.
  libraries: [lib, libs, libraries, ext, contrib]
  # These are parts of a library, and never its name.
  layout: [src, source, sources, include, inc, lib, dist, js, css, javascript, javascripts, stylesheets, assets, fonts, c, cpp]
  # Beside vendored components, these hold what the project adds to them.
  glue: [patches, cmake, bazel, build_defs, toolchains, licenses, licences, scripts, tools, build, bin, config, tests, test, docs, doc]
