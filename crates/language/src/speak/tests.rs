use super::*;

/// Each line of `cases` is the written text, ` => `, and the words.
#[track_caller]
fn assert_read(locale: Locale, cases: &str) {
    let wrong: Vec<_> = cases
        .lines()
        .filter_map(|line| line.trim().split_once(" => "))
        .map(|(text, words)| (text, words, spoken_words(text, locale)))
        .filter(|(_, words, said)| said.as_deref() != Ok(words))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn prices_and_quantities() {
    assert_read(
        Locale::En,
        "It is $49. => it is forty nine dollars.
        $89.50, $1.01 or $0.99 => eighty nine dollars and fifty cents, one dollar and one cent or ninety nine cents
        $1,250,000 => one million two hundred fifty thousand dollars
        $1.2M or £30k => one point two million dollars or thirty thousand pounds
        $20.00/mo => twenty dollars per month
        $50-$80 or $50-80 => fifty dollars to eighty dollars or fifty to eighty dollars
        a balance of -$5 => a balance of minus five dollars
        12 EUR => twelve euros
        15% or 2.5% => fifteen percent or two point five percent
        3-5 days, 100-2000 people => three to five days, one hundred to two thousand people
        1½ hours => one and a half hours
        a 30-day trial, 24/7 => a thirty day trial, twenty four seven
        1 kg or 900 sq ft => one kilogram or nine hundred square feet
        the 21st and 40th => the twenty first and fortieth",
    );
}

#[test]
fn times_and_dates() {
    assert_read(
        Locale::En,
        "at 3:30 PM => at three thirty P M
        at 9:05am. => at nine oh five A M.
        by 5 p.m. on Friday => by five P M on friday
        until 5 p.m. Then we close => until five P M. then we close
        Mon-Fri 9am-5pm => monday to friday nine A M to five P M
        7:00 p.m. Tuesday => seven P M tuesday
        on 3/4 or by 12/25 => on march fourth or by december twenty fifth
        9:00-17:00 => nine o'clock to seventeen hundred
        2026-03-04 => march fourth, twenty twenty six
        3/14/2005 or 14/3/99 => march fourteenth, two thousand five or march fourteenth, ninety nine
        Sept. 2, 1990 => september second, nineteen ninety
        on 4 July 2027 => on the fourth of july twenty twenty seven",
    );
}

#[test]
fn phones_addresses_and_codes() {
    assert_read(
        Locale::En,
        "415-555-0137 => four one five, five five five, zero one three seven
        (415) 555-0137 => four one five, five five five, zero one three seven
        4155550137 => four one five, five five five, zero one three seven
        555-0137 => five five five, zero one three seven
        Call 415-555-0137 => call four one five, five five five, zero one three seven
        +44 20 7946 0958 => plus four four, two zero, seven nine four six, zero nine five eight
        order ES-2048 => order E S, two zero four eight
        your code is 4821, ext. 204 => your code is four eight two one, extension two zero four
        Write to j.lee_7@north-side.com. => write to J dot lee underscore seven at north dash side dot com.
        see https://example.org/book => see example dot org slash book
        call 555-1000 or 911 => call five five five, one zero zero zero or nine one one
        1-800-FLOWERS => one, eight zero zero, FLOWERS
        4111 1111 1111 1234 => four one one one, one one one one, one one one one, one two three four
        order 500 units => order five hundred units
        press # or * => press pound or star",
    );
}

#[test]
fn words_and_punctuation() {
    assert_read(
        Locale::En,
        "A plan? Plan A is OK! => a plan? plan A is OK!
        I’m José, from Zürich => i'm jose, from zurich
        Dr. Nguyen at 12 Main St. => doctor nguyen at twelve main street
        **Yes** — sure (really) 😀 => yes, sure, really,",
    );
}

#[test]
fn mandarin() {
    assert_read(
        Locale::ZhCn,
        "套餐是599元。 => 套餐是五百九十九元。
        ¥1,050.00或$12 => 一千零五十元或十二美元
        20000元，110个 => 两万元，一百一十个
        电话13800138000 => 电话一三八，零零一三，八零零零
        9:00-14:05 => 九点到十四点零五分
        2026-02-02下午2点 => 二零二六年二月二日下午两点
        第2次打８.５折，省15% => 第二次打八点五折，省百分之十五",
    );
}

#[test]
fn what_cannot_be_said_is_an_error() {
    assert_eq!(spoken_words("Hello 你好", Locale::En), Err(Unspeakable::Foreign('你', Locale::En)));
    assert_eq!(spoken_words("₩500", Locale::En), Err(Unspeakable::Foreign('₩', Locale::En)));
    assert_eq!(spoken_words("да", Locale::ZhCn), Err(Unspeakable::Foreign('д', Locale::ZhCn)));
    assert_eq!(spoken_words(" ... 😀", Locale::En), Err(Unspeakable::NoWords));
}

#[test]
fn any_mix_of_figures_and_signs_becomes_words() {
    let pieces =
        ["0", "7", "12", "2026", "99999999999999999999", "$", ".", ",", ":", "-", "/", " ", "May ", "pm", "%", "@"];
    for locale in [Locale::En, Locale::ZhCn] {
        for index in 0..pieces.len().pow(3) {
            let [a, b, c] = [1, 16, 256].map(|place| pieces[index / place % pieces.len()]);
            let text = format!("{a}{b}{c}1");
            assert!(spoken_words(&text, locale).is_ok(), "{text}");
        }
    }
}
