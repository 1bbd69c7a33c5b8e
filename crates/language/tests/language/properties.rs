use voice_testops_language::{Pattern, Phrase, PriceList, Utterance, cues, mask_personal, phones, quoted_prices};

/// Pieces that the scanners give a meaning to, so that random texts reach their corners.
const PIECES: &str = "0 1 7 12 30 599 0137 2026 13800138000 99999999999999999999 , . : - ~ + ( ) $ ¥ % @ ? / :// ' ， ① ５ … İ \
    \u{301} 😀 one two oh double twenty ninety hundred thousand million and a half point dollars cents pm to for at dot \
    first May of past between costs not guarantee but k m 一 两 五 零 幺 十 百 千 万 亿 点 半 分 块 元 毛 多 到 月 号 周 下午 \
    百分之 折 套餐 is cleaning per grand tonight free 保證 不 艾特 \\ [ ] { } * | ^ (?< (?= \\1 \\b \\u";

fn random_text(random: &mut fastrand::Rng, most_pieces: usize) -> String {
    let pieces: Vec<_> = PIECES.split_whitespace().collect();
    let length = random.usize(..=most_pieces);
    (0..length).flat_map(|_| [pieces[random.usize(..pieces.len())], if random.bool() { " " } else { "" }]).collect()
}

#[test]
fn no_text_panics_and_every_text_holds_itself() {
    let mut random = fastrand::Rng::with_seed(1);
    let digit = Pattern::new(r"\d.").unwrap();
    for round in 0..4000 {
        let (text, other) = (random_text(&mut random, 10), random_text(&mut random, 3));
        let utterance = if round % 2 == 0 { Utterance::written(&text) } else { Utterance::recognised(&text) };
        assert!(Phrase::new(&text).is_in(&utterance), "{text}");
        Phrase::new(&other).is_in(&utterance);
        Phrase::new(&other).rival_values(&utterance);
        for pattern in Pattern::new(&other).iter().chain([&digit]) {
            assert!(pattern.find(&utterance).unwrap().is_none_or(|found| text.contains(&found)), "{other} in {text}");
        }
        let mut list = PriceList::default();
        list.add_text(&text);
        list.add_prices(&other);
        assert!(quoted_prices(&utterance).iter().all(|price| text.contains(&price.to_string())), "{text}");
        assert!(phones(&text).is_empty() || mask_personal(&text) != text, "{text}");
        if round % 8 == 0 {
            cues::figures(&utterance).for_each(drop);
            cues::ends_in_holding_phrase(&utterance);
        }
    }
}

fn in_english(number: u64) -> String {
    const SMALL: &str = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen \
        sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety";
    let word = |index: u64| SMALL.split(' ').nth(index as usize).unwrap().to_owned();
    let (head, rest, joint) = match number {
        ..20 => return word(number),
        20..100 => (word(18 + number / 10), number % 10, "-"),
        100..1_000 => (word(number / 100) + " hundred", number % 100, " and "),
        1_000..1_000_000 => (in_english(number / 1_000) + " thousand", number % 1_000, " "),
        _ => (in_english(number / 1_000_000) + " million", number % 1_000_000, " "),
    };
    if rest == 0 { head } else { head + joint + &in_english(rest) }
}

fn in_chinese(number: u64) -> String {
    let scales = [(100_000_000, "亿"), (10_000, "万"), (1_000, "千"), (100, "百"), (10, "十")];
    let Some((scale, name)) = scales.into_iter().find(|&(scale, _)| number >= scale) else {
        return "零一二三四五六七八九".chars().nth(number as usize).unwrap().into();
    };
    match (in_chinese(number / scale) + name, number % scale) {
        (head, 0) => head,
        (head, rest) => head + if rest < scale / 10 { "零" } else { "" } + &in_chinese(rest),
    }
}

#[test]
fn a_spoken_price_is_its_own_number_and_no_neighbour() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..2000 {
        // Zeros are where readings differ, so half of the digits are zero.
        let digits = 0..random.usize(..9);
        let lead = random.u64(1..10);
        let number = digits.fold(lead, |number, _| number * 10 + if random.bool() { 0 } else { random.u64(..10) });
        for said in [format!("That is {} dollars.", in_english(number)), format!("这个{}美元。", in_chinese(number))]
        {
            let holds = |number: u64| Phrase::new(format!("${number}")).is_in(&Utterance::recognised(&said));
            assert!(holds(number), "{number} in {said}");
            assert!(![number + 1, number * 10, number / 10].into_iter().any(holds), "{said}");
        }
    }
}
