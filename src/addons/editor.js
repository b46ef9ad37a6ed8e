// The add-on `qboard-editor.js`: CodeMirror, and reading a class's files.

import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { javascript } from "@codemirror/lang-javascript";
import { python } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Annotation, Compartment } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { readFiles } from "./files.js";

const fromScenario = Annotation.define();

/** @type {EditorAddOn["mount"]} */
function mount(host, onChange, onRun) {
  const mode = new Compartment();
  const view = new EditorView({
    parent: host,
    root: /** @type {ShadowRoot} */ (host.getRootNode()),
    extensions: [
      mode.of([]),
      lineNumbers(),
      indentOnInput(),
      bracketMatching(),
      syntaxHighlighting(classHighlighter),
      keymap.of([{ key: "Mod-Enter", run: () => (onRun(), true) }, indentWithTab, ...defaultKeymap, ...historyKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "Code. Escape and then Tab leaves it.", tabindex: "0" }),
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (docChanged && !transactions.some((transaction) => transaction.annotation(fromScenario))) onChange(state.doc.toString());
      }),
    ],
  });
  let shownLanguage = "";
  return {
    show(code, language) {
      // Undo may bring back replaced code, but not that of another language.
      if (language !== shownLanguage) view.dispatch({ effects: mode.reconfigure([]) });
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: code }, annotations: fromScenario.of(true) });
      if (language === shownLanguage) return;
      const syntax = language === "python" ? [python(), indentUnit.of("    ")] : [javascript(), indentUnit.of("  ")];
      view.dispatch({ effects: mode.reconfigure([syntax, history()]) });
      shownLanguage = language;
    },
    mark(number, message) {
      const line = number > 0 ? view.state.doc.line(Math.min(number, view.state.doc.lines)) : undefined;
      const from = line ? line.to - line.text.trimStart().length : 0;
      view.dispatch(setDiagnostics(view.state, line ? [{ from, to: line.to, severity: "error", message }] : []));
      if (line) view.dispatch({ effects: EditorView.scrollIntoView(from, { y: "nearest" }) });
    },
    destroy: () => view.destroy(),
  };
}

Object.assign(globalThis, { QboardEditor: { mount, readFiles } });
