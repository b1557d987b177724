//! A folder as the sorted files below it.

use crate::detect::Finding;
use crate::role::FileRole;
use crate::store::Location;
use crate::walk::File;

#[derive(Clone, Copy)]
pub struct Folder<'a> {
    pub path: &'a Location,
    pub files: &'a [&'a File],
}

impl<'a> Folder<'a> {
    /// The files and the folders directly in it.
    pub fn entries(self) -> (Vec<&'a File>, Vec<Self>) {
        let (mut files, mut folders, mut rest) = (Vec::new(), Vec::new(), self.files);
        while let Some(&file) = rest.first() {
            let count = match file.path[self.path.len()..].find('/') {
                Some(slash) => {
                    let path = Location::new(&file.path[..=self.path.len() + slash]);
                    let count = rest.partition_point(|it| it.path.below(path).is_some());
                    folders.push(Self { path, files: &rest[..count] });
                    count
                }
                None => {
                    files.push(file);
                    1
                }
            };
            rest = &rest[count..];
        }
        (files, folders)
    }
}

pub fn is_license_file(file: &File) -> bool {
    file.text.is_some() && FileRole::of_name(file.path.name()) == FileRole::License
}

pub fn findings<'a>(files: &[&'a File]) -> Vec<&'a Finding> {
    files.iter().flat_map(|file| &file.findings).map(|it| &**it).collect()
}
