import { Navigate, Outlet, useLocation, useSearchParams } from "react-router";

import { useSignedIn } from "./session";

export function ToSignIn() {
  const { pathname, search } = useLocation();
  return <Navigate replace to={`/sign-in?next=${encodeURIComponent(pathname + search)}`} />;
}

export function SignedInOnly() {
  return useSignedIn() ? <Outlet /> : <ToSignIn />;
}

/** Sends people on to where they were going, once they are signed in. */
export function GuestsOnly() {
  const [params] = useSearchParams();
  const next = params.get("next") ?? "";
  // A link must not be able to forward a fresh sign-in to another site, as `//host` would.
  const target = /^\/[a-z]/.test(next) ? next : "/resumes";
  return useSignedIn() ? <Navigate replace to={target} /> : <Outlet />;
}
