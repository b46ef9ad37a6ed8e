//! Decides whose each file is, from its path.
//!
//! A student gets the same name whether their work comes with the whole class or later on its own, because that is how
//! a corrected hand-in finds its row.

use std::collections::BTreeMap;

use super::File;
use super::names::{course_file_prefix, file_name, is_common, is_tooling, platform_student, without_extension};

/// A student, with at least one file.
pub struct Owner<'a> {
    pub name: String,
    pub files: Vec<&'a File>,
    /// How many folders of each path lead to the student's own.
    depth: usize,
    /// See [`super::Submission::is_name_certain`].
    pub is_certain: bool,
}

impl Owner<'_> {
    /// The path of one of the student's files, from their own folder on.
    pub fn within<'a>(&self, file: &'a File) -> &'a str {
        without_extension(file.path.splitn(self.depth + 1, '/').last().unwrap_or_default())
    }
}

/// Gives the students, and the files that are nobody's.
pub fn find(files: &[File]) -> (Vec<Owner<'_>>, Vec<&File>) {
    let (mut on_platform, mut top) = (BTreeMap::new(), Folder::default());
    for file in files {
        match platform_student(&file.path) {
            Some((name, depth)) => on_platform
                .entry(name.clone())
                .or_insert(Owner { name, files: Vec::new(), depth, is_certain: true })
                .files
                .push(file),
            None => top.add(file),
        }
    }
    let mut search = Search { owners: on_platform.into_values().collect(), left_out: Vec::new() };
    search.among_students(&top, &[], 0);
    (search.owners, search.left_out)
}

#[derive(Default)]
struct Folder<'a> {
    files: Vec<&'a File>,
    folders: BTreeMap<&'a str, Folder<'a>>,
}

impl<'a> Folder<'a> {
    fn add(&mut self, file: &'a File) {
        let names = file.path.rsplit_once('/').into_iter().flat_map(|(folders, _)| folders.split('/'));
        names.fold(self, |folder, name| folder.folders.entry(name).or_default()).files.push(file);
    }

    fn all_files(&self) -> Vec<&'a File> {
        self.files.iter().copied().chain(self.folders.values().flat_map(Self::all_files)).collect()
    }

    /// Its files and its folders, where those in a folder such as `src` count as its own.
    fn contents(&self) -> (Vec<&'a File>, Vec<&Self>) {
        let (mut files, mut folders) = (self.files.clone(), Vec::new());
        for (name, folder) in &self.folders {
            let (more_files, more_folders) =
                if is_common(name) { folder.contents() } else { (Vec::new(), vec![folder]) };
            files.extend(more_files);
            folders.extend(more_folders);
        }
        (files, folders)
    }

    /// Whether it holds one student's work, and not that of a group or a class.
    fn is_one_students(&self) -> bool {
        let (files, folders) = self.contents();
        let is_usual = |file: &&File| is_common(without_extension(file_name(&file.path)));
        let (usual, named): (Vec<&File>, Vec<&File>) =
            files.iter().copied().filter(|file| file.is_entry()).partition(is_usual);
        let with_entries =
            folders.iter().filter(|folder| folder.all_files().iter().any(|file| file.is_entry())).count();
        match (usual.len(), named.len(), with_entries) {
            (1.., named, 0) => named < 2,
            (1.., named, _) => named == 0 && folders.len() == 1,
            (0, 0, 0) => !files.is_empty() && (folders.len() < 2 || files.iter().any(|file| file.is_own_source())),
            (0, named, _) => named == 1 && with_entries == 0,
        }
    }
}

struct Search<'a> {
    owners: Vec<Owner<'a>>,
    left_out: Vec<&'a File>,
}

impl<'a> Search<'a> {
    /// Each loose file and each folder in `folder` is a student's, or holds more students.
    /// `around` are the names of the folders that hold nothing else than this one, the outermost first.
    fn among_students(&mut self, folder: &Folder<'a>, around: &[&'a str], depth: usize) {
        let is_alone = folder.files.is_empty() && folder.folders.len() == 1;
        self.among_loose_files(&folder.files, around, depth);
        for (&name, inner) in &folder.folders {
            let mut names = if is_alone { around.to_vec() } else { Vec::new() };
            names.extend((!is_common(name)).then_some(name));
            if !is_common(name) && inner.is_one_students() {
                self.owners.push(student_with_folder(names, inner.all_files(), depth + 1, !is_alone));
            } else {
                self.among_students(inner, &names, depth + 1);
            }
        }
    }

    fn among_loose_files(&mut self, files: &[&'a File], around: &[&str], depth: usize) {
        let first = self.owners.len();
        // A file such as `ucb.py` tells nobody, so it needs the name of its folder.
        let owner = |file: &'a File, name: &str| {
            let folder = around.last().filter(|_| is_common(name)).map_or(String::new(), |folder| format!("{folder}/"));
            Owner { name: folder + name, files: vec![file], depth, is_certain: files.len() > 1 && !is_common(name) }
        };
        let (sources, others): (Vec<&File>, Vec<&File>) = files.iter().partition(|file| file.is_own_source());
        self.owners.extend(sources.into_iter().map(|file| owner(file, without_extension(file_name(&file.path)))));
        for file in others {
            let (name, prefix) = (file_name(&file.path), course_file_prefix(&file.path));
            if prefix.as_deref() == Some("") || is_tooling(name) {
                self.left_out.push(file);
                continue;
            }
            // `ada.pdf` goes with `ada.py`, and `s6_simulator.py` with `s6_bandit.py`.
            let start =
                prefix.unwrap_or_else(|| format!("{}.", name.split('.').next().unwrap_or_default().to_lowercase()));
            let is_theirs = |owner: &&mut Owner| file_name(&owner.files[0].path).to_lowercase().starts_with(&start);
            match self.owners[first..].iter_mut().find(is_theirs) {
                Some(owner) => owner.files.push(file),
                None => self.owners.push(owner(file, name)),
            }
        }
    }
}

/// In `marking/ada.py` the file tells the student, and in `ada/mine.py` the folder does. So where one name holds
/// nothing but the next, the student gets all that are not common ones.
fn student_with_folder<'a>(
    mut names: Vec<&'a str>,
    files: Vec<&'a File>,
    depth: usize,
    has_siblings: bool,
) -> Owner<'a> {
    let entries: Vec<_> = files.iter().filter(|file| file.is_entry()).collect();
    if let [entry] = entries[..] {
        names.extend(Some(without_extension(file_name(&entry.path))).filter(|stem| !is_common(stem)));
    }
    names.dedup_by(|one, other| one.eq_ignore_ascii_case(other));
    Owner { name: names.join("/"), is_certain: has_siblings && names.len() == 1, files, depth }
}
