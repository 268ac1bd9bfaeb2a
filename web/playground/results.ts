// The tabs, and what each shows.
import { Editor } from "./editor.ts";
import { byId, element } from "./elements.ts";
import { assembly, ir, json } from "./syntax.ts";
import type { View } from "./worker.ts";

const languages = { ir, spirv: assembly, reflection: json };

export class Results {
  /** The reader's place in the pass-by-pass view; see web/explain/place.js. */
  place = "";
  #view: View = "ir";
  #shown: View | undefined;
  readonly #tabs = [...document.querySelectorAll<HTMLButtonElement>("[role=tab]")];
  readonly #panel = byId("panel", HTMLDivElement);
  readonly #frames = byId("frames", HTMLDivElement);
  readonly #listing = new Editor(byId("listing", HTMLDivElement), "Result");

  constructor(onChoice: () => void) {
    this.#tabs.forEach((tab, index) => {
      tab.onclick = () => {
        this.view = tab.id;
        onChoice();
      };
      tab.onkeydown = (event) => {
        const moves: Record<string, number> = {
          ArrowLeft: index - 1,
          ArrowRight: (index + 1) % this.#tabs.length,
          Home: 0,
          End: -1,
        };
        const next = this.#tabs.at(moves[event.key] ?? Infinity);
        if (!next) return;
        event.preventDefault();
        next.focus();
        next.click();
      };
    });
    window.addEventListener("message", ({ source, data }: MessageEvent<{ place?: unknown } | null>) => {
      const isOurs = source === this.#frames.querySelector("iframe")?.contentWindow;
      if (!isOurs || typeof data?.place !== "string") return;
      this.place = data.place;
      this.#frames.ariaBusy = "false";
    });
  }

  get view(): View {
    return this.#view;
  }

  /** An unknown name means the first tab. */
  set view(name: string) {
    this.#view = this.#tabs.some((tab) => tab.id === name) ? (name as View) : "ir";
    for (const tab of this.#tabs) {
      tab.ariaSelected = String(tab.id === this.#view);
      tab.tabIndex = tab.id === this.#view ? 0 : -1;
    }
    this.#panel.setAttribute("aria-labelledby", this.#view);
    document.body.dataset.view = this.#view;
    if (this.#shown !== this.#view) this.clear();
  }

  clear(): void {
    this.#shown = undefined;
    this.#listing.open("");
    this.#frames.replaceChildren();
    this.#frames.ariaBusy = "false";
    this.#panel.className = "empty";
  }

  /** Without a text, the last one stays, dimmed. */
  show(text: string | undefined): void {
    if (text === undefined) return void this.#panel.classList.add("stale");
    this.#panel.className = "";
    this.#shown = this.#view;
    if (this.#view === "passes") return this.#showPage(text);
    this.#listing.setLanguage(languages[this.#view]);
    this.#listing.update(text);
  }

  // A page that has loaded is sent only the new one's data. Each answers with its place once it has drawn.
  #showPage(html: string): void {
    const loaded = this.#frames.querySelector<HTMLIFrameElement>("iframe:not(.loading)");
    this.#frames.ariaBusy = "true";
    if (loaded) {
      const explain = /<script id="data"[^>]*>([^<]*)/.exec(html)?.[1];
      return loaded.contentWindow?.postMessage({ explain, place: this.place }, "*");
    }
    const frame = element("iframe", "loading");
    frame.title = "What each pass did";
    frame.name = this.place;
    frame.sandbox.add("allow-scripts");
    frame.srcdoc = html;
    frame.onload = () => (frame.className = "");
    this.#frames.replaceChildren(frame);
  }
}
