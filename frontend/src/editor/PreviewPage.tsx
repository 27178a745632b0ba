import type { PageImage } from "../resumes/requests";
import { useReveal } from "./reveal";

/** One page, on which a click leads to the field behind the words. The form itself serves the keyboard. */
export function PreviewPage({ page: { src, width, height, fields }, alt }: { page: PageImage; alt: string }) {
  const reveal = useReveal();
  const across = (points: number) => `${(100 * points) / width}%`;
  const down = (points: number) => `${(100 * points) / height}%`;
  return (
    <div className="preview-page">
      <img className="sheet" src={src} width={width} height={height} alt={alt} />
      {fields.map((region, index) => (
        <span
          key={index}
          data-region={region.field}
          style={{
            left: across(region.x),
            top: down(region.y),
            width: across(region.width),
            height: down(region.height),
          }}
          onClick={() => reveal(region.field)}
        />
      ))}
    </div>
  );
}
