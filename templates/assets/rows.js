// Shows the heatmap rows that pass a test, and hides groups left empty. Returns how many show.
export function showRows(table, passes) {
  let shown = 0;
  for (const group of table.querySelectorAll("tbody:has(.oa-group)")) {
    const rows = [...group.rows].slice(1);
    for (const row of rows) row.hidden = !passes(row);
    const left = rows.filter((row) => !row.hidden).length;
    group.hidden = left === 0;
    shown += left;
  }
  return shown;
}
