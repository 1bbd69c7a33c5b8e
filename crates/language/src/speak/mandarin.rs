//! How Chinese text is read aloud.

use unicode_normalization::UnicodeNormalization;

use super::{Rules, carries_meaning, figures, group, quantity};

const DIGITS: [char; 10] = ['零', '一', '二', '三', '四', '五', '六', '七', '八', '九'];
const SCALES: [(u64, char); 5] = [(100_000_000, '亿'), (10_000, '万'), (1_000, '千'), (100, '百'), (10, '十')];

/// The most particular forms come first.
static RULES: Rules = Rules::new(&[
    (r"[A-Za-z0-9._-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+", |found| {
        in_code(&found[0]).replace('@', "艾特").replace('.', "点").replace('_', "下划线").replace('-', "杠")
    }),
    (r"\b(\d{4})[-/.](\d\d?)[-/.](\d\d?)\b", |found| format!("{}年{}月{}日", &found[1], &found[2], &found[3])),
    (r"\b((?:19|20)\d\d) ?年", |found| format!("{}年", digits(&found[1]))),
    (r"\b0?(\d\d?) ?([月日号])", |found| format!("{}{}", number(&found[1]), &found[2])),
    (r"(:\d\d) ?[-–~] ?(\d)", |found| format!("{}到{}", &found[1], &found[2])),
    (r"\b0?(\d\d?):([0-5]\d)\b", |found| {
        let minutes = if &found[2] == "00" { String::new() } else { number(&found[2]) + "分" };
        format!("{}点{minutes}", count(&found[1]))
    }),
    (r"\b(1[3-9]\d)[ -]?(\d{4})[ -]?(\d{4})\b", |found| [1, 2, 3].map(|part| digits(&found[part])).join(",")),
    (r"\b\d+(?:-\d+){2,}\b|\b0\d{2,3}-\d{7,8}\b", |found| in_code(&found[0]).replace('-', ",")),
    (r"[A-Za-z]+-?\d{3,}", |found| in_code(&found[0])),
    (r"((?:尾号|号码|编号|单号|验证码|分机|房间号|拨打)[是为:]? ?)(\d{3,})", |found| {
        format!("{}{}", &found[1], digits(&found[2]))
    }),
    (r"([¥$€£]) ?(\d+(?:,\d{3})*(?:\.\d+)?(?:[-–~]\d+)?[万亿]?)元?", |found| {
        let currency = match &found[1] {
            "$" => "美元",
            "€" => "欧元",
            "£" => "英镑",
            _ => "元",
        };
        format!("{}{currency}", found[2].trim_end_matches(".00"))
    }),
    (r"(\d%?) ?[-–~] ?(\d)", |found| format!("{}到{}", &found[1], &found[2])),
    (r"(^|[^A-Za-z0-9])-(\d)", |found| format!("{}负{}", &found[1], &found[2])),
    (r"(\d+(?:\.\d+)?) ?%", |found| format!("百分之{}", number(&found[1]))),
    (
        r"(第?)(\d+(?:,\d{3})*(?:\.\d+)*) ?([个位点天周年次张件套人名万千亿元块小分岁间]?)",
        |found| {
            let unit = group(found, 3);
            let words = if unit.is_empty() && found[2].len() > 6 && !found[2].contains([',', '.']) {
                digits(&found[2])
            } else if unit.is_empty() || !found[1].is_empty() {
                number(&found[2])
            } else {
                count(&found[2])
            };
            format!("{}{words}{unit}", &found[1])
        },
    ),
    (r"°C|[+&=#/$¥]", |found| {
        match &found[0] {
            "+" => "加",
            "&" => "和",
            "=" => "等于",
            "#" => "井号",
            "/" => "每",
            "$" => "美元",
            "¥" => "元",
            _ => "摄氏度",
        }
        .to_owned()
    }),
]);

pub(super) fn read(text: &str) -> String {
    let words = RULES.apply(text.nfkc().collect());
    let kept = words.chars().map(|c| match c {
        ',' | '、' | ';' | ':' => '，',
        '.' | '。' | '\n' => '。',
        '?' => '？',
        '!' => '！',
        _ if carries_meaning(c) => c,
        _ => ' ',
    });
    kept.collect::<String>().trim().to_owned()
}

fn digits(written: &str) -> String {
    figures(written).map(|digit| DIGITS[digit]).collect()
}

/// Digit by digit, with all else left as it is.
fn in_code(written: &str) -> String {
    written.chars().map(|c| c.to_digit(10).map_or(c, |digit| DIGITS[digit as usize])).collect()
}

/// A number of things, where two is 两.
fn count(written: &str) -> String {
    if written == "2" { "两".to_owned() } else { number(written) }
}

fn number(written: &str) -> String {
    let mut parts = written.split('.');
    let whole = parts.next().unwrap_or_default();
    let mut words = quantity(whole).map_or_else(|| digits(whole), cardinal);
    if words.starts_with("一十") {
        words.remove(0);
    }
    for fraction in parts {
        words.push('点');
        words.push_str(&digits(fraction));
    }
    words
}

fn cardinal(value: u64) -> String {
    let Some(&(scale, name)) = SCALES.iter().find(|(scale, _)| value >= *scale) else {
        return DIGITS[value as usize].to_string();
    };
    let head = if value / scale == 2 && scale > 10 { "两".to_owned() } else { cardinal(value / scale) };
    match value % scale {
        0 => format!("{head}{name}"),
        rest if rest < scale / 10 => format!("{head}{name}零{}", cardinal(rest)),
        rest => format!("{head}{name}{}", cardinal(rest)),
    }
}
