// This script does what a page of the site needs before its first paint, which cannot wait for WebAssembly.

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
      const board = /** @type {import("./element.js").QBoard} */ (document.querySelector("main > q-board"));
      board.open(history.state ?? (location.hash.includes("kept-in-this-tab") || !location.hash ? "world=aima-4x3" : location.hash));
    });
  }

  // The service worker keeps the site for use offline. Some frames and private windows refuse it.
  if (origin.startsWith("http")) addEventListener("load", () => navigator.serviceWorker?.register("offline.js").catch((error) => console.warn(`Qboard will not work offline here: ${error}`)));
}
