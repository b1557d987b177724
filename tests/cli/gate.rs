//! The policy, the commands and the CI gate.
