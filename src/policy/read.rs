//! Checks one policy file and lays it over what it extends. Every error is collected, with its line.

use jiff::civil::Date;

use super::ban::Ban;
use super::clarify::Clarification;
use super::components::Declared;
use super::dismiss::Dismissal;
use super::lists::{self, Listing, Lists};
use super::place::{PathGlob, Place};
use super::spelling::did_you_mean;
use super::target::{PackageName, Target};
use super::waiver::Waiver;
use super::yaml::{self, PolicyError};
use super::{Decision, PathEntry, Policy, PolicyLine};
use crate::digest::{Algorithm, Hash};
use crate::inventory::Declaration;
use crate::rule::{Rule, Severity};
use crate::scope::Scope;
use crate::syntax::{Field, Node};

const FORMAT: &str = "1";
pub const TOP_KEYS: &[&str] = &[
    "licit",
    "extends",
    "project",
    "licenses",
    "scopes",
    "paths",
    "integrity",
    "require-files",
    "rules",
    "exclude",
    "waivers",
    "clarifications",
    "dismissals",
    "bans",
    "components",
];
const DECISIONS: [Decision; 3] = [Decision::Allow, Decision::Review, Decision::Deny];

pub struct PolicyParser {
    origin: PolicyLine,
    folder: Place,
    depth: usize,
    errors: Vec<PolicyError>,
}

/// A mapping whose keys have been checked.
struct Fields<'a> {
    line: u32,
    entries: Vec<&'a Field>,
}

impl<'a> Fields<'a> {
    /// A key with no value counts as left out.
    fn get(&self, key: &str) -> Option<&'a Node> {
        let entry = self.entries.iter().find(|entry| entry.key == key)?;
        Some(&entry.value).filter(|value| !value.is_null())
    }

    fn has(&self, key: &str) -> bool {
        self.entries.iter().any(|entry| entry.key == key)
    }

    fn items(&self, key: &str) -> &'a [Node] {
        self.get(key).map_or(&[], Node::one_or_many)
    }
}

/// A mapping's own entries, then those that a `<<` key merges in.
fn merged(node: &Node) -> Vec<&Field> {
    let own = node.fields().iter().filter(|entry| entry.key != "<<");
    own.chain(node.get("<<").one_or_many().iter().flat_map(merged)).collect()
}

fn not_one_of(wrong: &str, what: &str, known: &[&str]) -> String {
    let way_out = did_you_mean(wrong, known.iter().copied());
    format!(
        "`{wrong}` is not {what}{}",
        way_out.unwrap_or_else(|| format!("; use {}", known.join(", ")))
    )
}

impl PolicyParser {
    pub fn new(origin: PolicyLine, folder: Place, depth: usize) -> Self {
        Self { origin, folder, depth, errors: Vec::new() }
    }

    pub fn read(mut self, root: &Node, policy: &mut Policy) -> Vec<PolicyError> {
        // A later format's keys would only bury the one message that matters.
        if let Some(other) = root.get("licit").str().filter(|version| *version != FORMAT) {
            let cause = format!(
                "this licit reads format {FORMAT}, not `{other}`; write `licit: {FORMAT}`, or upgrade licit"
            );
            return vec![PolicyError { line: root.get("licit").line, cause }];
        }
        let top = self.fields(Some(root), "a policy", TOP_KEYS);
        if top.get("licit").and_then(Node::str).is_none() {
            self.reject(
                root.line,
                format!("the key `licit` has no value; start with `licit: {FORMAT}`"),
            );
        }
        self.text(top.get("extends"));
        if self.errors.is_empty() && top.get("extends").is_none() && top.get("licenses").is_none() {
            self.reject(
                root.line,
                "there is neither `extends` nor `licenses`; add `extends: default`".into(),
            );
        }
        self.project(top.get("project"), policy);
        self.lists(top.get("licenses"), &mut policy.licenses);
        let scopes = self.fields(top.get("scopes"), "`scopes`", &Scope::ALL.map(Scope::name));
        for scope in Scope::ALL {
            self.lists(scopes.get(scope.name()), policy.scopes.entry(scope).or_default());
        }
        self.integrity(top.get("integrity"), policy);
        policy.require_files = self.flag(top.get("require-files")).unwrap_or(policy.require_files);
        self.rules(top.get("rules"), policy);
        policy.paths.extend(top.items("paths").iter().filter_map(|item| self.path_entry(item)));
        policy.exclude.extend(top.items("exclude").iter().filter_map(|item| self.glob(Some(item))));
        policy.waivers.extend(top.items("waivers").iter().filter_map(|item| self.waiver(item)));
        let clarifications = top.items("clarifications").iter();
        policy.clarifications.extend(clarifications.filter_map(|item| self.clarification(item)));
        policy
            .dismissals
            .extend(top.items("dismissals").iter().filter_map(|item| self.dismissal(item)));
        policy.bans.extend(top.items("bans").iter().filter_map(|item| self.ban(item)));
        policy
            .components
            .extend(top.items("components").iter().filter_map(|item| self.component(item)));
        self.errors.sort_by_key(|error| error.line);
        self.errors
    }

