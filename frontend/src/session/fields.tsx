import { Eye, EyeOff } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import { useSite } from "../api/queries";
import { IconButton } from "../ui/Button";
import { Field, type FieldProps } from "../ui/Field";

type Props = Omit<FieldProps, "label"> & { label?: string };

export function PhoneField(props: Props) {
  const { t, i18n } = useTranslation();
  const code = useSite()?.default_region;
  const region = code && new Intl.DisplayNames(i18n.language, { type: "region" }).of(code);
  return (
    <Field
      required
      label={t("auth.phone")}
      hint={region && t("auth.phoneHint", { region })}
      type="tel"
      name="phone"
      autoComplete="username"
      {...props}
    />
  );
}

export function PasswordField(props: Props) {
  const { t } = useTranslation();
  const [shown, setShown] = useState(false);
  const toggle = (
    <IconButton
      icon={shown ? EyeOff : Eye}
      label={t(shown ? "auth.conceal" : "auth.reveal")}
      onClick={() => setShown(!shown)}
    />
  );
  return (
    <Field
      required
      label={t("auth.password")}
      type={shown ? "text" : "password"}
      name="password"
      autoCapitalize="none"
      spellCheck={false}
      action={toggle}
      {...props}
    />
  );
}

/** Takes a recovery code too, so the keyboard is not a numeric one. */
export function SecondFactorField(props: Props) {
  const { t } = useTranslation();
  return (
    <Field
      required
      label={t("auth.secondFactor")}
      hint={t("auth.secondFactorHint")}
      autoComplete="one-time-code"
      autoCapitalize="none"
      spellCheck={false}
      {...props}
      // Apps show a code as "123 456".
      onChange={(code) => props.onChange(code.replace(/\s/g, ""))}
    />
  );
}
