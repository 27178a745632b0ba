import { v4 as uuid } from "uuid";

import type { Bullet, Item, Profile, Role, Section, SectionKind, Span } from "../../api/types";
import type { en } from "../../i18n/en";

export type ItemField = Exclude<keyof Item, "id" | "hidden" | "roles" | "starts_page">;
type Label = keyof typeof en.fields;

/** Every field of an entry, in the order of the form, under its general label. */
export const ALL_FIELDS = {
  title: "title",
  organization: "organization",
  detail: "detail",
  note: "note",
  start: "start",
  end: "end",
  location: "location",
  url: "url",
  summary: "description",
  bullets: "highlights",
  keywords: "keywords",
} as const satisfies Record<ItemField, Label>;

const period = { start: "start", end: "end" } as const;
const story = { url: "url", summary: "description", bullets: "highlights" } as const;

/** The fields that each kind of section asks for, and what it calls them. */
export const KIND_FIELDS: Record<SectionKind, Partial<Record<ItemField, Label>>> = {
  work: {
    title: "position",
    organization: "employer",
    detail: "aboutEmployer",
    location: "location",
    ...period,
    ...story,
  },
  education: {
    title: "degree",
    organization: "school",
    detail: "study",
    note: "grade",
    ...period,
    url: "url",
    keywords: "courses",
  },
  projects: {
    title: "project",
    organization: "organization",
    detail: "role",
    note: "projectType",
    ...period,
    ...story,
    keywords: "keywords",
  },
  volunteer: { title: "role", organization: "organization", ...period, ...story },
  skills: { title: "skillGroup", detail: "level", keywords: "skills" },
  languages: { title: "language", detail: "level" },
  awards: { title: "award", organization: "awarder", end: "date", summary: "description" },
  certificates: { title: "certificate", organization: "issuer", end: "date", url: "url" },
  publications: {
    title: "title",
    organization: "publisher",
    end: "date",
    url: "url",
    summary: "description",
  },
  interests: { title: "interest", keywords: "keywords" },
  references: { title: "referee", summary: "reference" },
  letter: {
    title: "subject",
    organization: "company",
    detail: "addressee",
    end: "date",
    location: "location",
    summary: "letterText",
  },
  custom: ALL_FIELDS,
};

export const KINDS = Object.keys(KIND_FIELDS) as SectionKind[];

// Not crypto.randomUUID, which a page served over plain HTTP lacks.
const entry = () => ({ id: uuid(), hidden: false });

export const newBullet = (text: Span[] = []): Bullet => ({ ...entry(), text });

export const newProfile = (): Profile => ({ ...entry(), network: "", username: "", url: "" });

export const newItem = (): Item => ({
  ...entry(),
  title: "",
  organization: "",
  detail: "",
  note: "",
  location: "",
  url: "",
  start: "",
  end: "",
  summary: [],
  bullets: [],
  keywords: [],
  roles: [],
  starts_page: false,
});

export const newRole = (): Role => ({ ...entry(), title: "", start: "", end: "", summary: [], bullets: [] });

export const idsWithin = (row: Item | Role): string[] => [
  row.id,
  ...row.bullets.map(({ id }) => id),
  ...("roles" in row ? row.roles.flatMap(idsWithin) : []),
];

export const newSection = (kind: SectionKind): Section => ({
  ...entry(),
  kind,
  title: "",
  starts_page: false,
  items: [],
});
