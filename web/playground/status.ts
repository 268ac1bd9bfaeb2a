// The line at the foot of the page, and the notices above it.
import { byId } from "./elements.ts";
import type { Reply } from "./worker.ts";

const line = byId("status", HTMLOutputElement);
const notice = byId("notice", HTMLOutputElement);
export const stopButton = byId("stop", HTMLButtonElement);

let slowTimer: number | undefined;
let noticeTimer: number | undefined;

export function showStatus(state: "ok" | "failed" | "stopped", text: string): void {
  clearTimeout(slowTimer);
  slowTimer = undefined;
  stopButton.hidden = true;
  line.className = state;
  line.ariaBusy = "false";
  line.value = text;
}

/** Most jobs end before anything shows. */
export function showBusy(): void {
  line.ariaBusy = "true";
  slowTimer ??= window.setTimeout(() => {
    line.className = "busy";
    line.value = "Compiling…";
    stopButton.hidden = false;
  }, 250);
}

export function showReply({ module, diagnostics, milliseconds }: Reply): void {
  const counts = (["error", "warning"] as const).flatMap((severity) => {
    const count = diagnostics.filter((each) => each.severity === severity).length;
    return count > 0 ? `${count} ${severity}${count > 1 ? "s" : ""}` : [];
  });
  const time = milliseconds < 1 ? "under 1" : Math.round(milliseconds).toLocaleString("en");
  const made = module ? [`${module.length.toLocaleString("en")} bytes of SPIR-V in ${time} ms`] : [];
  showStatus(module ? "ok" : "failed", [...made, ...counts].join(", "));
}

export function notify(message: string): void {
  notice.value = message;
  clearTimeout(noticeTimer);
  noticeTimer = window.setTimeout(() => (notice.value = ""), 6000);
}
