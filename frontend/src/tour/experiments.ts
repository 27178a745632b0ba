import type { components } from "../api/schema";

export type ExperimentName = components["schemas"]["TourExperiment"];
export type Run = components["schemas"]["TourRun"];

/** In the order of the tour, each with the file that does the work. */
export const FILES: Record<ExperimentName, string> = {
  repeated_click: "services/order/src/placing.rs",
  repeated_notification: "services/payment/src/settle.rs",
  lost_notification: "services/payment/src/follow_up.rs",
  late_payment: "services/order/src/settling.rs",
  failed_registration: "services/user/src/register.rs",
  offer_rush: "services/order/src/offers.rs",
  hot_key: "shared/cache/src/tiered.rs",
  failed_refund: "services/order/src/refunds/saga.rs",
  stored_phone: "shared/crypto/src/owners.rs",
};

export const EXPERIMENTS = Object.keys(FILES) as ExperimentName[];
