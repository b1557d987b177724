//! Hashes as lockfiles record them.

use std::fmt;
use std::io::{self, Read};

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

    /// Hashes everything that `bytes` yields.
    pub fn hash(self, bytes: impl Read) -> io::Result<Digest> {
        let bytes = match self {
            Self::Sha1 => hash_with::<sha1::Sha1>(bytes),
            Self::Sha256 => hash_with::<sha2::Sha256>(bytes),
            Self::Sha384 => hash_with::<sha2::Sha384>(bytes),
            Self::Sha512 => hash_with::<sha2::Sha512>(bytes),
        }?;
        Ok(Digest { algorithm: self, bytes })
    }

    /// The lower-case hex digest of a text, as caches use it for their keys.
    pub fn hex_of(self, text: &str) -> String {
        self.hash(text.as_bytes()).map(|digest| digest.hex()).unwrap_or_default()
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

fn hash_with<H: sha2::Digest>(mut bytes: impl Read) -> io::Result<Vec<u8>> {
    let mut hasher = H::new();
    let mut buffer = [0; 32 * 1024];
    loop {
        match bytes.read(&mut buffer) {
            Ok(0) => return Ok(hasher.finalize().to_vec()),
            Ok(length) => hasher.update(&buffer[..length]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest {
    pub algorithm: Algorithm,
    pub bytes: Vec<u8>,
}

impl Digest {
    pub fn hex(&self) -> String {
        hex::encode(&self.bytes)
    }

    /// Its start, spelt in the manner of `model`, so that the two can be compared by eye.
    pub fn brief_like(&self, model: &Hash) -> String {
        let Ok(other) = &model.digest else { return self.algorithm.name().into() };
        let base64 =
            |digest: &Self| base64::engine::general_purpose::STANDARD.encode(&digest.bytes);
        let spelt = match model.written.to_ascii_lowercase().find(&other.hex()) {
            Some(start) => format!("{}{}", &model.written[..start], self.hex()),
            None => {
                let start = model.written.find(&base64(other)).unwrap_or(0);
                format!("{}{}", &model.written[..start], base64(self))
            }
        };
        brief(&spelt)
    }
}

/// How much of a hash a message shows.
const BRIEF_LENGTH: usize = 24;

fn brief(hash: &str) -> String {
    match hash.char_indices().nth(BRIEF_LENGTH) {
        Some((end, _)) => format!("{}…", &hash[..end]),
        None => hash.into(),
    }
}

/// The well-formed digests of the strongest algorithm. Only these count, and any one of them may match.
pub fn strongest(hashes: &[Hash]) -> Vec<&Digest> {
    let digests = || hashes.iter().filter_map(|hash| hash.digest.as_ref().ok());
    let best = digests().map(|digest| digest.algorithm).max();
    digests().filter(|digest| Some(digest.algorithm) == best).collect()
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
            None => Self::of_unknown_algorithm(written),
        }
    }

    /// A whole integrity string. An unknown algorithm is a fault only if there is no known one.
    pub fn sri_list(integrity: &str) -> Vec<Self> {
        let is_known = |value: &&str| value.split('-').next().and_then(Algorithm::named).is_some();
        let any_is_known = integrity.split_whitespace().any(|value| is_known(&value));
        integrity
            .split_whitespace()
            .filter(|value| !any_is_known || is_known(value))
            .map(Self::sri)
            .collect()
    }

    /// An `algorithm:hex` or `algorithm=hex` value. `None` if it is empty.
    pub fn prefixed(written: &str) -> Option<Self> {
        let (name, encoded) = written.split_once([':', '=']).unwrap_or((written, ""));
        (!written.is_empty()).then(|| match Algorithm::named(name) {
            Some(algorithm) => Self::hex(written, algorithm, encoded),
            None => Self::of_unknown_algorithm(written),
        })
    }

    fn of_unknown_algorithm(written: &str) -> Self {
        Self::malformed(written, "its algorithm is not sha1, sha256, sha384 or sha512".into())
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

/// The start of the hash as it is written.
impl fmt::Display for Hash {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&brief(&self.written))
    }
}
