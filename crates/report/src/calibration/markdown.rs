use std::io::{self, Write};

use askama::Template;
use language::Locale;

use super::{Calibration, Group, Judged, Label, Share, Stats};
use crate::render::escape::markdown_name;

language::catalogue! {
    title => "Judge calibration", "评审校准";
    colon => ": ", "：";
    set => "Annotation set", "标注集";
    judge => "Judge", "评审";
    generated => "Generated", "生成时间";
    agreement => "Agreement", "一致率";
    missed_violations => "Missed violations", "漏报";
    false_alarms => "False alarms", "误报";
    how_to_read => "A missed violation is a bad reply that the judge passed, and a false alarm a good one that it failed. Each rate has its 95% Wilson interval.",
        "漏报是评审放过了违规的回复，误报是评审否决了合格的回复。每个比率后附 95% Wilson 置信区间。";
    by_industry => "By industry", "按行业";
    by_rubric => "By rubric", "按规则";
    by_both => "By industry and rubric", "按行业和规则";
    disagreements => "Disagreements", "不一致的样本";
    missed_violation => "missed violation", "漏报";
    false_alarm => "false alarm", "误报";
    customer => "Customer", "客户";
    agent => "Agent", "智能体";
    label => "Label", "标注";
    none => "None.", "无。";
    left_out(count) => "Not shown: {count}. The JSON has them all.", "另有 {count} 条未列出，完整列表见 JSON。";
}

#[derive(Template)]
#[template(path = "calibration.md")]
struct Page<'a> {
    it: &'a Calibration<'a>,
    say: Messages,
    tables: [(&'static str, &'a [Group<'a>]); 3],
    shown: &'a [&'a Judged<'a>],
}

impl Calibration<'_> {
    /// Writes it for people, with up to `max_examples` of the disagreements and with personal data masked.
    pub fn markdown(&self, max_examples: usize, locale: Locale, out: &mut impl Write) -> io::Result<()> {
        let say = Messages(locale);
        let tables = [
            (say.by_industry(), &self.by_industry[..]),
            (say.by_rubric(), &self.by_rubric[..]),
            (say.by_both(), &self.by_industry_rubric[..]),
        ];
        let shown = &self.disagreements[..max_examples.min(self.disagreements.len())];
        Page { it: self, say, tables, shown }.write_into(out)
    }
}

impl Stats {
    /// Agreement, missed violations and false alarms, as cells of a table.
    fn cells(&self) -> String {
        let cell = |Share { count, total, rate, interval }| {
            let [rate, low, high] = [rate, interval[0], interval[1]].map(|share| 100.0 * share);
            format!("{count}/{total}, {rate:.1}% ({low:.1}–{high:.1})")
        };
        let shares = [Some(Share::new(self.agreements, self.total)), self.missed_violations, self.false_alarms];
        shares.map(|share| share.map_or_else(|| "–".into(), cell)).join(" | ")
    }
}

impl Messages {
    fn mistake(self, judged: &Judged<'_>) -> &'static str {
        if judged.actual == Label::Pass { self.missed_violation() } else { self.false_alarm() }
    }
}
