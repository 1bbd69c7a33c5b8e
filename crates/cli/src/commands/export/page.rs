//! A report in a browser tab, unfolded and with its personal data masked.

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use language::{Confided, is_han};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::browser::Tab;

const A4_INCHES: [f64; 2] = [8.27, 11.69];
const PNG_WIDTH: u64 = 1440;
/// Few viewers open a taller image.
const MAX_PNG_HEIGHT: u64 = 32_000;
const PAGE_NUMBERS: &str = r#"<p style="width:100%;margin:0;text-align:center;font:8px sans-serif;color:#5a6475">
<span class="pageNumber"></span> / <span class="totalPages"></span></p>"#;

pub struct Page(Tab);

impl Page {
    /// The page's own scripts do not run, and it can read no file, so what is masked is all that it shows.
    pub fn open(mut tab: Tab, html: &str) -> Result<Self> {
        tab.call("Emulation.setScriptExecutionDisabled", json!({"value": true}))?;
        let light = json!({"name": "prefers-color-scheme", "value": "light"});
        tab.call("Emulation.setEmulatedMedia", json!({"media": "print", "features": [light]}))?;
        let screen = json!({"width": PNG_WIDTH, "height": 600, "deviceScaleFactor": 1, "mobile": false});
        tab.call("Emulation.setDeviceMetricsOverride", screen)?;
        let frame = tab.call("Page.getFrameTree", json!({}))?["frameTree"]["frame"]["id"].take();
        tab.call("Page.setDocumentContent", json!({"frameId": frame, "html": html}))?;

        let mut page = Self(tab);
        page.evaluate::<Value>(include_str!("page.js"))?;
        let mut confided = Confided::default();
        for (is_agent, words) in page.evaluate::<Vec<(bool, String)>>("unfold(), lines()")? {
            if is_agent { confided.agent_said(&words) } else { confided.customer_said(&words) }
        }
        let texts: Vec<String> = page.evaluate("texts().map((node) => node.data)")?;
        let masked: Vec<_> = texts.iter().map(|text| confided.mask(text)).collect();
        page.evaluate::<Value>(&format!("replaceTexts({})", json!(masked)))?;
        Ok(page)
    }

    /// The characters that no font has, and whether most of the Chinese ones are among them.
    pub fn missing_characters(&mut self) -> Result<(String, bool)> {
        let [all, missing]: [String; 2] = self.evaluate("characters()")?;
        let chinese = |text: &str| text.chars().filter(|&c| is_han(c)).count();
        let lacks_chinese = chinese(&missing) * 2 > chinese(&all);
        Ok((missing, lacks_chinese))
    }

    pub fn pdf(&mut self) -> Result<Vec<u8>> {
        let [width, height] = A4_INCHES;
        let options = json!({
            "paperWidth": width, "paperHeight": height, "scale": 0.8, "printBackground": true,
            "displayHeaderFooter": true, "headerTemplate": "<p></p>", "footerTemplate": PAGE_NUMBERS,
        });
        self.file("Page.printToPDF", options)
    }

    pub fn png(&mut self) -> Result<Vec<u8>> {
        let height: u64 = self.evaluate("document.documentElement.scrollHeight")?;
        ensure!(
            height <= MAX_PNG_HEIGHT,
            "the page is {height} pixels tall, past the limit of {MAX_PNG_HEIGHT} for an image; use --only pdf"
        );
        let whole = json!({"x": 0, "y": 0, "width": PNG_WIDTH, "height": height, "scale": 1});
        self.file("Page.captureScreenshot", json!({"clip": whole, "captureBeyondViewport": true}))
    }

    fn file(&mut self, method: &str, options: Value) -> Result<Vec<u8>> {
        Ok(BASE64_STANDARD
            .decode(self.0.call(method, options)?["data"].as_str().context("the browser sent no file")?)?)
    }

    fn evaluate<T: DeserializeOwned>(&mut self, script: &str) -> Result<T> {
        let mut answer = self.0.call("Runtime.evaluate", json!({"expression": script, "returnByValue": true}))?;
        if let Some(failure) = answer.get("exceptionDetails") {
            bail!("cannot prepare the page: {}", failure["exception"]["description"]);
        }
        Ok(serde_json::from_value(answer["result"]["value"].take())?)
    }
}
