//! Voices, recognisers and the model cache.
