//! The least that a run over HTTP can cost: posts each line of a file, and reads each answer.

use std::fs::File;
use std::io::{BufRead, BufReader};

use anyhow::{Result, bail};
use futures_util::{TryStreamExt, stream};
use reqwest::header::{CONTENT_TYPE, HeaderValue};
use reqwest::{Client, Url};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [url, bodies, concurrency] = &arguments[..] else { bail!("usage: bench-loop URL BODIES CONCURRENCY") };
    let url = &Url::parse(url)?;
    // Loading certificate roots would raise the floor, and plain HTTP needs none.
    let client = &Client::builder().no_proxy().tls_certs_only([]).build()?;
    let bodies = BufReader::with_capacity(1 << 16, File::open(bodies)?).split(b'\n');
    let post = |body: Vec<u8>| async move {
        let request = client.post(url.clone()).header(CONTENT_TYPE, HeaderValue::from_static("application/json"));
        request.body(body).send().await?.error_for_status()?.bytes().await?;
        Ok(())
    };
    stream::iter(bodies).map_err(anyhow::Error::from).try_for_each_concurrent(concurrency.parse::<usize>()?, post).await
}
