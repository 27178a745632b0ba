import type { MethodResponse } from "openapi-fetch";

import type { api } from "./client";
import type { components } from "./schema";

type Api = typeof api;
type Schemas = components["schemas"];

export type Site = MethodResponse<Api, "get", "/api/v1/site">;
export type Me = MethodResponse<Api, "get", "/api/v1/me">;
export type ErasurePlan = MethodResponse<Api, "get", "/api/v1/me/erasure">;
export type Product = MethodResponse<Api, "get", "/api/v1/products">["items"][number];
export type Money = Product["price"];
export type Currency = Money["currency"];
export type PaymentMethod = Site["payment_methods"][number];
export type Order = MethodResponse<Api, "get", "/api/v1/orders/{order_no}">;
export type Entitlements = MethodResponse<Api, "get", "/api/v1/entitlements">;

export type Resume = MethodResponse<Api, "get", "/api/v1/resumes/{id}">;
export type ResumeSummary = MethodResponse<Api, "get", "/api/v1/resumes">["items"][number];
export type Warning = MethodResponse<Api, "post", "/api/v1/resumes/import">["warnings"][number];

export type ResumeDocument = Schemas["ResumeDocument"];
export type Basics = Schemas["ResumeBasics"];
export type Profile = Schemas["ResumeProfile"];
export type Section = Schemas["ResumeSection"];
export type SectionKind = Schemas["ResumeSectionKind"];
export type Item = Schemas["ResumeItem"];
export type Role = Schemas["ResumeRole"];
export type Photo = Schemas["ResumePhoto"];
export type Design = Schemas["ResumeDesign"];
export type FieldRegion = Schemas["ResumeFieldRegion"];
export type Bullet = Schemas["ResumeBullet"];
export type Span = Schemas["ResumeSpan"];
