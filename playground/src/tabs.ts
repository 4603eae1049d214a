// The row of tabs over the results.

import { find } from "./dom";

export const TABS = ["tree", "tokens", "diagram", "query", "rust"] as const;
export type Tab = (typeof TABS)[number];

export class Tabs {
  #current: Tab = "tree";

  constructor(onChange: () => void) {
    TABS.forEach((tab, index) => {
      const go = (name: string | undefined): void => {
        this.choose(name);
        find(`tab-${this.#current}`, HTMLElement).focus();
        onChange();
      };
      const button = find(`tab-${tab}`, HTMLElement);
      button.addEventListener("click", () => {
        go(tab);
      });
      button.addEventListener("keydown", ({ key }) => {
        if (key === "ArrowLeft") go(TABS.at(index - 1));
        if (key === "ArrowRight") go(TABS[index + 1]);
      });
    });
  }

  get current(): Tab {
    return this.#current;
  }

  /** Shows the tab of this name, or else the first. */
  choose(name: string | undefined): void {
    this.#current = TABS.find((tab) => tab === name) ?? "tree";
    for (const tab of TABS) {
      const [button, isCurrent] = [find(`tab-${tab}`, HTMLElement), tab === this.#current];
      button.ariaSelected = String(isCurrent);
      button.tabIndex = isCurrent ? 0 : -1;
      find(`panel-${tab}`, HTMLElement).hidden = !isCurrent;
    }
  }
}
