import type { components } from "../api/schema";

type Schemas = components["schemas"];

export type BulkGrant = Schemas["BulkGrant"];
export type BulkGrantRow = Schemas["BulkGrantRow"];
export type CacheInstance = Schemas["CacheInstance"];
export type ConsoleOrder = Schemas["ConsoleOrder"];
export type ConsoleProduct = Schemas["ConsoleProduct"];
export type Finding = Schemas["Finding"];
export type OrderStory = Schemas["OrderStory"];
export type Revenue = Schemas["Revenue"];
export type TimelineEntry = Schemas["TimelineEntry"];
