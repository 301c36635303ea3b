// Keys, ticks, the verdict as one types, and a sign of life while a request waits. Text is only ever set as text.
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

// Ticks are kept for the tab, so they outlast paging, another filter and Cancel.
const store = `ticks ${document.body.dataset.gate}`;
const ticks = () => new Set(sessionStorage.getItem(store)?.match(/\S+/g));
const keep = (ids) => sessionStorage.setItem(store, [...ids].join(" "));
const decided = new Set(document.querySelector("#notice")?.dataset.decided.split(" "));
keep([...ticks()].filter((id) => !decided.has(id)));

const chosen = document.querySelector("#chosen:has(#ticks)");
if (chosen) {
  const boxes = all("[name=id]", chosen);
  const [onlyTicked, everything] = all("[name=scope]", chosen);
  const update = () => {
    const ticked = ticks();
    for (const box of boxes) box.checked = ticked.has(box.value);
    const elsewhere = ticked.size - boxes.filter((box) => box.checked).length;
    const count = ticked.size ? `${ticked.size} ticked ${ticked.size > 1 ? "entries" : "entry"}` : "The ticked entries";
    chosen.querySelector("#ticks").textContent = count + (elsewhere ? ` (${elsewhere} not on this page)` : "");
    chosen.querySelector("#untick").hidden = !ticked.size;
    onlyTicked.setCustomValidity(ticked.size || everything.checked ? "" : "Tick some entries, or choose all of them.");
  };
  chosen.addEventListener("change", ({ target }) => {
    if (target.name === "id") {
      const ticked = ticks();
      target.checked ? ticked.add(target.value) : ticked.delete(target.value);
      keep(ticked);
      onlyTicked.checked = true;
    }
    update();
  });
  chosen.querySelector("#untick").addEventListener("click", () => {
    keep([]);
    update();
  });
  chosen.addEventListener("formdata", ({ formData }) => {
    formData.delete("id");
    if (onlyTicked.checked) for (const id of ticks()) formData.append("id", id);
  });
  window.addEventListener("pageshow", update);
  update();
}

const working = document.querySelector("#working");
document.addEventListener("submit", (event) => {
  working.hidden = event.submitter?.hasAttribute("data-download") ?? false;
});
window.addEventListener("pageshow", () => (working.hidden = true));

if (editor) {
  const verdict = editor.querySelector("#verdict");
  let timer;
  let edits = 0;
  let isAsking = false;
  let answer;

  const show = (level, text) => {
    verdict.className = `notice ${level}`;
    verdict.textContent = text;
  };

  // A row that passes is still not green while its posting needs a note, or closes other entries.
  const conclude = () => {
    const note = editor.elements.note;
    note.required = Boolean(editor.querySelector("[name=waive]:checked"));
    if (answer?.level !== "good") return answer && show(answer.level, answer.text);
    const cautions = [editor.dataset.caution, note.required && !note.value.trim() && "A waiver needs a note."].filter(Boolean);
    show(cautions.length ? "waiting" : "good", [answer.text, ...cautions].join(" "));
  };

  const mark = (reasons) => {
    for (const rule of all("[data-reason]", editor)) {
      const fails = reasons.includes(rule.dataset.reason) || "stands" in rule.dataset;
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
    const latest = await fetch(editor.dataset.check, { method: "POST", body: new URLSearchParams(new FormData(editor)) })
      .then((response) => response.json())
      .catch(() => ({ level: "urgent", text: "The check got no answer. This page may have been stopped." }));
    clearTimeout(slow);
    isAsking = false;
    if (asked !== edits) return ask();
    answer = latest;
    conclude();
    if (answer.reasons) mark(answer.reasons);
  };

  editor.addEventListener("input", (event) => {
    if (event.target.name === "note") return conclude();
    edits += 1;
    answer = undefined;
    conclude();
    show("note", "Checking…");
    clearTimeout(timer);
    timer = setTimeout(ask, 200);
  });
  editor.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-nearest]")) return;
    const cell = target.closest(".cell").querySelector("textarea");
    cell.value = target.dataset.nearest;
    cell.focus();
    cell.dispatchEvent(new Event("input", { bubbles: true }));
  });
  // Out of habit, Enter ends a cell, and would leave a line break in the fact table.
  editor.addEventListener("keydown", (event) => {
    const isOneLine = event.target.matches("textarea") && !event.target.value.includes("\n");
    if (event.key === "Enter" && isOneLine && !event.shiftKey && !event.isComposing) event.preventDefault();
  });
  let isPosted = false;
  editor.addEventListener("submit", () => (isPosted = true));
  window.addEventListener("beforeunload", (event) => {
    if ((edits || "draft" in editor.dataset) && !isPosted) event.preventDefault();
  });
  const first = document.querySelector("#notice") ? null : editor.querySelector("[data-first]");
  first?.focus();
  first?.select();
  ask();
}
