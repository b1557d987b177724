//! Finds the folders and single files that are somebody else's.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::folder::{Folder, findings, is_license_file};
use super::identity::{manifest_in, version_of};
use super::owner::{Owner, Whose};
use super::provenance;
use crate::db::roles::folders;
use crate::detect::release::{base_name, spelling, split_name};
use crate::inventory::coverage::SUBMODULES;
use crate::role::{self, FileRole, is_in};
use crate::store::{Location, LocationBuf};
use crate::walk::{File, Tree};

pub struct Component<'a> {
    /// Its folder, or its main file.
    pub place: &'a Location,
    /// Sorted, and without those of the components inside it.
    pub files: Vec<&'a File>,
    pub parent: Option<usize>,
    /// The family, if it is a font.
    pub font: Option<String>,
}

/// What the text files of a folder do not show.
#[derive(Default)]
pub struct Signs<'a> {
    /// The address of each submodule.
    pub submodules: HashMap<LocationBuf, String>,
    /// The families of the fonts in each folder, or in one right below it.
    fonts: HashMap<&'a Location, Vec<&'a str>>,
    /// The names of the workspaces' members.
    members: HashSet<String>,
}

impl<'a> Signs<'a> {
    pub fn of(tree: Tree<'a>, own: &[&File], members: HashSet<String>) -> Self {
        let lists = own.iter().filter(|file| file.text.is_some() && file.path.name() == SUBMODULES);
        let mut fonts: HashMap<_, Vec<_>> = HashMap::default();
        for font in tree.skipped.iter().map(|it| &it.path).filter(|it| role::is_font(it)) {
            let family = font.name().split(['-', '[', '.', '_']).next().unwrap_or_default();
            font.ancestors()
                .take(2)
                .for_each(|folder| fonts.entry(folder).or_default().push(family));
        }
        Self {
            submodules: lists.flat_map(|it| provenance::submodules(it)).collect(),
            fonts,
            members,
        }
    }
}

/// How surely a folder's name says that what lies right below it is somebody else's.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Shelf {
    None,
    Libraries,
    Vendoring,
    ThirdParty,
}

impl Shelf {
    fn of(name: &str) -> Self {
        let kinds = [
            (folders::THIRD_PARTY, Self::ThirdParty),
            (folders::VENDORING, Self::Vendoring),
            (folders::LIBRARIES, Self::Libraries),
        ];
        kinds.into_iter().find(|(names, _)| is_in(names, name)).map_or(Self::None, |it| it.1)
    }
}

/// Where a folder lies.
#[derive(Clone)]
struct Context {
    shelf: Shelf,
    owner: Rc<Owner>,
    /// The component around it.
    outer: Option<usize>,
    /// Inside a component or a dependency, only what lies on a shelf is another one.
    needs_shelf: bool,
}

struct Search<'a, 'b> {
    signs: &'b Signs<'b>,
    in_dependency: bool,
    found: Vec<Component<'a>>,
    /// The files that belong to no component.
    rest: Vec<&'a File>,
}

/// `is_name_telling` says that the top folder's own name counts, as in `licit audit third_party`.
pub fn in_project<'a>(
    mut top: Folder<'a>,
    is_name_telling: bool,
    signs: &Signs,
) -> Vec<Component<'a>> {
    let mut shelf = if is_name_telling { Shelf::of(top.path.name()) } else { Shelf::None };
    // An archive has its project in a folder.
    while let (Shelf::None | Shelf::Libraries, (files, folders)) = (shelf, top.entries())
        && let ([], [only]) = (&files[..], &folders[..])
        && Shelf::of(top.path.name()) != Shelf::Libraries
    {
        (top, shelf) = (*only, Shelf::of(only.path.name()));
    }
    let search = |owner: Owner| {
        Search::run(
            top,
            Context { shelf, owner: owner.into(), outer: None, needs_shelf: false },
            signs,
            false,
        )
    };
    // The project's holder is read from the files that cannot be a component's.
    let widest = search(Owner::nobody());
    let is_all_there_is = shelf == Shelf::None
        && !widest.rest.iter().any(|it| role::is_code(&it.path))
        && matches!(&widest.found[..], [only] if !only.place.is_folder() && only.place.folder() == top.path);
    if widest.found.is_empty() || is_all_there_is {
        Vec::new()
    } else {
        search(Owner::of_code(&widest.rest)).found
    }
}

