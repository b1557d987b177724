//! Scans an image's layers, and lays them over each other.

use std::io;
use std::sync::Arc;

use rayon::prelude::*;

use super::scanner::{FileScanner, StreamContext};
use super::{File, Layer, Options, Scan};
use crate::detect::Detector;
use crate::store::archive::{ArchiveBudget, Format};
use crate::store::image::{self, Blobs, Image};
use crate::store::{Bytes, Location, Overlay, SkipReason};

impl FileScanner<'_> {
    pub fn read_image(&mut self, blobs: Blobs, context: StreamContext) {
        let (path, options) = (context.path, self.options);
        let image = match blobs.image(options.target) {
            Ok(image) => image,
            Err(error) => return self.refuse_image(context, error.to_string()),
        };
        self.note_choice(&image, path);
        let scans: Vec<_> =
            image.layers.par_iter().map(|layer| scan_layer(&image, layer, path, options)).collect();
        let (mut overlay, top, first) =
            (Overlay::default(), path.members(), self.scan.layers.len());
        for (layer, (mut scan, outcome)) in image.layers.iter().zip(scans).rev() {
            if let Err(error) = outcome {
                let cause = error.to_string();
                let cause =
                    if cause.contains("numeric field") { "a header is not valid" } else { &cause };
                self.refuse_image(
                    context,
                    format!("its layer {} ({}) cannot be read: {cause}", layer.name, layer.file),
                );
            }
            let name: Arc<str> = layer.name.as_str().into();
            let paths = scan
                .files
                .iter()
                .map(|it| &it.path)
                .chain(scan.omissions.skipped.iter().map(|it| &it.path));
            let paths: Vec<_> = paths.cloned().collect();
            scan.files.retain(|file| !Overlay::is_whiteout(&file.path));
            scan.omissions
                .skipped
                .retain(|it| !Overlay::is_whiteout(&it.path) && !overlay.hides(&it.path));
            let mut removed: Vec<_> =
                scan.files.extract_if(.., |file| overlay.hides(&file.path)).collect();
            removed.retain(|file| file.text.is_some() || !file.findings.is_empty());
            removed.sort_by(|a, b| a.path.cmp(&b.path));
            paths.iter().for_each(|file| overlay.add(file, &top));
            self.scan.files.extend(
                scan.files.into_iter().map(|file| File { layer: Some(name.clone()), ..file }),
            );
            self.scan.omissions.skipped.append(&mut scan.omissions.skipped);
            self.scan.layers.insert(first, Layer { image: path.to_owned(), name, removed });
        }
    }

    fn refuse_image(&mut self, context: StreamContext, cause: String) {
        if context.named {
            let cure = "Export it again, or check --target.";
            self.scan
                .omissions
                .fail(context.path, format!("cannot be read as an image: {cause}. {cure}"));
        } else {
            self.refuse(context, cause);
        }
    }

    fn note_choice(&mut self, image: &Image, path: &Location) {
        let (Image { platform, others, .. }, omissions) = (image, &mut self.scan.omissions);
        let choice = match others.is_empty() {
            true => String::new(),
            false => format!(" --target picks its other platforms: {}.", others.join(", ")),
        };
        let platform_words = if platform.is_empty() { "" } else { " for " };
        omissions
            .remarks
            .push(format!("{path} was read as an image{platform_words}{platform}.{choice}"));
        if others.contains(platform) {
            let cause = "it holds several images for one platform, and only the first was read";
            omissions.skip(path, SkipReason::UnreadArchive(cause.into()));
        }
    }
}

/// What was read before a fault stays in the scan.
fn scan_layer(
    image: &Image,
    layer: &image::Layer,
    path: &Location,
    options: &Options,
) -> (Scan, io::Result<()>) {
    let mut detector = Detector::default();
    let mut scanner = FileScanner::new(options, &mut detector);
    let outcome = image.blobs.open(&layer.file).and_then(|blob| {
        let (budget, context) =
            (ArchiveBudget::of_layer(blob.left), StreamContext::outermost(path, false));
        image.read_layer(layer, budget.limit, |tar| {
            scanner.read_members(Format::Tar, &[], Bytes::Stream(tar), context, &budget)
        })
    });
    (scanner.scan, outcome)
}
