// Tables that sort, and that draw only a page of a long list.

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {string} [note] A second line under the title.
 * @property {string} [style] Classes for its cells.
 * @property {(row: Row) => Child | Child[]} cell
 * @property {(row: Row) => number | string} key What it sorts by.
 * @property {boolean} [highestFirst]
 */

const PAGE = 100;
const collator = new Intl.Collator(undefined, { numeric: true });

/** @type {(a: number | string, b: number | string) => number} */
const compare = (a, b) => (typeof a === "number" ? a - Number(b) : collator.compare(a, String(b)));

/**
 * Calls `draw` with how many of `total` items to show, now and whenever more are asked for.
 * @param {number} total
 * @param {(shown: number) => void} draw
 * @param {number} [page]
 * @returns {HTMLElement} The controls, which are hidden while all is shown.
 */
function pager(total, draw, page = PAGE) {
  let shown = 0;
  const status = element("span");
  const controls = element("div.pager", [
    status,
    button("control", "Show more", () => show(shown + page)),
    button("control", "Show all", () => show(total)),
  ]);
  /** @param {number} wanted */
  function show(wanted) {
    shown = Math.min(wanted, total);
    status.textContent = total ? `${shown} of ${total}` : "Nothing matches.";
    controls.hidden = total > 0 && shown === total;
    controls.querySelectorAll("button").forEach((control) => (control.hidden = total === 0));
    draw(shown);
  }
  show(page);
  return controls;
}

/**
 * The column that each table is sorted by, which outlasts a change of the filter.
 * @type {Map<string, {title: string, descending: boolean}>}
 */
const sortings = new Map();

/**
 * @template Row
 * @param {string} name The table's class, and what its order is remembered by.
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 */
function sortableTable(name, columns, rows) {
  const body = element("tbody");
  const headings = columns.map((column) => {
    const label = [element("span.label", column.title), column.note && element("small", column.note)];
    return element(`th.${column.style ?? ""}`, button("", label, () => sortBy(column)), { scope: "col" });
  });
  const table = element(`table.listing.${name}`, [element("thead", element("tr", headings)), body]);
  const card = element("div.card", [element("div.scroll", table), element("div")]);
  table.addEventListener("keydown", moveByArrow);

  /** @param {Column<Row>} column */
  function sortBy({ title, highestFirst = false }) {
    const old = sortings.get(name);
    sortings.set(name, { title, descending: old?.title === title ? !old.descending : highestFirst });
    draw();
  }

  function draw() {
    const sorting = sortings.get(name);
    const at = columns.findIndex((column) => column.title === sorting?.title);
    const sorted = [...rows];
    headings.forEach((heading) => heading.removeAttribute("aria-sort"));
    if (sorting && at >= 0) {
      const sign = sorting.descending ? -1 : 1;
      sorted.sort((a, b) => sign * compare(columns[at].key(a), columns[at].key(b)));
      headings[at].setAttribute("aria-sort", sorting.descending ? "descending" : "ascending");
    }
    /** @param {Row} row */
    const line = (row) => element("tr", columns.map(({ style, cell }) => element(`td.${style ?? ""}`, cell(row))));
    body.replaceChildren();
    card.lastChild?.replaceWith(pager(sorted.length, (shown) => {
      sorted.slice(body.childElementCount, shown).forEach((row) => body.append(line(row)));
    }));
  }

  draw();
  return card;
}

/**
 * Moves the focus to the nearest button of a table in an arrow key's direction.
 * @param {KeyboardEvent} event
 */
function moveByArrow(event) {
  /** @type {Record<string, [number, number]>} */
  const steps = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
  const start = /** @type {?HTMLTableCellElement} */ (/** @type {Element} */ (event.target).closest("td, th"));
  if (!start || !Object.hasOwn(steps, event.key) || event.altKey || event.metaKey) return;
  const [down, right] = steps[event.key];
  const { rows } = /** @type {HTMLTableElement} */ (event.currentTarget);
  const row = /** @type {HTMLTableRowElement} */ (start.parentElement).rowIndex;
  for (let step = 1; ; step++) {
    const cell = rows[row + step * down]?.cells[start.cellIndex + step * right];
    if (!cell) return;
    const target = cell.querySelector("button");
    if (target) {
      event.preventDefault();
      return target.focus();
    }
  }
}
