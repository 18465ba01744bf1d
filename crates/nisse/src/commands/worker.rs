//! `nisse worker`, which nisse starts itself.

use clap::ValueEnum;

/// What a worker process does.
#[derive(Clone, Copy, ValueEnum)]
pub enum WorkerKind {
    Read,
    Chat,
    Download,
    Camera,
    Index,
    Transcribe,
    Preview,
}

pub fn run(kind: WorkerKind) -> anyhow::Result<()> {
    match kind {
        WorkerKind::Read => nisse_filing::serve_inspections()?,
        WorkerKind::Preview => nisse_filing::serve_previews()?,
        WorkerKind::Chat => nisse_work::serve_chat()?,
        WorkerKind::Camera => nisse_journal::serve_camera()?,
        WorkerKind::Index => nisse_recall::serve_indexing()?,
        WorkerKind::Transcribe => nisse_capture::transcript::serve_transcription()?,
        WorkerKind::Download => nisse_service::serve_downloads()?,
    }
    Ok(())
}