    fn project(&mut self, node: Option<&Node>, policy: &mut Policy) {
        let known = ["license", "name", "version", "supplier", "author", "source-contact"];
        let fields = self.fields(node, "`project`", &known);
        let keys = &mut policy.project;
        let texts = [
            ("name", &mut keys.name),
            ("version", &mut keys.version),
            ("supplier", &mut keys.supplier),
            ("author", &mut keys.author),
            ("source-contact", &mut keys.source_contact),
        ];
        for (key, slot) in texts {
            *slot = self.text(fields.get(key)).map(str::to_owned).or(slot.take());
        }
        let node = fields.get("license");
        if let Some((license, node)) = self.parse(node, lists::license).zip(node) {
            keys.license = Some((license, self.at(node)));
        }
    }

    fn lists(&mut self, node: Option<&Node>, into: &mut Lists) {
        let fields =
            self.fields(node, "the licence lists", &["allow", "review", "deny", "unlisted"]);
        into.has_allow_list |= fields.has("allow");
        for decision in DECISIONS {
            for item in fields.items(decision.name()) {
                let (origin, depth) = (self.at(item), self.depth);
                self.parse(Some(item), |written| into.add(written, decision, &origin, depth));
            }
        }
        let node = fields.get("unlisted");
        if let Some((decision, node)) =
            self.choice(node, "a decision", &DECISIONS, Decision::name).zip(node)
        {
            let because = format!("`unlisted: {}` ({})", decision.name(), self.at(node)).into();
            into.unlisted = Some(Listing { decision, because });
        }
    }

    fn path_entry(&mut self, node: &Node) -> Option<PathEntry> {
        let fields = self.fields(Some(node), "an entry of `paths`", &["glob", "scope", "licenses"]);
        self.require(&fields, "an entry of `paths`", &["glob"]);
        let mut licenses = Lists::default();
        self.lists(fields.get("licenses"), &mut licenses);
        let scope = self.choice(fields.get("scope"), "a scope", &Scope::ALL, Scope::name);
        Some(PathEntry { glob: self.glob(fields.get("glob"))?, scope, licenses })
    }

    fn integrity(&mut self, node: Option<&Node>, policy: &mut Policy) {
        let fields = self.fields(node, "`integrity`", &["minimum", "registries"]);
        let minimum = self.choice(
            fields.get("minimum"),
            "a hash algorithm",
            &Algorithm::ALL,
            Algorithm::name,
        );
        policy.minimum = minimum.or(policy.minimum);
        if fields.get("registries").is_some() {
            let registry = |written: &str| match written.contains(['*', ' ', ',']) {
                true => Err("a registry is one host or one URL prefix, with no wildcard".into()),
                false => Ok(written.to_owned()),
            };
            let listed = fields
                .items("registries")
                .iter()
                .filter_map(|item| self.parse(Some(item), registry));
            policy.registries.get_or_insert_default().extend(listed);
        }
    }

