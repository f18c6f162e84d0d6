// What every chart needs: round steps for a scale, text that fits, and numbers as the board writes them.
import { formatted, shape } from "./dom.js";

const ruler = document.createElement("canvas").getContext("2d");

// In ems, and bold, which is the widest that the board uses.
export function widest(texts, { fontFamily }) {
  ruler.font = `700 100px ${fontFamily}`;
  return Math.max(0.5, ...texts.map((text) => ruler.measureText(text).width / 100));
}

export const text = (words, x, y, size, kind = "") => shape("text", { x, y, "font-size": size, class: kind }, words);

export const line = (points, kind) => shape("polyline", { points: points.join(" "), class: kind });

export const canvas = ({ width, height }, label) => shape("svg", { width, height, role: "img", "aria-label": label });

export const STEPS = [1, 2, 5, 10, 20, 50, 100];

// Round values from 0 up to `top`, no more than `most` steps.
export function ticks(top, most, least = 1) {
  const power = 10 ** Math.floor(Math.log10(top / Math.max(1, most)));
  const step = Math.max(least, power * STEPS.find((each) => top / (each * power) <= Math.max(1, most)));
  return Array.from({ length: Math.floor(top / step + 1e-9) + 1 }, (_, place) => place * step);
}

export const rounded = (number) => formatted(number < 10 ? Math.round(number * 10) / 10 : Math.round(number));

// To a tenth, where there is room, or where the point is a small difference.
export function finePercent(share) {
  if (share > 0 && share < 0.0005) return "<0.1%";
  if (share < 1 && share >= 0.9995) return ">99.9%";
  return `${Math.round(share * 1000) / 10}%`;
}

export const percent = (share) => (share < 0.0995 || share >= 0.995 ? finePercent(share) : `${Math.round(share * 100)}%`);

export const described = (name, labels, values) =>
  `${name}. ${labels.flatMap((label, place) => (values[place] ? `${label}: ${rounded(values[place])}` : [])).join(", ") || "None yet"}.`;
