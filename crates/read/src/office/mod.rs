//! Word processors' files, workbooks and presentations.

pub mod compound;
mod doc;
pub mod open_document;
mod outlook;
mod paragraphs;
pub mod rtf;
pub mod sheet;
pub mod slides;
pub mod word;
pub mod workbook;
