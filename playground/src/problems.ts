// The list of problems under an editor.

import { make, prose } from "./dom";
import type { Editor } from "./editor";
import type { Problem, Range } from "./protocol";

/** An entry of the list, whose places lead into `editor`. */
export function entry(problem: Problem, editor: Editor): HTMLElement {
  const button = (text: string, onClick: () => void): HTMLElement => {
    const element = make("button", "link", text);
    element.addEventListener("click", onClick);
    return element;
  };
  const place = (range: Range): HTMLElement =>
    button((problem.editor === "second" ? "second file " : "") + editor.position(range.from), () => {
      editor.select(range);
    });
  const { fix, related = [], details, severity } = problem;
  const head = make("p", "", place(problem), " ", make("strong", "", severity), " ", ...prose(problem.message));
  if (fix) {
    // The fix is for the text as it was, and the list may lag behind an edit.
    const text = editor.text;
    const apply = (): void => {
      if (editor.text === text) editor.replace(fix);
    };
    head.append(" ", button("Fix", apply));
  }
  return make(
    "li",
    severity,
    head,
    ...related.map((other) => make("p", "detail", place(other), " ", ...prose(other.message))),
    ...details.map((detail) => make("p", "detail", ...prose(detail))),
  );
}
