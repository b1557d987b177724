//! Hashes as lockfiles record them.

use std::fmt;
use std::io::{self, Read};

use base64::Engine;
use foldhash::HashMap;

/// In order of strength.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Algorithm {
    Md5,
    Sha1,
    Sha224,
    Sha256,
    Sha384,
    Sha512,
}

impl Algorithm {
    /// Those that a policy can ask for.
    pub const ALL: [Self; 4] = [Self::Sha1, Self::Sha256, Self::Sha384, Self::Sha512];

    pub fn name(self) -> &'static str {
        match self {
            Self::Md5 => "md5",
            Self::Sha1 => "sha1",
            Self::Sha224 => "sha224",
            Self::Sha256 => "sha256",
            Self::Sha384 => "sha384",
            Self::Sha512 => "sha512",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|algorithm| algorithm.name() == name)
    }

    /// For the formats that also take MD5 and SHA-224.
    pub fn any_named(name: &str) -> Option<Self> {
        Self::named(name).or([Self::Md5, Self::Sha224].into_iter().find(|it| it.name() == name))
    }

    pub fn hasher(self) -> Hasher {
        match self {
            Self::Md5 => Box::new(md5::Md5::default()),
            Self::Sha1 => Box::new(sha1::Sha1::default()),
            Self::Sha224 => Box::new(sha2::Sha224::default()),
            Self::Sha256 => Box::new(sha2::Sha256::default()),
            Self::Sha384 => Box::new(sha2::Sha384::default()),
            Self::Sha512 => Box::new(sha2::Sha512::default()),
        }
    }

    /// Hashes everything that `bytes` yields.
    pub fn hash(self, mut bytes: impl Read) -> io::Result<Digest> {
        let (mut hasher, mut buffer) = (self.hasher(), [0; 32 * 1024]);
        loop {
            match bytes.read(&mut buffer) {
                Ok(0) => return Ok(Digest { algorithm: self, bytes: hasher.finalize().into() }),
                Ok(length) => hasher.update(&buffer[..length]),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    }

    /// The lower-case hex digest of a text, as caches use it for their keys.
    pub fn hex_of(self, text: &str) -> String {
        self.hash(text.as_bytes()).map(|digest| digest.hex()).unwrap_or_default()
    }

    fn length(self) -> usize {
        match self {
            Self::Md5 => 16,
            Self::Sha1 => 20,
            Self::Sha224 => 28,
            Self::Sha256 => 32,
            Self::Sha384 => 48,
            Self::Sha512 => 64,
        }
    }
}

pub type Hasher = Box<dyn sha2::digest::DynDigest + Send>;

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

/// The digests of which one must match, strongest first. Only the strongest hashes of each file count.
pub fn accepted(hashes: &[Hash]) -> Vec<&Digest> {
    let sound = || hashes.iter().filter_map(|hash| Some((&hash.of, hash.digest.as_ref().ok()?)));
    let mut best: HashMap<&Hashed, Algorithm> = HashMap::default();
    for (of, digest) in sound() {
        let known = best.entry(of).or_insert(digest.algorithm);
        *known = digest.algorithm.max(*known);
    }
    let counting =
        sound().filter(|(of, it)| **of == Hashed::File(None) || best[of] == it.algorithm);
    let mut accepted: Vec<_> = counting.map(|(_, digest)| digest).collect();
    accepted.sort_by_key(|digest| std::cmp::Reverse(digest.algorithm));
    accepted
}

/// The well-formed digests of the strongest algorithm.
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
    pub of: Hashed,
}

/// What a hash is of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Hashed {
    /// The release's only archive, as it was published.
    Archive,
    /// One of the release's files, with its name where the lockfile gives it.
    File(Option<String>),
    /// What the archive holds, whatever its own bytes are.
    Contents,
    /// The registry's description of the release. It pins none of the release's bytes.
    Description,
    /// An archive that the package manager packed itself, with its name for the way of packing.
    Repacked(Option<String>),
}

impl Hash {
    pub fn of(self, of: Hashed) -> Self {
        Self { of, ..self }
    }

    /// Whether it is of bytes that a registry serves.
    pub fn covers_archive(&self) -> bool {
        matches!(self.of, Hashed::Archive | Hashed::File(_))
    }

    pub fn is_repacked(&self) -> bool {
        matches!(self.of, Hashed::Repacked(_))
    }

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
        (!written.is_empty()).then(|| match Algorithm::any_named(name) {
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
        Self { written: written.into(), digest: Err(cause), of: Hashed::Archive }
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
        Self { written: written.into(), digest, of: Hashed::Archive }
    }
}

/// The start of the hash as it is written.
impl fmt::Display for Hash {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&brief(&self.written))
    }
}
