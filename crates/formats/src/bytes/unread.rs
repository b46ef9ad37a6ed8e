//! The formats that Qboard does not read, each with its name and what to save instead.

use encoding_rs::Encoding;
use infer::MatcherType;
use qboard_engine::Error;

const AS_TABLE: &str = "Copy the table into a spreadsheet, and save it as .xlsx or CSV";
const AS_WORKBOOK: &str = "Save it as .xlsx or CSV, without a password";
const AS_ARRAYS: &str = "Save the arrays with numpy.savez(\"world.npz\", P=P, R=R), or save a table as CSV";
const FROM_R: &str = "In R, print P and R and paste them here, or save a table with write.csv";
const UNPACK: &str = "Unpack it, and open the file that is inside";

struct Format {
    name: &'static str,
    extensions: &'static [&'static str],
    /// The first bytes, for formats that `infer` does not know.
    signatures: &'static [&'static [u8]],
    advice: &'static str,
}

#[rustfmt::skip]
const FORMATS: [Format; 14] = [
    Format { name: "a PDF document", extensions: &["pdf"], signatures: &[], advice: AS_TABLE },
    Format { name: "a text document", extensions: &["docx", "doc", "odt", "rtf", "pages"], signatures: &[], advice: AS_TABLE },
    Format { name: "a presentation", extensions: &["pptx", "ppt", "odp"], signatures: &[], advice: AS_TABLE },
    Format { name: "an old Excel workbook (.xls)", extensions: &["xls"], signatures: &[], advice: AS_WORKBOOK },
    Format { name: "a binary Excel workbook (.xlsb)", extensions: &["xlsb"], signatures: &[], advice: AS_WORKBOOK },
    Format { name: "an OpenDocument spreadsheet (.ods)", extensions: &["ods"], signatures: &[], advice: AS_WORKBOOK },
    Format { name: "a Numbers spreadsheet", extensions: &["numbers"], signatures: &[], advice: AS_WORKBOOK },
    Format { name: "a Parquet table", extensions: &["parquet"], signatures: &[b"PAR1"], advice: "Save it as CSV" },
    Format { name: "an Arrow table", extensions: &["feather", "arrow"], signatures: &[b"ARROW1"], advice: "Save it as CSV" },
    Format { name: "a MATLAB file", extensions: &["mat"], signatures: &[b"MATLAB "], advice: AS_ARRAYS },
    Format { name: "an HDF5 file", extensions: &["h5", "hdf5", "hdf"], signatures: &[b"\x89HDF"], advice: AS_ARRAYS },
    Format { name: "a PyTorch file", extensions: &["pt", "pth"], signatures: &[], advice: AS_ARRAYS },
    Format {
        name: "a Python pickle", extensions: &["pkl", "pickle", "joblib"],
        signatures: &[b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05"], advice: AS_ARRAYS,
    },
    Format { name: "R data (RData or RDS)", extensions: &["rdata", "rda", "rds"], signatures: &[b"RDX", b"X\n\0"], advice: FROM_R },
];

/// The reason why the file is not read, unless it is text.
pub fn refusal(name: &str, bytes: &[u8]) -> Option<Error> {
    let is_control = |byte: &u8| matches!(byte, 0..=8 | 14..=25 | 28..=31);
    let is_binary = Encoding::for_bom(bytes).is_none() && bytes.iter().take(8192).any(is_control);
    // Signatures count only in binary files, because a table can begin with "BM" as a bitmap does.
    // These few formats can be all text.
    let is_other_text = bytes.starts_with(b"%PDF-")
        || infer::archive::is_rtf(bytes)
        || matches!(extension(name).as_str(), "pkl" | "pickle" | "rdata" | "rda" | "rds" | "mat");
    (is_binary || is_other_text).then(|| binary(name, bytes))
}

/// Names a format that is not plain text, as well as its contents and its file name allow.
pub fn binary(name: &str, bytes: &[u8]) -> Error {
    let (extension, kind) = (extension(name), infer::get(bytes));
    let by_extension = |extension: &str| FORMATS.iter().find(|format| format.extensions.contains(&extension));
    let by_signature = || FORMATS.iter().find(|format| format.signatures.iter().any(|start| bytes.starts_with(start)));
    let inferred = kind.map_or("", |kind| kind.extension());
    // `infer` takes every compound file of Microsoft Office for its first guess, a Word document.
    let is_compound = bytes.starts_with(b"\xd0\xcf\x11\xe0");
    let by_contents = if is_compound { None } else { by_extension(inferred).or_else(by_signature) };
    let (format, advice) =
        match (by_contents.or_else(|| by_extension(&extension)), kind.map(|kind| kind.matcher_type())) {
            (Some(format), _) => (format.name.to_owned(), format.advice),
            _ if is_compound => ("an old Office file, or a workbook with a password".to_owned(), AS_WORKBOOK),
            (_, Some(MatcherType::Image)) => (format!("an image ({})", inferred.to_uppercase()), AS_TABLE),
            _ if inferred == "gz" => ("a gzip archive".to_owned(), UNPACK),
            _ if matches!(inferred, "zip" | "tar" | "rar" | "7z" | "bz2" | "xz" | "zst") => {
                (format!("a {inferred} archive"), UNPACK)
            }
            (_, Some(_)) => (format!("in the format .{inferred}"), AS_TABLE),
            _ if matches!(extension.as_str(), "xlsx" | "npy" | "npz") => {
                return Error::new(format!("this .{extension} file is damaged. Save or download it again"));
            }
            _ => ("in an unknown binary format".to_owned(), "Save it as CSV in UTF-8, or as .xlsx or .npz"),
        };
    Error::new(format!("this file is {format}, which Qboard does not read. {advice}"))
}

fn extension(name: &str) -> String {
    name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default()
}
