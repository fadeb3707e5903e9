// What Quarto's pages lack on a phone and from the keyboard.

function actAsButton(element) {
  element.tabIndex = 0;
  element.setAttribute("role", "button");
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    element.click();
  });
}

// Show a figure wider than a phone, with the tapped point in the middle.
function enlarge(event) {
  const figure = event.currentTarget;
  const dialog = document.createElement("dialog");
  dialog.className = "enlarged";
  dialog.setAttribute("aria-label", "Enlarged figure");
  dialog.innerHTML = '<button class="btn btn-dark">Close</button><img>';
  const image = Object.assign(dialog.lastChild, { src: figure.src, alt: figure.alt });
  dialog.addEventListener("click", () => dialog.close());
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  dialog.scrollLeft = (event.offsetX / figure.width) * image.width - dialog.clientWidth / 2;
}

function letScroll(element) {
  if (element.closest(".scrolls")) return;
  const box = Object.assign(document.createElement("span"), { className: "scrolls" });
  element.replaceWith(box);
  box.append(element);
}

// Numbers stay on the right of their column, and words go to the left.
function alignWords(table) {
  const rows = [...table.rows].map((row) => [...row.cells].reverse());
  const isWords = (cell) => cell?.tagName === "TD" && /^(?!NaN$)\p{L}{2}/u.test(cell.textContent);
  rows.at(-1).forEach((_, k) => {
    const column = rows.map((cells) => cells[k]);
    if (column.some(isWords)) column.forEach((cell) => cell?.classList.add("words"));
  });
}

// Printed sentences wrap, but printed columns would be garbled, so those scroll.
function keepColumns(output) {
  const aligned = output.textContent.split("\n").filter((line) => /\S {2,}\S/.test(line));
  output.style.minWidth = `${Math.max(0, ...aligned.map((line) => line.length + 1))}ch`;
}

// Pandoc marks a function's name with an invisible sign, and leaves no space in "log x".
function spaceAfterName(sign) {
  if (sign.textContent !== "\u2061") return;
  const name = sign.parentNode.matches(":is(msub, msup, munder) > :first-child")
    ? sign.parentNode.parentNode
    : sign.parentNode;
  if (!name.nextElementSibling?.textContent.startsWith("(")) name.style.marginRight = "0.17em";
}

// A browser breaks a line after any hyphen, even those of a command's flag.
function keepFlags(code) {
  const parts = code.textContent.split(/((?<!\S)--[\w-]+)/);
  const flag = (textContent) => Object.assign(document.createElement("span"), { className: "flag", textContent });
  code.replaceChildren(...parts.map((part, k) => (k % 2 ? flag(part) : part)));
}

// A formula cannot break across lines.
function boxLongFormulas() {
  for (const formula of document.querySelectorAll('main math[display="inline"]')) {
    const room = formula.closest("p, li, dd, figcaption, main").clientWidth;
    if (formula.getBoundingClientRect().width > room) letScroll(formula);
  }
}

for (const header of document.querySelectorAll('.callout-header[data-bs-toggle="collapse"]')) {
  header.removeAttribute("aria-label"); // so that its own title is read out
  actAsButton(header);
}
document.querySelectorAll('.sidebar-item-text[data-bs-toggle="collapse"]').forEach(actAsButton);
for (const figure of document.querySelectorAll("main img:not(a img)")) {
  actAsButton(figure);
  figure.addEventListener("click", enlarge);
}
document.querySelectorAll('main table, main math[display="block"]').forEach(letScroll);
document.querySelectorAll("main table.dataframe").forEach(alignWords);
document.querySelectorAll(".cell-output pre > code, pre.text > code").forEach(keepColumns);
document.querySelectorAll("main mo").forEach(spaceAfterName);
document.querySelectorAll("main code:not(:has(*))").forEach(keepFlags);
for (const table of document.querySelectorAll("main table:not(.dataframe)")) {
  table.classList.toggle("pairs", table.rows[0].cells.length === 2);
}
for (const cell of document.querySelectorAll("main td")) {
  if (cell.innerText.length > 50) cell.style.minWidth = "13em"; // not one word to a line
}
document.fonts.addEventListener("loadingdone", boxLongFormulas);
new ResizeObserver(() => requestAnimationFrame(boxLongFormulas)).observe(document.body);
