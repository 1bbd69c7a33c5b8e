//! The languages that we write in, and the macro that keeps their messages side by side.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr};

/// A language of suites, replies and reports.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Display, EnumString, IntoStaticStr,
)]
#[strum(ascii_case_insensitive)]
pub enum Locale {
    /// English.
    #[default]
    #[serde(rename = "en")]
    #[strum(to_string = "en")]
    En,
    /// Mandarin in Simplified characters.
    #[serde(rename = "zh-CN")]
    #[strum(to_string = "zh-CN", serialize = "zh")]
    ZhCn,
}

impl Locale {
    /// The language of most of the words in `texts`, or `None` when they hold no words at all.
    ///
    /// A Chinese character weighs as much as an English word, so a product name does not tip a Chinese sentence.
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Option<Self> {
        let (mut characters, mut words) = (0_usize, 0_usize);
        for text in texts {
            let mut in_word = false;
            for c in text.chars() {
                characters += usize::from(is_han(c));
                words += usize::from(c.is_ascii_alphabetic() && !in_word);
                in_word = c.is_ascii_alphabetic();
            }
        }
        (characters + words > 0).then_some(if characters > words { Self::ZhCn } else { Self::En })
    }
}

/// Whether `c` is a Chinese character.
pub fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{4dbf}' | '\u{4e00}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{323af}')
}

/// Defines `Messages(Locale)` with a method per message, given in English and then in Chinese.
///
/// A missing translation or a misspelt `{placeholder}` is a compile error.
#[macro_export]
macro_rules! catalogue {
    ($($name:ident $(($($argument:ident),+))? => $english:literal, $chinese:literal;)*) => {
        #[derive(Debug, Clone, Copy)]
        pub(crate) struct Messages(pub(crate) $crate::Locale);

        impl Messages {
            $($crate::catalogue!(@method $name $(($($argument),+))? $english $chinese);)*
        }
    };
    (@method $name:ident $english:literal $chinese:literal) => {
        pub(crate) fn $name(self) -> &'static str {
            match self.0 {
                $crate::Locale::En => $english,
                $crate::Locale::ZhCn => $chinese,
            }
        }
    };
    (@method $name:ident ($($argument:ident),+) $english:literal $chinese:literal) => {
        pub(crate) fn $name(self, $($argument: impl std::fmt::Display),+) -> String {
            match self.0 {
                $crate::Locale::En => format!($english, $($argument = $argument),+),
                $crate::Locale::ZhCn => format!($chinese, $($argument = $argument),+),
            }
        }
    };
}
