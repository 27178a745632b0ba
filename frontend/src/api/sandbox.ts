import { api, body } from "./client";

export async function latestSandboxCode(phone: string) {
  const { items } = await body(api.GET("/sandbox/sms", { params: { query: { phone } } }));
  return items[0]?.code ?? null;
}

export const payInSandbox = (payment_no: string) =>
  body(
    api.POST("/sandbox/payments/{payment_no}/pay", {
      params: { path: { payment_no } },
      body: { notifications: 1 },
    }),
  );
