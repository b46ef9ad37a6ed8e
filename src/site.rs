//! The interactive parts of the site's pages. They drive the pages' boards through the element's public interface.

mod address;
mod assignment;
mod exercises;
mod gallery;
mod homework;
mod lesson;
mod page;
mod playground;
mod progress;
mod shortcuts;

/// Starts whichever parts the page has. They stop when `stopped` is aborted, so that a fresh instance of the module can
/// take over after a crash.
pub fn start(stopped: web_sys::AbortSignal) {
    page::listen_until(stopped);
    shortcuts::start();
    lesson::start();
    exercises::start();
    progress::start();
    page::mount::<playground::Toolbar>("#toolbar");
    page::mount::<gallery::Gallery>("#gallery-cards");
    page::mount::<homework::Builder>("#homework-desk");
    page::mount::<assignment::Desk>("#assignment-desk");
    page::set_attribute(&gloo::utils::document_element(), "data-ready", Some(""));
}