    fn rules(&mut self, node: Option<&Node>, policy: &mut Policy) {
        let fields = self.fields(node, "`rules`", &Rule::ALL.map(Rule::name));
        let levels = [Some(Severity::Error), Some(Severity::Warning), None];
        let name = |level: Option<Severity>| level.map_or("off", Severity::name);
        for rule in Rule::ALL {
            if let Some(level) = self.choice(fields.get(rule.name()), "a severity", &levels, name) {
                policy.rules.insert(rule, level);
            }
        }
    }

    fn waiver(&mut self, node: &Node) -> Option<Waiver> {
        let keys = [
            "package",
            "path",
            "rule",
            "license",
            "conditional",
            "scope",
            "evidence",
            "reason",
            "expires",
        ];
        let fields = self.fields(Some(node), "a waiver", &keys);
        self.require(&fields, "a waiver", &["rule", "reason"]);
        let target = self.target(&fields, "a waiver");
        let rule = self.choice(fields.get("rule"), "a rule", &Rule::ALL, Rule::name);
        if rule.is_some_and(Rule::is_about_waivers) {
            self.reject(node.line, "a waiver cannot be waived; change or delete it".into());
        }
        let license = self.parse(fields.get("license"), lists::license);
        let only_conditional = self.flag(fields.get("conditional")).unwrap_or(false);
        let scope = self.choice(fields.get("scope"), "a scope", &Scope::ALL, Scope::name);
        let evidence = self.evidence(&fields);
        let expires = self.parse(fields.get("expires"), |written| {
            written
                .parse::<Date>()
                .map_err(|_| format!("`{written}` is not a date; write it as YYYY-MM-DD"))
        });
        let reason = self.text(fields.get("reason"))?.to_owned();
        Some(Waiver {
            target: target?,
            rule: rule?,
            license,
            only_conditional,
            scope,
            evidence,
            reason,
            expires,
            origin: self.at(node),
        })
    }

    fn clarification(&mut self, node: &Node) -> Option<Clarification> {
        let keys = ["package", "path", "license", "evidence", "reason"];
        let fields = self.fields(Some(node), "a clarification", &keys);
        self.require(&fields, "a clarification", &["license", "evidence", "reason"]);
        let target = self.target(&fields, "a clarification");
        let license = self.parse(fields.get("license"), lists::license);
        let evidence = self.evidence(&fields);
        let reason = self.text(fields.get("reason"))?.to_owned();
        Some(Clarification {
            target: target?,
            license: license?,
            evidence: evidence?,
            reason,
            origin: self.at(node),
        })
    }

    fn dismissal(&mut self, node: &Node) -> Option<Dismissal> {
        let fields =
            self.fields(Some(node), "a dismissal", &["package", "path", "evidence", "reason"]);
        self.require(&fields, "a dismissal", &["evidence", "reason"]);
        let (target, evidence) = (self.target(&fields, "a dismissal"), self.evidence(&fields));
        let reason = self.text(fields.get("reason"))?.to_owned();
        Some(Dismissal { target: target?, evidence: evidence?, reason, origin: self.at(node) })
    }

    fn ban(&mut self, node: &Node) -> Option<Ban> {
        let fields = self.fields(Some(node), "a ban", &["package", "reason"]);
        self.require(&fields, "a ban", &["package", "reason"]);
        let package = self.parse(fields.get("package"), PackageName::parse);
        let reason = self.text(fields.get("reason"))?.to_owned();
        Some(Ban { package: package?, reason, origin: self.at(node) })
    }

    fn component(&mut self, node: &Node) -> Option<Declared> {
        let keys = ["path", "name", "version", "license", "purl", "source", "own"];
        let fields = self.fields(Some(node), "a component", &keys);
        let is_own = self.flag(fields.get("own")).unwrap_or(false);
        self.require(&fields, "a component", &keys[..if is_own { 1 } else { 2 }]);
        let [name, version, source] =
            ["name", "version", "source"].map(|key| self.text(fields.get(key)).map(str::to_owned));
        let declaration = Declaration {
            name: name.filter(|_| !is_own),
            version,
            license: self.parse(fields.get("license"), lists::license),
            purl: self.parse(fields.get("purl"), |written| {
                PackageName::parse(written).map(|_| written.into())
            }),
            source,
        };
        Some(Declared { glob: self.glob(fields.get("path"))?, declaration, origin: self.at(node) })
    }

