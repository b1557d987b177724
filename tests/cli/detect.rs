//! Licence detection.
