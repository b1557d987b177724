//! Trees, archives, encodings, manifests and lock fragments.