    fn evidence(&mut self, fields: &Fields) -> Option<String> {
        self.parse(fields.get("evidence"), |written| {
            let is_hash = |hex| Hash::hex(written, Algorithm::Sha256, hex).digest.is_ok();
            match written.strip_prefix("sha256:").is_some_and(is_hash) {
                true => Ok(written.to_ascii_lowercase()),
                false => Err("`evidence` is the sha256:… that `licit explain --evidence` or `licit audit --waivers` prints".into()),
            }
        })
    }

    fn target(&mut self, fields: &Fields, what: &str) -> Option<Target> {
        if fields.line > 0 && fields.get("package").or(fields.get("path")).is_none() {
            self.reject(fields.line, format!("{what} needs `package` or `path`"));
            return None;
        }
        let package = self.parse(fields.get("package"), PackageName::parse);
        let (path, folder) = (self.glob(fields.get("path")), self.folder.clone());
        Some(Target { package, path, folder, is_inherited: self.depth > 0 })
    }

    fn glob(&mut self, node: Option<&Node>) -> Option<PathGlob> {
        let folder = self.folder.clone();
        self.parse(node, |written| PathGlob::new(written, &folder))
    }

    fn at(&self, node: &Node) -> PolicyLine {
        PolicyLine { line: node.line, ..self.origin.clone() }
    }

    fn reject(&mut self, line: u32, cause: String) {
        self.errors.push(PolicyError { line, cause });
    }

    /// The line is 0 if `node` is absent or no mapping, so that nothing more is asked of it.
    fn fields<'a>(&mut self, node: Option<&'a Node>, what: &str, keys: &[&str]) -> Fields<'a> {
        if let Some(other) = node.filter(|node| !node.is_map()) {
            let keys = keys[..keys.len().min(4)].join(", ");
            self.reject(other.line, format!("{what} must be a mapping, with keys such as {keys}"));
        }
        let node = node.filter(|node| node.is_map());
        let entries = node.map(merged).unwrap_or_default();
        for entry in entries.iter().filter(|entry| !keys.contains(&entry.key.as_str())) {
            self.reject(entry.line, not_one_of(&entry.key, &format!("a key of {what}"), keys));
        }
        Fields { line: node.map_or(0, |node| node.line), entries }
    }

    fn require(&mut self, fields: &Fields, what: &str, keys: &[&str]) {
        for key in keys.iter().filter(|key| fields.line > 0 && fields.get(key).is_none()) {
            self.reject(fields.line, format!("{what} needs `{key}`"));
        }
    }

    fn text<'a>(&mut self, node: Option<&'a Node>) -> Option<&'a str> {
        let node = node?;
        let text = node.str().map(str::trim).filter(|text| !text.is_empty());
        if text.is_none() {
            let cause = match node.fields().first() {
                Some(entry) => format!(
                    "one value is expected; remove the space after `{}:`, or add quotes",
                    entry.key
                ),
                None if node.is_list() => "one value is expected, not a list".into(),
                None => "the value is empty; fill it in".into(),
            };
            self.reject(node.line, cause);
        }
        text
    }

    fn parse<T>(
        &mut self,
        node: Option<&Node>,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Option<T> {
        let (text, line) = (self.text(node)?, node?.line);
        parse(text).map_err(|cause| self.reject(line, cause)).ok()
    }

    fn flag(&mut self, node: Option<&Node>) -> Option<bool> {
        node.and_then(Node::str).and_then(yaml::switch).or_else(|| {
            self.choice(node, "a switch", &[true, false], |on| if on { "true" } else { "false" })
        })
    }

    fn choice<T: Copy>(
        &mut self,
        node: Option<&Node>,
        what: &str,
        all: &[T],
        name: impl Fn(T) -> &'static str,
    ) -> Option<T> {
        self.parse(node, |written| {
            let names = || all.iter().map(|&one| name(one)).collect::<Vec<_>>();
            all.iter()
                .copied()
                .find(|&one| name(one) == written)
                .ok_or_else(|| not_one_of(written, what, &names()))
        })
    }
}
