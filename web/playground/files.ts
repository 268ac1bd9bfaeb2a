import { byId, element } from "./elements.ts";

/** Calls `open` on a file that is chosen, or dropped anywhere on the page. */
export function acceptFiles(open: (file: File) => void): void {
  const picker = byId("picker", HTMLInputElement);
  byId("open", HTMLButtonElement).onclick = () => picker.click();
  picker.onchange = () => {
    if (picker.files?.[0]) open(picker.files[0]);
    picker.value = ""; // or the same file could not be chosen twice
  };

  // While it shows, the sheet covers the page, whose frames and editors would take the drop.
  const sheet = byId("drop", HTMLDivElement);
  const holdsFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") ?? false;
  window.addEventListener("dragover", (event) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    sheet.hidden = false;
  });
  window.addEventListener("message", ({ source, data }) => {
    if (source === window[0] && data === "dragging") sheet.hidden = false; // from the pass-by-pass view
  });
  // The pointer sends no moves during a drag, so one means that the drag ended before the sheet showed.
  sheet.ondragleave = sheet.onpointermove = () => (sheet.hidden = true);
  window.addEventListener("drop", (event) => {
    sheet.hidden = true;
    if (!holdsFiles(event)) return;
    event.preventDefault();
    if (event.dataTransfer?.files[0]) open(event.dataTransfer.files[0]);
  });
}

export function download(name: string, bytes: Uint8Array<ArrayBuffer>): void {
  const link = element("a", "");
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
