//! An Excel workbook, and the choice of the sheet that holds its table.

use std::io::Cursor;

use calamine::{Reader, SheetType, Xlsx};
use qboard_engine::{Error, Result, fail, numeral, quoted};

use super::check_size;
use super::sheet::Sheet;
use crate::MAX_ENTRIES;
use crate::json::At;

const MAX_SHEETS: usize = 100;

pub fn to_csv(bytes: &[u8]) -> Result<String> {
    let mut sheets = read_sheets(bytes)?;
    if sheets.iter().any(|(_, sheet)| !sheet.is_notes()) {
        sheets.retain(|(_, sheet)| !sheet.is_notes());
    }
    match &mut sheets[..] {
        [] => fail!("the workbook is empty"),
        [(name, sheet)] => sheet.write_csv().at(format_args!("sheet {name}")),
        _ => fail!(
            "several sheets have data: {}. Save the sheet that you want as CSV, or copy its cells and paste them here",
            sheets.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(", ")
        ),
    }
}

/// The sheets that are not empty, each after its name in quotation marks.
fn read_sheets(bytes: &[u8]) -> Result<Vec<(String, Sheet)>> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
    let worksheets = workbook.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
    let names: Vec<String> = worksheets.map(|sheet| sheet.name.clone()).collect();
    if names.len() > MAX_SHEETS {
        fail!("the workbook has more than the {MAX_SHEETS} sheets allowed. Save the sheet that you want as CSV");
    }
    let (mut sheets, mut cell_count, mut size) = (Vec::new(), 0, 0);
    for name in names {
        // Cells are read one by one, because a whole range would be as large as its farthest cell makes it.
        let (mut cells, mut sheet) = (workbook.worksheet_cells_reader(&name).map_err(damaged)?, Sheet::default());
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)? {
            // A short reference can repeat a long text, so the size of the archive does not limit this.
            size += sheet.add(cell.pos, &cell.value, cell.formula.is_some()) as u64;
            check_size(size)?;
            cell_count += 1;
            if cell_count > MAX_ENTRIES {
                fail!("the workbook has more than the {} cells allowed", numeral::count(MAX_ENTRIES as u64));
            }
        }
        if !sheet.is_empty() {
            sheets.push((quoted(&name), sheet));
        }
    }
    Ok(sheets)
}

fn damaged(_: calamine::XlsxError) -> Error {
    Error::new("the workbook is damaged. Open it in a spreadsheet program, and save it again as .xlsx or CSV")
}
