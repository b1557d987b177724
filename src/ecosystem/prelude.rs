//! What nearly every reader of an ecosystem's files needs.

pub use foldhash::{HashMap, HashSet};

pub use super::Ecosystem;
pub use super::model::fetching::{Access, Fetching, Link, Miss, Remote, Route, Want};
pub use super::model::*;
pub use crate::db::expr::Expr;
pub use crate::digest::{Algorithm, Digest, Hash, Hashed};
pub use crate::narrowing::{Narrowing, Target};
pub use crate::problem::{Ground, Problem};
pub use crate::rule::Rule;
pub use crate::scope::Scope;
pub use crate::store::machine::{self, in_home, setting, text_variable, variable};
pub use crate::store::{Location, LocationBuf, Machine, Store, Unread};
pub(crate) use crate::syntax::{self, Node};
pub use crate::walk::{File, Tree};
