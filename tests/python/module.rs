//! Exports the library's Python module, so that pytest needs no build of its own.

extern crate lifeboard;