/// `is_wrapper` says that the dependency is there to build a library in another language.
pub fn in_dependency<'a>(top: Folder<'a>, is_wrapper: bool, signs: &Signs) -> Vec<Component<'a>> {
    let context = Context {
        shelf: Shelf::None,
        owner: Owner::nobody().into(),
        outer: None,
        needs_shelf: !is_wrapper,
    };
    Search::run(top, context, signs, true).found
}

impl<'a, 'b> Search<'a, 'b> {
    fn run(top: Folder<'a>, context: Context, signs: &'b Signs<'b>, in_dependency: bool) -> Self {
        let mut search = Self { signs, in_dependency, found: Vec::new(), rest: Vec::new() };
        let mut pending = vec![(top, context)];
        while let Some((folder, mut context)) = pending.pop() {
            let name = folder.path.name();
            let is_top = folder.path == top.path;
            let is_unused = in_dependency
                && ([folders::TESTS, folders::DOCUMENTATION, folders::LICENSES]
                    .iter()
                    .any(|it| is_in(it, name)));
            if !is_top && (is_in(folders::TEST_DATA, name) || is_unused) {
                search.give(context.outer, folder.files);
                continue;
            }
            let (mut files, inner) = folder.entries();
            if !is_top && search.is_component(folder, &files, &inner, &context) {
                let outer = search.open(folder.path, context.outer, None);
                context = Context { shelf: Shelf::None, outer, needs_shelf: true, ..context };
            } else if !is_top {
                let leads_on =
                    is_in(folders::LAYOUT, name) || files.is_empty() && !is_in(folders::GLUE, name);
                let inherited = if leads_on { context.shelf } else { Shelf::None };
                context.shelf =
                    Some(Shelf::of(name)).filter(|own| *own > inherited).unwrap_or(inherited);
                search.take_fonts(folder.path, &mut files, &context);
            }
            if context.shelf < Shelf::Vendoring
                && let Some(owner) = context.owner.with(&files)
            {
                context.owner = owner.into();
            }
            search.take_single_files(&mut files, &context);
            search.give(context.outer, &files);
            pending.extend(inner.into_iter().rev().map(|it| (it, context.clone())));
        }
        search.found.iter_mut().for_each(|it| it.files.sort_by_key(|file| &file.path));
        search
    }

    fn open(
        &mut self,
        place: &'a Location,
        parent: Option<usize>,
        font: Option<String>,
    ) -> Option<usize> {
        self.found.push(Component { place, files: Vec::new(), parent, font });
        Some(self.found.len() - 1)
    }

