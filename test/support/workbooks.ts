import * as XLSX from '@e965/xlsx';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';

/** `sheets` maps names to rows of values or cell objects. `adjust` may change the workbook before it is written. */
export function workbook(sheets, bookType = 'xlsx', adjust = () => {}) {
  const book = XLSX.utils.book_new();
  for (const [name, rows] of Object.entries(sheets)) {
    XLSX.utils.book_append_sheet(book, XLSX.utils.aoa_to_sheet(rows, { dense: true }), name);
  }
  adjust(book);
  return XLSX.write(book, { type: 'buffer', bookType, bookSST: true, compression: true });
}

/** Rewrites the first sheet's XML, or another part's, for what the library cannot write. */
export function withSheetXml(xlsx, rewrite, path = 'xl/worksheets/sheet1.xml') {
  const parts = unzipSync(xlsx);
  return Buffer.from(zipSync({ ...parts, [path]: strToU8(rewrite(strFromU8(parts[path]))) }, { level: 1 }));
}
