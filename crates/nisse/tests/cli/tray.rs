//! The tray icon on real desktops.
