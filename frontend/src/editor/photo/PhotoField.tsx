import { Camera, Eye, EyeOff, Trash2 } from "lucide-react";
import { useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import type { Photo } from "../../api/types";
import { Button, IconButton } from "../../ui/Button";
import { Notice } from "../../ui/Notice";
import { CropDialog } from "./CropDialog";

interface Props {
  value: Photo | null | undefined;
  onChange: (photo: Photo | null) => void;
}

export function PhotoField({ value: photo, onChange }: Props) {
  const { t } = useTranslation();
  const chooser = useRef<HTMLInputElement>(null);
  const [picture, setPicture] = useState<ImageBitmap | "unreadable">();
  const name = t("studio.photo.name");
  // The browser turns the picture upright as it decodes it.
  const open = (file: File) => createImageBitmap(file).then(setPicture, () => setPicture("unreadable"));
  return (
    <div className="field wide photo" data-field="basics.photo">
      <div className="actions">
        {photo && (
          <img
            src={`data:image/jpeg;base64,${photo.jpeg}`}
            alt={name}
            data-hidden={photo.hidden || undefined}
          />
        )}
        <Button look={photo ? "plain" : "quiet"} icon={Camera} onClick={() => chooser.current?.click()}>
          {t(photo ? "studio.photo.change" : "studio.photo.add")}
        </Button>
        {photo && (
          <>
            <IconButton
              icon={photo.hidden ? EyeOff : Eye}
              label={t(photo.hidden ? "rows.show" : "rows.hide", { name })}
              onClick={() => onChange({ ...photo, hidden: !photo.hidden })}
            />
            <IconButton icon={Trash2} label={t("rows.remove", { name })} onClick={() => onChange(null)} />
          </>
        )}
      </div>
      <input
        ref={chooser}
        type="file"
        accept="image/*"
        hidden
        onChange={({ target }) => {
          if (target.files?.[0]) void open(target.files[0]);
          target.value = "";
        }}
      />
      {picture === "unreadable" && <Notice>{t("studio.photo.unreadable")}</Notice>}
      {picture instanceof ImageBitmap && (
        <CropDialog picture={picture} onCropped={onChange} onClose={() => setPicture(undefined)} />
      )}
    </div>
  );
}
