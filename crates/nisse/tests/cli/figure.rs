//! The figure on real desktops.
