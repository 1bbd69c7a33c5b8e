//! Telephone audio with no I/O and no clock: codecs, playout, speech detection and turn timing.
