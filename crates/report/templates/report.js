"use strict";
const filter = document.getElementById("filter");

// A list keeps all its items in memory and only a page of them in the document.
class List {
  constructor(section) {
    this.box = section.querySelector(".list");
    this.more = section.querySelector(".more");
    this.empty = section.querySelector(".empty");
    this.pageSize = Number(this.box.dataset.pageSize);
    const waiting = this.box.querySelector(":scope > template")?.content.children ?? [];
    this.items = [...this.box.querySelectorAll(":scope > .card"), ...waiting];
    this.texts = new Map();
    this.more.onclick = () => this.show(this.shown + this.pageSize);
  }

  text(item) {
    if (!this.texts.has(item)) this.texts.set(item, `${item.textContent} ${item.dataset.tags ?? ""}`.toLowerCase());
    return this.texts.get(item);
  }

  select(words, level) {
    const wanted = level === "failed" ? ".critical, .major, .minor" : `.${level}`;
    const hasLevel = (item) => !level || item.matches(wanted) || item.querySelector(wanted);
    this.matching = this.items.filter((item) => hasLevel(item) && words.every((word) => this.text(item).includes(word)));
    this.box.replaceChildren();
    this.shown = 0;
    this.show(this.pageSize);
  }

  show(count) {
    for (const item of this.matching.slice(this.shown, count)) this.box.append(item);
    this.shown = Math.min(count, this.matching.length);
    this.empty.hidden = this.matching.length > 0;
    this.more.hidden = this.shown === this.matching.length;
    this.more.lastElementChild.textContent = `(${this.matching.length - this.shown})`;
  }

  reveal(id) {
    const item = this.items.find((item) => item.id === id);
    if (item && item.parentNode !== this.box) this.box.prepend(item);
    return item;
  }
}

const lists = [...document.querySelectorAll("#findings, #conversations")].map((section) => new List(section));

function applyFilter() {
  const words = filter.words.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const list of lists) list.select(words, filter.level.value);
}

function openConversation(id, turnIndex) {
  const conversation = lists.at(-1).reveal(id);
  if (!conversation) return;
  conversation.open = true;
  const turn = conversation.querySelector(`.turn[data-turn="${turnIndex}"]`);
  document.querySelector(".sought")?.classList.remove("sought");
  turn?.classList.add("sought");
  (turn ?? conversation).scrollIntoView();
  return conversation;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (link?.dataset.code) {
    filter.words.value = link.dataset.code;
    filter.level.value = "";
    applyFilter();
  } else if (link?.dataset.turn) {
    event.preventDefault();
    history.pushState(null, "", link.getAttribute("href"));
    openConversation(link.getAttribute("href").slice(1), link.dataset.turn);
  }
});

addEventListener("beforeprint", () => {
  for (const list of lists) list.show(Infinity);
  for (const conversation of document.querySelectorAll("details.card")) conversation.open = true;
});

for (const time of document.querySelectorAll("time")) {
  time.textContent = new Date(time.dateTime).toLocaleString(document.documentElement.lang, { dateStyle: "medium", timeStyle: "long" });
}
filter.hidden = false;
filter.oninput = applyFilter;
filter.onsubmit = (event) => event.preventDefault();
applyFilter();
if (location.hash.startsWith("#s-")) openConversation(decodeURIComponent(location.hash.slice(1)));
