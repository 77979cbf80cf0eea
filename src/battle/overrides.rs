//! Characters whose every field an encounter can change.

use serde::{Deserialize, Deserializer};

/// Tells a field set to `None` from one that was left out.
pub(crate) fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares a character, and the changes that an encounter's `with` can make to any of its fields.
macro_rules! overridable {
    ($character:ident, $changes:ident; $($stated:ident: $stated_type:ty = $usual:expr,)*; $($(#[$meta:meta])* $field:ident: $type:ty,)*) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $character {
            #[serde(skip_serializing_if = "crate::battle::is_default")]
            version: u32,
            #[serde(skip_serializing_if = "crate::battle::is_default")]
            rules: Option<Name>,
            pub name: Name,
            $(pub $stated: $stated_type,)*
            $($(#[$meta])* #[serde(skip_serializing_if = "crate::battle::is_default")] pub $field: $type,)*
        }

        impl Default for $character {
            fn default() -> Self {
                Self { version: 0, rules: None, name: Name::new("Nameless"), $($stated: $usual,)* $($field: Default::default(),)* }
            }
        }

        #[derive(Default, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct $changes {
            $(#[serde(deserialize_with = "crate::battle::present")] $stated: Option<$stated_type>,)*
            $(#[serde(deserialize_with = "crate::battle::present")] $field: Option<$type>,)*
        }

        impl $changes {
            pub fn over(self, mut base: $character) -> $character {
                $(base.$stated = self.$stated.unwrap_or(base.$stated);)*
                $(base.$field = self.$field.unwrap_or(base.$field);)*
                base
            }
        }
    };
}

pub(crate) use overridable;
