import { createContext, use } from "react";

/** Takes the writer to a field, by the address that the preview and the checks give it. */
export const RevealContext = createContext<(address: string) => void>(() => undefined);
export const useReveal = () => use(RevealContext);

const TYPEABLE = "input:not([type=file]), textarea, [contenteditable]";
const nextFrame = () => new Promise(requestAnimationFrame);

/** Opens the folds that hold the field, outermost first, and gives it the focus. */
export async function focusField(address: string) {
  const owner = CSS.escape(address.split(".")[0] ?? "");
  const exact = CSS.escape(address);
  const closedFold = () =>
    document.querySelector<HTMLElement>(
      `[aria-expanded=false]:is([data-holds~=${owner}], [data-holds~=${exact}])`,
    );
  await nextFrame();
  for (let fold = closedFold(); fold; fold = closedFold()) {
    fold.click();
    await nextFrame();
  }
  await nextFrame();
  const find = (name: string) => document.querySelector<HTMLElement>(`[data-field=${name}]`);
  const place = find(exact) ?? find(owner);
  const control = place?.querySelector<HTMLElement>(TYPEABLE) ?? place?.querySelector("button") ?? place;
  control?.focus({ preventScroll: true });
  control?.scrollIntoView({ block: "center" });
}
