import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body } from "../api/client";
import { useAction } from "../api/useAction";
import { Button } from "../ui/Button";
import { Form } from "../ui/Field";
import { ErrorNotice } from "../ui/Notice";
import { PasswordField, PhoneField } from "./fields";
import { session } from "./session";

export function SignInForm() {
  const { t } = useTranslation();
  const [phone, setPhone] = useState("");
  const [password, setPassword] = useState("");
  const signIn = useAction(async () => {
    session.start(await body(api.POST("/api/v1/auth/login", { body: { phone, password } })));
  });
  return (
    <Form onSubmit={signIn.run}>
      <PhoneField value={phone} onChange={setPhone} />
      <PasswordField value={password} onChange={setPassword} autoComplete="current-password" />
      <ErrorNotice error={signIn.error} />
      <Button type="submit" look="primary" large busy={signIn.isPending}>
        {t("auth.signIn")}
      </Button>
    </Form>
  );
}
