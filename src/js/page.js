// What a page of the site does before its first paint, and so cannot wait for WebAssembly.

{
  const root = document.documentElement;
  try {
    const theme = localStorage.getItem("qboard-1:theme");
    if (theme) root.dataset.theme = theme;
  } catch {
    // Storage is blocked, and the system's theme stands.
  }

  if (/(\/|\/index(\.html)?)$/.test(location.pathname)) {
    const homeTitle = document.title;
    const choosePage = () => (document.title = root.classList.toggle("playground", location.hash !== "") ? "Playground · Qboard" : homeTitle);
    choosePage();
    addEventListener("popstate", choosePage);
    customElements.whenDefined("q-board").then(() => {
      const board = /** @type {QBoard} */ (document.querySelector("main > q-board"));
      board.open(history.state ?? (location.hash.includes("kept-in-this-tab") || !location.hash ? "world=aima-4x3" : location.hash));
    });
  }

  // It is not there from disk, where nothing needs it, and some frames and private windows refuse it.
  if (origin.startsWith("http")) addEventListener("load", () => navigator.serviceWorker?.register("offline.js").catch(() => {}));
}
