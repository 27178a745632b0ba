/** For an `<img>`, in which an SVG can run no script and load nothing. */
export const svgUrl = (svg: string) => `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
