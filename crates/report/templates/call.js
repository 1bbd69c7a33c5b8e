function playFrom(call, ms) {
  const audio = call?.querySelector("audio");
  if (!audio) return;
  for (const other of document.querySelectorAll("audio")) if (other !== audio) other.pause();
  audio.currentTime = ms / 1000;
  audio.play().catch(() => {});
}

document.addEventListener("click", ({ target, clientX }) => {
  const line = getSelection().isCollapsed ? target.closest(".customer, .agent") : null;
  const button = target.closest("[data-at-ms]") ?? line?.querySelector("[data-at-ms]");
  const tracks = target.closest(".tracks");
  if (button) {
    const link = button.closest("article")?.querySelector("a[data-turn]");
    const conversation = link ? openConversation(link.getAttribute("href").slice(1)) : button.closest("details.card");
    playFrom(conversation?.querySelector(".call"), Number(button.dataset.atMs));
  } else if (tracks) {
    const { left, width } = tracks.getBoundingClientRect();
    playFrom(tracks.parentNode, ((clientX - left) / width) * tracks.parentNode.dataset.durationMs);
  }
});

function followPlayback({ target: audio }) {
  const call = audio.closest(".call");
  if (!call) return;
  call.querySelector(".playhead").style.left = `${(audio.currentTime * 1e5) / call.dataset.durationMs}%`;
}
// Media events do not bubble.
for (const type of ["timeupdate", "seeking"]) document.addEventListener(type, followPlayback, true);
