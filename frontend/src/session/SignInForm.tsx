import { useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body } from "../api/client";
import { Button } from "../ui/Button";
import { Form } from "../ui/Field";
import { PasswordField, PhoneField } from "./fields";
import { useSignIn } from "./useSignIn";

export function SignInForm() {
  const { t } = useTranslation();
  const [phone, setPhone] = useState("");
  const [password, setPassword] = useState("");
  const signIn = useSignIn((second_factor) =>
    body(api.POST("/api/v1/auth/login", { body: { phone, password, second_factor } })),
  );
  return (
    <Form onSubmit={signIn.run}>
      <PhoneField value={phone} onChange={setPhone} />
      <PasswordField value={password} onChange={setPassword} autoComplete="current-password" />
      {signIn.followUp}
      <Button type="submit" look="primary" large busy={signIn.isPending}>
        {t("auth.signIn")}
      </Button>
    </Form>
  );
}
