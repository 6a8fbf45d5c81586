/** A cell's padding is at least this, so an edge may go this far into it and touch no digit. */
const SLACK_PX = 5;

/**
 * For a table's scrolling box. Its edge may fall inside a number, which then reads as another: 194 as 19. So the
 * numbers of a column that is partly in view give way to an ellipsis until it is whole.
 */
export function keepNumbersWhole(box: HTMLElement): () => void {
  const table = box.querySelector('table');
  if (!table) throw new Error('There is no table in this box.');

  const mark = () => {
    const headings = [...(table.rows[0]?.cells ?? [])];
    const view = box.getBoundingClientRect();
    const pinned = headings[0] && getComputedStyle(headings[0]).position === 'sticky' ? headings[0].offsetWidth : 0;
    const [left, right] = [view.left + pinned, view.left + box.clientWidth];
    const cutBy = headings.map((heading, index) => {
      const column = heading.getBoundingClientRect();
      // A column that can never be whole must stay readable.
      if ((pinned && index === 0) || column.width >= right - left) return undefined;
      const holds = (edge: number) => column.left + SLACK_PX < edge && edge < column.right - SLACK_PX;
      if (holds(left)) return 'left';
      return holds(right) ? 'right' : undefined;
    });
    for (const row of table.rows) {
      for (const [index, cell] of [...row.cells].entries()) {
        const edge = cutBy[index];
        if (edge && holdsNumber(cell)) cell.dataset.cut = edge;
        else delete cell.dataset.cut;
      }
    }
  };

  const resizes = new ResizeObserver(mark);
  const changes = new MutationObserver(mark);
  resizes.observe(box);
  resizes.observe(table);
  changes.observe(table, { childList: true, characterData: true, subtree: true });
  box.addEventListener('scroll', mark, { passive: true });
  return () => {
    resizes.disconnect();
    changes.disconnect();
    box.removeEventListener('scroll', mark);
  };
}

/** Periods and times count too. Running text does not, since a cut there is plain to see. */
const holdsNumber = (cell: HTMLTableCellElement): boolean =>
  cell.colSpan === 1 && !cell.classList.contains('text') && /\d/.test(cell.textContent);
