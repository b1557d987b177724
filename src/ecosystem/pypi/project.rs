//! What a project asks for, in pyproject.toml and in the files of setuptools.

use std::sync::LazyLock;

use regex::Regex;

use super::release::{canonical_name, may_admit};
use super::requirement;
use crate::ecosystem::prelude::*;
use crate::scope::is_development;

/// Words that name a group of tools, besides those that mean development everywhere.
const TOOL_WORDS: &str = "bench benchmarks build check checks cov coverage debug devel docstrings documentation \
    e2e examples fmt format formatting fuzz linter linters linting mkdocs mypy nox pre profiling publish pyright \
    pytest qa quality release ruff sphinx style tooling tools tox type typecheck types typing";

/// A string in Python, the end of a list, or a word of code.
static LIST_TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""[^"]*"|'[^']*'|\]|\w+"#).expect("the pattern is valid"));

/// A group ships unless its name says that it is for development.
pub fn group_scope(group: &str) -> Scope {
    let is_for_tools =
        |word: &str| is_development(word) || TOOL_WORDS.split_whitespace().any(|it| it == word);
    let group = canonical_name(group);
    let ships = group.split('-').any(|word| word.starts_with("prod"))
        || !group.split('-').any(is_for_tools);
    if ships { Scope::Runtime } else { Scope::Dev }
}

/// What a pyproject.toml asks for, in the standard tables and in Poetry's.
pub fn requests(manifest: &Node) -> Vec<Request> {
    let (project, tool, groups) =
        (manifest.get("project"), manifest.get("tool"), manifest.get("dependency-groups"));
    let mut lists: Vec<_> = std::iter::once((project.get("dependencies"), Scope::Runtime))
        .chain(project.get("optional-dependencies").children().map(|list| (list, Scope::Optional)))
        .chain(groups.fields().iter().map(|group| (&group.value, group_scope(&group.key))))
        .chain([(tool.get("flit").get("metadata").get("requires"), Scope::Runtime)])
        .chain([(tool.get("uv").get("dev-dependencies"), Scope::Dev)])
        .chain(tool.get("pdm").get("dev-dependencies").children().map(|list| (list, Scope::Dev)))
        .collect();
    // A group that ships brings along those that it includes.
    let (mut included, mut next) = (HashSet::default(), 0);
    while let Some(&(list, scope)) = lists.get(next) {
        let names = list.items().iter().filter_map(|item| item.get("include-group").str());
        let names = names.filter(|name| scope == Scope::Runtime && included.insert(*name));
        lists.extend(names.map(|name| (groups.get(name), scope)));
        next += 1;
    }
    let items =
        lists.into_iter().flat_map(|(list, scope)| list.items().iter().map(move |it| (it, scope)));
    let mut requests: Vec<_> =
        items.filter_map(|(it, scope)| requirement::request(it.str()?, scope, it.line)).collect();

    let poetry = tool.get("poetry");
    let groups = poetry.get("group").fields().iter();
    let tables = groups.map(|group| (group.value.get("dependencies"), group_scope(&group.key)));
    for (table, scope) in tables.chain([
        (poetry.get("dependencies"), Scope::Runtime),
        (poetry.get("dev-dependencies"), Scope::Dev),
    ]) {
        requests.extend(requests_in(table, scope).map(|request| {
            let fields = table.get(&request.name);
            let is_optional = fields.get("optional").is_true();
            let scope = scope.max(if is_optional { Scope::Optional } else { Scope::Runtime });
            Request { scope, condition: poetry_condition(fields), ..request }
        }));
    }
    let own_name = project.get("name").str().or(poetry.get("name").str()).map(canonical_name);
    requests.retain(|request| {
        request.name != "python" && Some(canonical_name(&request.name)) != own_name
    });
    for key in
        project.get("dynamic").items().iter().filter(|_| poetry.get("dependencies").is_null())
    {
        let scope = [("dependencies", Scope::Runtime), ("optional-dependencies", Scope::Optional)]
            .into_iter()
            .find(|(name, _)| key.str() == Some(name));
        requests.extend(scope.map(|(_, scope)| Request { scope, ..Request::unnamed(key.line) }));
    }
    requests
}

/// Whether pyproject.toml takes the project's own dependencies from this requirements file.
pub fn lists_dependencies(source: &LockSource) -> bool {
    source.nearest("pyproject.toml").is_some_and(|(path, text)| {
        let manifest =
            syntax::readable(syntax::toml(if text.contains("dynamic") { &text } else { "" }));
        let files =
            manifest.get("tool").get("setuptools").get("dynamic").get("dependencies").get("file");
        files.strings().any(|file| path.folder().join(file) == source.file.path)
    })
}

