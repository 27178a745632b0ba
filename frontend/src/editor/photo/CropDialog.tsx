import { type PointerEvent, useEffect, useRef, useState } from "react";
import { useTranslation } from "react-i18next";

import { api, body } from "../../api/client";
import type { Photo } from "../../api/types";
import { upload } from "../../api/upload";
import { useAction } from "../../api/useAction";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { ErrorNotice } from "../../ui/Notice";
import { Slider } from "../../ui/Slider";

const WIDTH = 448;
const HEIGHT = 560;

/** In percent: how far it is enlarged, and how far across and down its room the frame sits. */
interface Crop {
  zoom: number;
  across: number;
  down: number;
}

function frameOf(picture: ImageBitmap, { zoom, across, down }: Crop) {
  const width = (Math.min(picture.width, (picture.height * WIDTH) / HEIGHT) * 100) / zoom;
  const height = (width * HEIGHT) / WIDTH;
  const room = { x: picture.width - width, y: picture.height - height };
  return { x: (room.x * across) / 100, y: (room.y * down) / 100, width, height, room };
}

interface Props {
  picture: ImageBitmap;
  onCropped: (photo: Photo) => void;
  onClose: () => void;
}

export function CropDialog({ picture, onCropped, onClose }: Props) {
  const { t } = useTranslation();
  const canvas = useRef<HTMLCanvasElement>(null);
  const [crop, setCrop] = useState<Crop>({ zoom: 100, across: 50, down: 30 });
  const { x, y, width, height, room } = frameOf(picture, crop);
  useEffect(() => {
    const context = canvas.current?.getContext("2d");
    if (!context) return;
    context.imageSmoothingQuality = "high";
    context.clearRect(0, 0, WIDTH, HEIGHT);
    context.drawImage(picture, x, y, width, height, 0, 0, WIDTH, HEIGHT);
  }, [picture, x, y, width, height]);

  const drag = ({ buttons, movementX, movementY, currentTarget }: PointerEvent) => {
    if (!buttons) return;
    const scale = width / currentTarget.clientWidth;
    const slide = (percent: number, moved: number, length: number) =>
      length < 1 ? percent : Math.max(0, Math.min(100, percent - (100 * moved * scale) / length));
    setCrop((old) => ({
      ...old,
      across: slide(old.across, movementX, room.x),
      down: slide(old.down, movementY, room.y),
    }));
  };
  const save = useAction(async () => {
    const cropped = await new Promise<Blob | null>((done) => canvas.current?.toBlob(done));
    onCropped(await body(api.POST("/api/v1/resumes/photos", upload(cropped))));
    onClose();
  });
  const slider = (name: keyof Crop, min: number, max: number) => (
    <Slider
      label={t(`studio.photo.${name}`)}
      min={min}
      max={max}
      value={Math.round(crop[name])}
      onChange={(value) => setCrop({ ...crop, [name]: value })}
    />
  );
  return (
    <Dialog title={t("studio.photo.crop")} onClose={onClose}>
      <canvas ref={canvas} className="crop" width={WIDTH} height={HEIGHT} onPointerMove={drag} />
      {slider("zoom", 100, 400)}
      {slider("across", 0, 100)}
      {slider("down", 0, 100)}
      <ErrorNotice error={save.error} />
      <Button look="primary" busy={save.isPending} onClick={() => save.run()}>
        {t("studio.photo.use")}
      </Button>
    </Dialog>
  );
}
