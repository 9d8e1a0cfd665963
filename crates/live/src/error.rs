use std::error::Error;
use std::fmt;

/// Why a derived value or a list cannot be followed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LiveError {
    /// Each of these derived values reads the next, and the last reads the first.
    Cycle(Vec<String>),
    /// An input of an entity is read where there is no entity.
    #[non_exhaustive]
    NoEntity {
        /// The derived value or list.
        reader: String,
        /// What it reads.
        input: String,
    },
    /// An input that only a view's nodes have, such as local state, is read by something else.
    #[non_exhaustive]
    NoView {
        /// The derived value or list.
        reader: String,
        /// What it reads.
        input: String,
    },
}

impl fmt::Display for LiveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cycle(names) => {
                f.write_str("derived values cannot read themselves, but ")?;
                names.iter().try_for_each(|name| write!(f, "`{name}` reads "))?;
                names.iter().take(1).try_for_each(|first| write!(f, "`{first}`"))
            }
            Self::NoEntity { reader, input } => {
                write!(f, "{reader} has no entity, but reads `{input}`; a resource is read as `In<Res<T>>`")
            }
            Self::NoView { reader, input } => write!(
                f,
                "{reader} reads `{input}`, which only a view's nodes have; a list in a view reads it through `given`"
            ),
        }
    }
}

impl Error for LiveError {}
