//! What an Ichor parser needs at run time: trees, errors, actions and engines.
