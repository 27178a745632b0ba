import type { TFunction } from "i18next";

import { en } from "./i18n/en";

const isTerm = (word: string): word is keyof typeof en.terms => Object.hasOwn(en.terms, word);

/** A word from an open-ended list of the server's, such as a cause: translated if known, else as it came. */
export const term = (t: TFunction, word: string) => (isTerm(word) ? t(`console.terms.${word}`) : word);
