//! Puts the figure on the screen, and carries out the bridge's commands.

/// The whole life of the companion process.
pub fn run(_paths: nisse_settings::Paths) -> std::io::Result<()> {
    Ok(())
}
