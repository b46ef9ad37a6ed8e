//! Brings the site's pages to life. It drives their boards through the element's public interface.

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
mod store;

fn main() {
    qboard_applications::install();
    shortcuts::start();
    lesson::start();
    exercises::start();
    progress::start();
    page::mount::<playground::Toolbar>("#toolbar");
    page::mount::<gallery::Gallery>("#gallery-cards");
    page::mount::<homework::Builder>("#homework-desk");
    page::mount::<assignment::Desk>("#assignment-desk");
    gloo::utils::document_element().set_attribute("data-ready", "").ok();
}
