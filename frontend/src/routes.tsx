import { createBrowserRouter } from "react-router";

import { ErasurePage } from "./account/erasure/ErasurePage";
import { CheckoutPage } from "./billing/CheckoutPage";
import { OrdersPage } from "./billing/OrdersPage";
import { PricingPage } from "./billing/PricingPage";
import { WalletPage } from "./billing/WalletPage";
import { Root } from "./layout/Root";
import { Shell } from "./layout/Shell";
import { CrashPage, NotFoundPage } from "./pages/DeadEnds";
import { LandingPage } from "./pages/LandingPage";
import { ResumesPage } from "./resumes/ResumesPage";
import { ForgotPasswordPage } from "./session/ForgotPasswordPage";
import { GuestsOnly, SignedInOnly } from "./session/guards";
import { SignInPage } from "./session/SignInPage";
import { SignUpPage } from "./session/SignUpPage";
import { SharedPage } from "./sharing/SharedPage";
import { Loading } from "./ui/states";

export const router = createBrowserRouter([
  {
    Component: Root,
    ErrorBoundary: CrashPage,
    children: [
      {
        path: "resumes/:id",
        // The rich text editor is half of the app's code, and no other page needs it.
        lazy: { Component: async () => (await import("./editor/EditorPage")).EditorPage },
        HydrateFallback: Loading,
      },
      // Search engines are kept out of /r, and let into /p if the link's owner chose so.
      { path: "r/:token", Component: SharedPage },
      { path: "p/:token", Component: SharedPage },
      {
        Component: Shell,
        children: [
          { index: true, Component: LandingPage },
          { path: "pricing", Component: PricingPage },
          {
            path: "how-it-works/:experiment?",
            lazy: { Component: async () => (await import("./tour/TourPage")).TourPage },
            HydrateFallback: Loading,
          },
          { path: "erasures/:id", Component: ErasurePage },
          {
            Component: GuestsOnly,
            children: [
              { path: "sign-up", Component: SignUpPage },
              { path: "sign-in", Component: SignInPage },
              { path: "forgot-password", Component: ForgotPasswordPage },
            ],
          },
          {
            Component: SignedInOnly,
            children: [
              { path: "resumes", Component: ResumesPage },
              { path: "checkout/:orderNo", Component: CheckoutPage },
              { path: "orders", Component: OrdersPage },
              { path: "wallet", Component: WalletPage },
              {
                path: "account",
                lazy: { Component: async () => (await import("./account/AccountPage")).AccountPage },
                HydrateFallback: Loading,
              },
              {
                path: "account/erase",
                lazy: { Component: async () => (await import("./account/erasure/ErasePage")).ErasePage },
                HydrateFallback: Loading,
              },
              {
                path: "console/*",
                lazy: { Component: async () => (await import("./console/Console")).Console },
                HydrateFallback: Loading,
              },
            ],
          },
          { path: "*", Component: NotFoundPage },
        ],
      },
    ],
  },
]);
