import { Plus } from "lucide-react";
import { useState } from "react";
import { useTranslation } from "react-i18next";

import type { Basics, Profile } from "../../api/types";
import { Button } from "../../ui/Button";
import { Field } from "../../ui/Field";
import { PhotoField } from "../photo/PhotoField";
import { RichTextField } from "../richtext/RichText";
import { Bullets } from "./Bullets";
import { bind, type Edit, field } from "./edit";
import { Fold } from "./Fold";
import { newProfile } from "./kinds";
import { Rows } from "./Rows";

export function BasicsForm({ basics, edit }: { basics: Basics; edit: Edit<Basics> }) {
  const { t } = useTranslation();
  const basic = bind(basics, edit, "basics");
  const place = bind(basics.location, field(edit, "location"));
  return (
    <section className="section">
      <h2>{t("basics.title")}</h2>
      <div className="fields">
        <Field wide label={t("basics.name")} autoComplete="name" {...basic("name")} />
        <Field wide label={t("basics.headline")} {...basic("headline")} />
        <Field label={t("basics.email")} inputMode="email" autoComplete="email" {...basic("email")} />
        <Field label={t("basics.phone")} type="tel" autoComplete="tel" {...basic("phone")} />
        <Field label={t("basics.city")} {...place("city")} data-field="basics.location" />
        <Field label={t("basics.website")} inputMode="url" {...basic("url")} />
        <RichTextField
          label={t("basics.summary")}
          placeholder={t("basics.summaryPrompt")}
          {...basic("summary")}
        />
        <Bullets
          label={t("studio.summaryList")}
          addLabel={t("studio.addSummaryPoint")}
          bullets={basics.bullets}
          edit={field(edit, "bullets")}
        />
        <PhotoField {...basic("photo")} />
      </div>
      <div className="entry">
        <Fold title={t("basics.more")}>
          <Field label={t("basics.address")} {...place("address")} />
          <Field label={t("basics.region")} {...place("region")} />
          <Field label={t("basics.postalCode")} {...place("postal_code")} />
          <Field label={t("basics.country")} {...place("country_code")} />
          <Field
            wide
            label={t("basics.image")}
            hint={t("basics.imageHint")}
            inputMode="url"
            {...basic("image")}
          />
        </Fold>
      </div>
      <Profiles profiles={basics.profiles} edit={field(edit, "profiles")} />
    </section>
  );
}

function Profiles({ profiles, edit }: { profiles: Profile[]; edit: Edit<Profile[]> }) {
  const { t } = useTranslation();
  const [added, setAdded] = useState<string>();
  const nameOf = (profile: Profile) => profile.network || t("basics.newProfile");
  const add = () => {
    const profile = newProfile();
    setAdded(profile.id);
    edit((list) => [...list, profile]);
  };
  return (
    <>
      <Rows className="entry" rows={profiles} edit={edit} nameOf={nameOf}>
        {(profile, editProfile, controls) => {
          const input = bind(profile, editProfile);
          const isNew = profile.id === added;
          return (
            <Fold
              title={nameOf(profile)}
              subtitle={profile.username}
              holds={[profile.id]}
              hidden={profile.hidden}
              startsOpen={isNew}
              controls={controls}
            >
              <Field
                label={t("basics.network")}
                placeholder={t("basics.networkPrompt")}
                autoFocus={isNew}
                {...input("network")}
              />
              <Field label={t("basics.username")} {...input("username")} />
              <Field wide label={t("fields.url")} inputMode="url" {...input("url")} />
            </Fold>
          );
        }}
      </Rows>
      <Button look="quiet" icon={Plus} onClick={add}>
        {t("basics.addProfile")}
      </Button>
    </>
  );
}
