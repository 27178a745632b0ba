import i18next from "i18next";

import { en } from "./en";
import { zh } from "./zh";

// The console's wording arrives with its code, under `console.` in the app's one namespace.
i18next.addResourceBundle("en", "translation", { console: en });
i18next.addResourceBundle("zh", "translation", { console: zh });
