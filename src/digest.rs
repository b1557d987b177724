//! Hashes as lockfiles record them.

use base64::Engine;

/// In order of strength.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Algorithm {
    Sha1,
    Sha256,
    Sha384,
    Sha512,
}

impl Algorithm {
    pub const ALL: [Self; 4] = [Self::Sha1, Self::Sha256, Self::Sha384, Self::Sha512];

    pub fn name(self) -> &'static str {
        match self {
            Self::Sha1 => "sha1",
            Self::Sha256 => "sha256",
            Self::Sha384 => "sha384",
            Self::Sha512 => "sha512",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|algorithm| algorithm.name() == name)
    }

    fn length(self) -> usize {
        match self {
            Self::Sha1 => 20,
            Self::Sha256 => 32,
            Self::Sha384 => 48,
            Self::Sha512 => 64,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest {
    pub algorithm: Algorithm,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hash {
    /// As the lockfile spells it.
    pub written: String,
    /// The error says how the hash is malformed.
    pub digest: Result<Digest, String>,
    /// False where the hash is not of the published archive's bytes, as with Go's `h1:` and yarn berry's checksum.
    pub covers_archive: bool,
}

impl Hash {
    /// One `algorithm-base64` value of a subresource integrity string.
    pub fn sri(written: &str) -> Self {
        let (name, rest) = written.split_once('-').unwrap_or((written, ""));
        match Algorithm::named(name) {
            Some(algorithm) => {
                Self::base64(written, algorithm, rest.split('?').next().unwrap_or(rest))
            }
            None => Self::malformed(
                written,
                "its algorithm is not sha1, sha256, sha384 or sha512".into(),
            ),
        }
    }

    pub fn base64(written: &str, algorithm: Algorithm, encoded: &str) -> Self {
        let expected = algorithm.length().div_ceil(3) * 4;
        let bytes = base64::engine::general_purpose::STANDARD.decode(encoded).ok();
        Self::checked(written, algorithm, bytes, "base64", (encoded.len(), expected))
    }

    pub fn hex(written: &str, algorithm: Algorithm, encoded: &str) -> Self {
        Self::checked(
            written,
            algorithm,
            hex::decode(encoded).ok(),
            "hex",
            (encoded.len(), algorithm.length() * 2),
        )
    }

    pub fn malformed(written: &str, cause: String) -> Self {
        Self { written: written.into(), digest: Err(cause), covers_archive: true }
    }

    fn checked(
        written: &str,
        algorithm: Algorithm,
        bytes: Option<Vec<u8>>,
        encoding: &str,
        lengths: (usize, usize),
    ) -> Self {
        let name = algorithm.name();
        let digest = match (bytes, lengths) {
            (Some(bytes), _) if bytes.len() == algorithm.length() => {
                Ok(Digest { algorithm, bytes })
            }
            (_, (found, expected)) if found != expected => {
                Err(format!("it has {found} characters, and a {name} has {expected}"))
            }
            _ => Err(format!("it is not the {encoding} of a {name}")),
        };
        Self { written: written.into(), digest, covers_archive: true }
    }
}
