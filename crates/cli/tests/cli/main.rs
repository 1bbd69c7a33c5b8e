//! Drives the real binary, as a user or a CI job would.

mod agents;
mod assertions;
mod bad_agents;
mod baselines;
mod calibration;
mod callers;
mod calls;
mod commands;
mod demo;
mod llm_judge;
mod loading;
mod outputs;
mod privacy;
mod providers;
mod repeats;
mod selection;
mod support;
