// Keys, the verdict as one types, and a sign of life while a request waits. Text is only ever set as text.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const editor = document.querySelector("#editor[data-check]");

function move(step) {
  const rows = all("[data-row]");
  const here = rows.findIndex((row) => (row.closest("tr") ?? row).contains(document.activeElement));
  rows[Math.max(here + step, 0)]?.focus();
}

const keys = {
  j: () => move(1),
  k: () => move(-1),
  x: () => document.activeElement.closest("tr")?.querySelector("[name=id]")?.click(),
};

document.addEventListener("keydown", (event) => {
  const isTyping = event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
  if (event.ctrlKey || event.metaKey) {
    if (event.key === "Enter") editor?.requestSubmit();
  } else if (isTyping) {
    if (event.key === "Escape") event.target.blur();
  } else if (!event.altKey) {
    const control = all("[data-key]").find((each) => each.dataset.key === event.key);
    if (!control) return keys[event.key]?.();
    event.preventDefault();
    if (!event.repeat) control.matches("select") ? control.focus() : control.click();
  }
});

const scope = document.querySelector("#scope");
if (scope) {
  const whole = scope.textContent;
  const update = () => {
    const ticked = all("[name=id]:checked").length;
    scope.textContent = ticked ? `For the ${ticked} ticked:` : whole;
  };
  document.addEventListener("change", update);
  window.addEventListener("pageshow", update);
}

// A second press while the first is on its way would claim a second entry.
const working = document.querySelector("#working");
let isSent = false;
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post" || event.submitter?.hasAttribute("data-download")) return;
  if (isSent) return event.preventDefault();
  isSent = true;
  setTimeout(() => (isSent = false), 5000); // The person may have stopped the request.
  working.hidden = false;
});
window.addEventListener("pageshow", () => {
  isSent = false;
  working.hidden = true;
});

if (editor) {
  const verdict = editor.querySelector("#verdict");
  let timer;
  let edits = 0;
  let isAsking = false;

  const show = (level, text) => {
    verdict.className = `notice ${level}`;
    verdict.textContent = text;
  };

  const mark = (reasons) => {
    for (const rule of all("[data-reason]", editor)) {
      const fails = reasons.includes(rule.dataset.reason);
      rule.hidden &&= !fails;
      rule.classList.toggle("passes", !fails);
    }
    for (const cell of all(".cell", editor)) {
      cell.querySelector("textarea").ariaInvalid = Boolean(cell.querySelector(".rule:not([hidden], .passes)"));
    }
  };

  // One question at a time, and only the answer about the latest edit is shown.
  const ask = async () => {
    if (isAsking) return;
    isAsking = true;
    const asked = edits;
    const slow = setTimeout(() => show("waiting", "Still checking. A run may hold the warehouse."), 3000);
    const answer = await fetch(editor.dataset.check, { method: "POST", body: new URLSearchParams(new FormData(editor)) })
      .then((response) => response.json())
      .catch(() => ({ text: "The check got no answer. Is qgate review still running?" }));
    clearTimeout(slow);
    isAsking = false;
    if (asked !== edits) return ask();
    show(answer.passes ? "good" : "urgent", answer.text);
    if (answer.reasons) mark(answer.reasons);
  };

  editor.addEventListener("input", (event) => {
    if (event.target.name === "note") return;
    edits += 1;
    show("note", "Checking…");
    clearTimeout(timer);
    timer = setTimeout(ask, 200);
  });
  // Out of habit, Enter ends a cell, and would leave a line break in the fact table.
  editor.addEventListener("keydown", (event) => {
    const isOneLine = event.target.matches("textarea") && !event.target.value.includes("\n");
    if (event.key === "Enter" && isOneLine && !event.shiftKey && !event.isComposing) event.preventDefault();
  });
  let isPosted = false;
  editor.addEventListener("submit", () => (isPosted = true));
  window.addEventListener("beforeunload", (event) => {
    if (edits && !isPosted) event.preventDefault();
  });
  const first = editor.querySelector("[data-first]");
  first?.focus();
  first?.select();
  ask();
}
