//! The models that can be downloaded, each pinned to exact bytes.

use language::Locale;

use crate::{Error, Result};

/// A named set of files on the Hugging Face hub.
#[derive(Debug)]
pub struct Model {
    /// The name in flags, and of the model's folder.
    pub name: &'static str,
    /// What it is for, in a few words.
    pub purpose: &'static str,
    /// Its publisher's licence, as an SPDX name.
    pub licence: &'static str,
    /// How it is run.
    pub role: Role,
    /// The hub repository.
    pub repository: &'static str,
    /// The commit in that repository.
    pub revision: &'static str,
    /// Its files, in the order that its role reads them.
    pub files: &'static [ModelFile],
}

/// One file of a model.
#[derive(Debug)]
pub struct ModelFile {
    /// The path in the repository.
    pub path: &'static str,
    /// Its length.
    pub bytes: u64,
    /// Its SHA-256, in lower-case hexadecimal.
    pub sha256: &'static str,
}

/// The family that a model belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// An English voice: network, configuration.
    Piper,
    /// An English recogniser: encoder, decoder, tokenizer.
    Moonshine,
    /// A recogniser of both languages: weights, tokenizer.
    Whisper,
}

impl Model {
    /// The model of that name in [`CATALOGUE`].
    pub fn named(name: &str) -> Result<&'static Self> {
        Self::among("model", name, |_| true)
    }

    pub(crate) fn among(kind: &'static str, name: &str, fits: impl Fn(&Self) -> bool) -> Result<&'static Self> {
        let found = CATALOGUE.iter().find(|model| model.name == name && fits(model));
        found.ok_or_else(|| Error::Unknown { kind, name: name.to_owned(), known: Self::names(fits) })
    }

    pub(crate) fn names(fits: impl Fn(&Self) -> bool) -> Vec<&'static str> {
        CATALOGUE.iter().filter(|model| fits(model)).map(|model| model.name).collect()
    }

    /// The size of the whole download.
    pub fn bytes(&self) -> u64 {
        self.files.iter().map(|file| file.bytes).sum()
    }

    pub(crate) fn hears(&self, locale: Locale) -> bool {
        self.role == Role::Whisper || (self.role == Role::Moonshine && locale == Locale::En)
    }
}

impl ModelFile {
    /// The file's name in its model's folder.
    pub fn name(&self) -> &'static str {
        self.path.rsplit('/').next().unwrap_or(self.path)
    }
}

const fn file(path: &'static str, bytes: u64, sha256: &'static str) -> ModelFile {
    ModelFile { path, bytes, sha256 }
}

const fn piper(name: &'static str, purpose: &'static str, files: &'static [ModelFile]) -> Model {
    let (repository, revision) = ("rhasspy/piper-voices", "787e2bde51f316fdd6727dbe37b765f37c766413");
    Model { name, purpose, licence: "MIT", role: Role::Piper, repository, revision, files }
}

const WHISPER_TOKENIZER: ModelFile =
    file("tokenizer.json", 2_480_466, "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566");

/// Every model that the program knows.
pub static CATALOGUE: &[Model] = &[
    piper(
        "kristin",
        "English voice, female: the built-in agent",
        &[
            file(
                "en/en_US/kristin/medium/en_US-kristin-medium.onnx",
                63_531_379,
                "5849957f929cbf720c258f8458692d6103fff2f0e3d3b19c8259474bb06a18d4",
            ),
            file(
                "en/en_US/kristin/medium/en_US-kristin-medium.onnx.json",
                4_968,
                "5681426d4aead22195de70531eeeeddb46493cfaffc5764b2ea3db73428b651c",
            ),
        ],
    ),
    piper(
        "ljspeech",
        "English voice, female: the caller",
        &[
            file(
                "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
                63_531_379,
                "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",
            ),
            file(
                "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx.json",
                4_972,
                "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860",
            ),
        ],
    ),
    piper(
        "norman",
        "English voice, male",
        &[
            file(
                "en/en_US/norman/medium/en_US-norman-medium.onnx",
                63_531_379,
                "b9739443232a80a59c7d18810dd856899bf16a7964725f5ab81ea49b1351cb71",
            ),
            file(
                "en/en_US/norman/medium/en_US-norman-medium.onnx.json",
                4_968,
                "6c2db7f558a4a8deb9fe822583c1c5105f6c4e834dd0f9de8ad17a888ee9fe1d",
            ),
        ],
    ),
    Model {
        name: "moonshine-base",
        purpose: "English recogniser",
        licence: "MIT",
        role: Role::Moonshine,
        repository: "onnx-community/moonshine-base-ONNX",
        revision: "b1e9b6aae3c3c7298f10c3798393fdf38e8fbbad",
        files: &[
            file(
                "onnx/encoder_model_quantized.onnx",
                20_513_063,
                "1dd9ab0a7f987113d30affcba5a068d11c8f90fa0223caa3e491ade431ad9751",
            ),
            file(
                "onnx/decoder_model_merged_quantized.onnx",
                42_498_870,
                "cc9f3cd6698a369c6008b41aa60aa3fb3322e7f03c9bdf19d8e6b7200afca4f3",
            ),
            file("tokenizer.json", 3_761_754, "7b913404bdd039af4756783218af4440bc07fb7d6d8258d677e34f95b3ec416f"),
        ],
    },
    Model {
        name: "whisper-small",
        purpose: "Mandarin recogniser, second listener for English",
        licence: "Apache-2.0",
        role: Role::Whisper,
        repository: "openai/whisper-small",
        revision: "973afd24965f72e36ca33b3055d56a652f456b4d",
        files: &[
            file("model.safetensors", 966_995_080, "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b"),
            WHISPER_TOKENIZER,
        ],
    },
    Model {
        name: "whisper-base",
        purpose: "Lighter recogniser, second listener for Mandarin",
        licence: "Apache-2.0",
        role: Role::Whisper,
        repository: "openai/whisper-base",
        revision: "e37978b90ca9030d5170a5c07aadb050351a65bb",
        files: &[
            file("model.safetensors", 290_403_936, "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b"),
            WHISPER_TOKENIZER,
        ],
    },
];
