//! What a project asks for, in pyproject.toml and in the files of setuptools.

use std::sync::LazyLock;

use regex::Regex;

use super::release::canonical_name;
use super::requirement;
use crate::ecosystem::prelude::*;
use crate::scope::is_development;

/// Words that name a group of tools, besides those that mean development everywhere.
const TOOL_WORDS: &str = "bench benchmarks build check checks cov coverage debug devel docstrings documentation \
    e2e examples fmt format formatting fuzz linter linters linting mkdocs mypy nox pre profiling publish pyright \
    pytest qa quality release ruff sphinx style tooling tools tox type typecheck types typing";

/// A string in Python, or the end of a list.
static LIST_TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""[^"]*"|'[^']*'|\]"#).expect("the pattern is valid"));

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
        .chain([(tool.get("uv").get("dev-dependencies"), Scope::Dev)])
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
    let own_name = project.get("name").str().or(poetry.get("name").str());
    requests.retain(|request| request.name != "python" && Some(request.name.as_str()) != own_name);
    let is_kept_elsewhere = project.get("dynamic").strings().any(|key| key == "dependencies")
        && poetry.get("dependencies").is_null();
    requests.extend(is_kept_elsewhere.then(|| Request::unnamed(project.get("dynamic").line)));
    requests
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

/// `install_requires` in setup.cfg, or in setup.py, which is read and never run.
pub fn setup_requests(text: &str) -> Requests {
    let mut lines = numbered_lines(text).skip_while(|(line, _)| {
        !line.contains("install_requires") || line.trim_start().starts_with('#')
    });
    let Some((first, line)) = lines.next() else { return Ok(Vec::new()) };
    let value = first.split_once("install_requires").unwrap_or_default().1;
    let value = value.trim_start_matches(['=', ':', ' ', '"', '\'']);
    let rest = lines.map(|(line, _)| line.split('#').next().unwrap_or_default());
    let written: Vec<&str> = match value.strip_prefix('[') {
        Some(list) if list.trim_start().starts_with(']') => return Ok(Vec::new()),
        Some(list) => {
            let tokens =
                std::iter::once(list).chain(rest).flat_map(|line| LIST_TOKEN.find_iter(line));
            let strings = tokens.map(|token| token.as_str()).take_while(|token| *token != "]");
            strings.map(|string| &string[1..string.len() - 1]).collect()
        }
        None if value.is_empty() => rest.take_while(|it| it.starts_with([' ', '\t'])).collect(),
        None => Vec::new(),
    };
    let named: Vec<_> =
        written.iter().filter_map(|it| requirement::request(it, Scope::Runtime, line)).collect();
    Ok(if named.is_empty() { vec![Request::unnamed(line)] } else { named })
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
        request.condition.contains("python")
            || !request.condition.is_empty() && was_seen(&request.name)
    });
}
