//! A parser for all of Lua 5.4.
