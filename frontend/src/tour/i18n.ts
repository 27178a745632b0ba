import i18next from "i18next";

import { en } from "./en";
import { zh } from "./zh";

i18next.addResourceBundle("en", "translation", { tour: en });
i18next.addResourceBundle("zh", "translation", { tour: zh });