    fn give(&mut self, component: Option<usize>, files: &[&'a File]) {
        component.map_or(&mut self.rest, |at| &mut self.found[at].files).extend(files);
    }

    fn is_component(
        &self,
        folder: Folder,
        files: &[&File],
        inner: &[Folder],
        context: &Context,
    ) -> bool {
        let (Context { shelf, owner, .. }, (name, in_name)) =
            (context, split_name(folder.path.as_whole().name()));
        let terms: Vec<_> = files.iter().copied().filter(|it| is_license_file(it)).collect();
        let whose = || {
            let stated: Vec<_> =
                terms.iter().filter_map(|it| Some(&**it.findings.first()?)).collect();
            match stated.iter().any(|it| !it.holders.is_empty()) {
                true => owner.whose(&stated),
                false => owner.whose(&findings(folder.files)),
            }
        };
        let is_member = || {
            manifest_in(files.iter().copied())
                .and_then(|it| it.1.name)
                .is_some_and(|it| self.signs.members.contains(&it))
        };
        if files.iter().any(|it| provenance::read(it).is_some()) {
            return !is_member();
        }
        if let Some(address) = self.signs.submodules.get(folder.path) {
            // A relative address leads to another repository of the project's owner.
            let is_sibling = address.starts_with("../") && whose() <= Whose::Unsure;
            return whose() != Whose::Own && !is_sibling && !is_member();
        }
        let has_terms = !terms.is_empty();
        let has_version = || {
            in_name.is_some() && has_terms || version_of(name, folder.path, folder.files).is_some()
        };
        if self.in_dependency && !context.needs_shelf {
            let is_named_shelf = Shelf::of(name) >= Shelf::Vendoring && !has_terms;
            let has_header = |files: &[&File]| files.iter().any(|it| role::is_header(&it.path));
            let is_amalgamated = || {
                files
                    .iter()
                    .any(|it| it.release.as_ref().is_some_and(|its| its.name == spelling(name)))
            };
            return !is_named_shelf && has_header(folder.files) && (has_terms || is_amalgamated());
        }
        let is_plain_name = Shelf::of(name) == Shelf::None
            && !is_in(folders::LAYOUT, name)
            && !is_in(folders::GLUE, name);
        // It only groups others, as `vendor/example.com` does.
        let is_group = || {
            files.is_empty()
                && !inner.iter().any(|it| is_in(folders::LAYOUT, it.path.name()))
                && folder.files.iter().any(|it| is_license_file(it))
        };
        let has_code = || folder.files.iter().any(|it| role::is_code(&it.path));
        let is_plain_name = is_plain_name
            || *shelf == Shelf::ThirdParty
                && has_terms
                && Shelf::of(name) < Shelf::Vendoring
                && has_code();
        if !is_plain_name
            || context.needs_shelf && *shelf < Shelf::Vendoring
            || self.in_dependency && !has_terms
        {
            return false;
        }
        let is_stated = || folder.files.iter().any(|it| !it.findings.is_empty());
        let is_others = match shelf {
            Shelf::ThirdParty => has_terms || has_code() && whose() != Whose::Own,
            Shelf::Vendoring if has_terms || has_version() => whose() != Whose::Own,
            Shelf::Vendoring => has_code() && is_stated() && whose() >= Whose::Unsure,
            _ if !has_terms && !has_version()
                || owner.is_called(name)
                || !has_code()
                || !is_stated() =>
            {
                false
            }
            // Its contributors bring their own holders, licences and versions.
            _ if owner.is_community => has_terms && has_version() && whose() > Whose::SameLicense,
            // The project's own code may lie beside the licence of something that it links to.
            _ if owner.whose(&findings(folder.files)) == Whose::Own => false,
            _ if has_version() && folder.files.iter().any(|it| role::is_header(&it.path)) => {
                whose() >= Whose::Unsure
            }
            // A workspace has a licence file and a manifest in each of its own packages.
            Shelf::None => {
                manifest_in(files.iter().copied()).is_none() && whose() == Whose::OtherHolder
            }
            Shelf::Libraries => match whose() {
                Whose::Unsure | Whose::OtherLicense => manifest_in(files.iter().copied()).is_none(),
                whose => whose == Whose::OtherHolder,
            },
        };
        is_others && !is_group() && !is_member()
    }

    /// Takes the files that are libraries of their own out of `files`. Those with one name belong together.
    fn take_single_files(&mut self, files: &mut Vec<&'a File>, context: &Context) {
        let is_on_shelf = context.shelf >= Shelf::Vendoring;
        let is_versioned = |file: &File| {
            file.release
                .as_ref()
                .is_some_and(|it| it.is_in_code && it.name == spelling(base_name(file.path.name())))
                || is_on_shelf && split_name(file.path.name()).1.is_some()
        };
        let needs_shelf = context.needs_shelf || context.owner.is_community;
        if !is_on_shelf && (needs_shelf || !files.iter().any(|it| is_versioned(it))) {
            return;
        }
        let mut groups: BTreeMap<&str, Vec<&File>> = BTreeMap::new();
        for &file in files.iter().filter(|it| {
            role::is_code(&it.path) || it.path.contains(".LICENSE") || it.path.ends_with(".license")
        }) {
            groups.entry(base_name(file.path.name())).or_default().push(file);
        }
        let mut libraries: Vec<(&str, Vec<&File>)> = Vec::new();
        for (name, group) in groups {
            // `sqlite3ext.h` comes with `sqlite3.h`.
            let has_version = group.iter().any(|it| is_versioned(it));
            let main = libraries.last_mut().filter(|(main, files)| {
                name.starts_with(main) && !has_version && files.iter().any(|it| is_versioned(it))
            });
            match main {
                Some((_, files)) => files.extend(group),
                None => libraries.push((name, group)),
            }
        }
        let mut taken = HashSet::default();
        for (name, group) in libraries {
            let (stated, versioned) = (findings(&group), group.iter().find(|it| is_versioned(it)));
            if versioned.is_none() && !is_on_shelf {
                continue;
            }
            let whose = context.owner.whose(&stated);
            let is_others = match context.shelf {
                _ if whose == Whose::Own || context.owner.is_called(name) => false,
                _ if self.in_dependency => {
                    versioned.is_some()
                        && !stated.is_empty()
                        && group.iter().any(|it| role::is_header(&it.path))
                }
                Shelf::ThirdParty => versioned.is_some() || !stated.is_empty(),
                Shelf::Vendoring => {
                    versioned.is_some() || !stated.is_empty() && whose >= Whose::Unsure
                }
                _ => {
                    let points_to_terms =
                        |it: &&&File| it.release.as_ref().is_some_and(|it| it.points_to_terms);
                    versioned.is_some_and(|it| !stated.is_empty() || points_to_terms(&it))
                        && whose >= Whose::Unsure
                }
            };
            if is_others {
                let component =
                    self.open(&versioned.unwrap_or(&group[0]).path, context.outer, None);
                self.give(component, &group);
                taken.extend(group.iter().map(|it| &it.path));
            }
        }
        files.retain(|it| !taken.contains(&it.path));
    }

    /// Takes the licence of each font out of `files`.
    fn take_fonts(&mut self, folder: &'a Location, files: &mut Vec<&'a File>, context: &Context) {
        let Some(families) = self.signs.fonts.get(folder).filter(|_| context.outer.is_none())
        else {
            return;
        };
        let is_beside_code = files.iter().any(|it| {
            role::is_code(&it.path) && !it.path.ends_with("css")
                || it.text.is_some() && FileRole::of_name(&it.path) == FileRole::Manifest
        });
        let is_terms = |file: &mut &File| {
            let is_document = is_license_file(file) || file.path.ends_with(".txt");
            !is_beside_code
                && is_document
                && !file.findings.is_empty()
                && context.owner.whose(&findings(&[*file])) != Whose::Own
        };
        for file in files.extract_if(.., is_terms).collect::<Vec<_>>() {
            let holders = file.findings.iter().flat_map(|it| &it.holders).map(String::as_str);
            let words =
                spelling(&holders.chain([folder.name(), file.path.name()]).collect::<String>());
            let named = families
                .iter()
                .filter(|it| words.contains(&spelling(it)))
                .max_by_key(|it| it.len());
            let family =
                named.or(families.first().filter(|first| families.iter().all(|it| it == *first)));
            let name = family
                .map(|it| if spelling(it) == spelling(folder.name()) { folder.name() } else { it });
            let component = self.open(
                if name.is_some() { &file.path } else { folder },
                None,
                name.map(String::from),
            );
            self.give(component, &[file]);
        }
    }
}