/// The conditions in Poetry's table for one dependency, or in its list of such tables.
pub fn poetry_condition(dependency: &Node) -> String {
    let fields = dependency.one_or_many().iter().flat_map(Node::fields);
    let conditions =
        fields.filter(|field| ["python", "platform", "markers"].contains(&field.key.as_str()));
    conditions
        .map(|field| format!("{} {} ", field.key, field.value.str().unwrap_or_default()))
        .collect()
}

/// What setup.cfg asks for, or setup.py, which is read and never run.
pub fn setup_requests(text: &str) -> Requests {
    let lines = || {
        numbered_lines(text)
            .map(|(line, number)| (line.split('#').next().unwrap_or_default(), number))
    };
    let has_extras =
        |(line, _): &(&str, u32)| line.contains("extras_require") && !line.contains("{}");
    let extras = lines()
        .find(has_extras)
        .map(|(_, line)| Request { scope: Scope::Optional, ..Request::unnamed(line) });
    let mut rest = lines().skip_while(|(line, _)| !line.contains("install_requires"));
    let Some((first, line)) = rest.next() else { return Ok(extras.into_iter().collect()) };
    let value = first.split_once("install_requires").unwrap_or_default().1;
    let (value, rest) =
        (value.trim_start_matches(['=', ':', ' ', '"', '\'']), rest.map(|(line, _)| line));
    let written: Option<Vec<&str>> = match value.strip_prefix('[') {
        Some(list) => {
            let tokens =
                std::iter::once(list).chain(rest).flat_map(|line| LIST_TOKEN.find_iter(line));
            let items = tokens.map(|token| token.as_str()).take_while(|token| *token != "]");
            items.map(|item| item.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])).collect()
        }
        None if value.is_empty() => Some(
            rest.take_while(|it| it.starts_with([' ', '\t']))
                .filter(|it| !it.trim().is_empty())
                .collect(),
        ),
        None => None,
    };
    let named = written.and_then(|all| {
        all.iter().map(|it| requirement::request(it, Scope::Runtime, line)).collect()
    });
    let requests: Vec<_> = named.unwrap_or_else(|| vec![Request::unnamed(line)]);
    Ok(requests.into_iter().chain(extras).collect())
}

/// The pyproject.toml beside a lockfile, with its path.
pub fn manifest(source: &LockSource) -> Option<(LocationBuf, Node)> {
    source
        .beside("pyproject.toml")
        .map(|(path, text)| (path, syntax::readable(syntax::toml(&text))))
}

/// A lockfile leaves out what no Python of the project needs. `was_seen` says that it knows of a request.
pub fn link_manifest(
    lock: &mut Lock,
    path: &Location,
    manifest: &Node,
    names: &Names,
    was_seen: impl Fn(&str) -> bool,
) {
    let tool = manifest.get("tool");
    let project = manifest.get("project");
    for sources in [
        tool.get("uv"),
        tool.get("poetry").get("source"),
        tool.get("poetry").get("dependencies"),
        project.get("dependencies"),
    ] {
        lock.configure_hosts(sources);
    }
    lock.link_requests(path, &requests(manifest), names, |request| {
        !request.condition.is_empty()
            && (was_seen(&request.name) || needs_other_python(manifest, &request.condition))
    });
}

/// Whether a condition holds for none of the versions of Python that the project runs on.
fn needs_other_python(manifest: &Node, condition: &str) -> bool {
    static TEST: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"\bpython(?:_version|_full_version)? *([<>=!~^]*) *['"]?(\d[\d.*]*)"#)
            .expect("the pattern is valid")
    });
    let as_range = |written: &str| match written.strip_prefix('^') {
        Some(lowest) => format!(">={lowest}"),
        None if written.starts_with(char::is_numeric) => format!("=={written}"),
        None => written
            .strip_prefix('~')
            .filter(|it| !it.starts_with('='))
            .map_or(written.into(), |it| format!("=={it}.*")),
    };
    let supported = manifest.get("project").get("requires-python").str();
    let supported =
        supported.or(manifest.get("tool").get("poetry").get("dependencies").get("python").str());
    // Without a stated range, it is not known which Python the lockfile was made for.
    let Some(supported) = supported.map(as_range) else { return TEST.is_match(condition) };
    let mut versions = (0..40)
        .map(|minor| format!("3.{minor}"))
        .filter(|it| may_admit(&supported, it) || may_admit(&supported, &format!("{it}.99")));
    let holds = |version: &String, tests: &str| {
        TEST.captures_iter(tests)
            .all(|it| may_admit(&as_range(&[&it[1], &it[2]].concat()), version))
    };
    !versions.any(|version| condition.split(" or ").any(|tests| holds(&version, tests)))
}

/// The files in which setuptools finds the dependencies.
pub fn draws_on(tree: Tree, path: &Location, text: &str) -> Vec<Ground> {
    static LEAD: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^\s*(?:dependencies|optional-dependencies\.[\w-]+)\s*=\s*\{\s*file\b"#)
            .expect("the pattern is valid")
    });
    files_after(&LEAD, tree, path, text)
}
