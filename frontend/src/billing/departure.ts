import type { PaymentMethod } from "../api/types";
import { storage } from "../storage";

/** What checkout knew when it sent the buyer to a provider, who returns them to its bare address. */
interface Departure {
  orderNo: string;
  method: PaymentMethod;
  resume: string | null;
}

const KEY = "vitae.departure";

export const rememberDeparture = (departure: Departure) => storage.write(KEY, departure);

export const forgetDeparture = () => storage.write(KEY, null);

export function departureFrom(orderNo: string): Departure | undefined {
  const last = storage.read(KEY) as Departure | null;
  return last?.orderNo === orderNo ? last : undefined;
}
