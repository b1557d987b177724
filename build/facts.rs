//! Checks and compiles what a policy needs to know about licences.

pub fn write() {}
