import type { ReactNode } from "react";

const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18";

const PATHS = {
  alert: `${RING}M12 7.5v5.5M12 16.5v.01`,
  chart: "M5 20v-7M12 20V4M19 20V9",
  check: "m5 12.5 4.5 4.5L19 7",
  clock: `${RING}M12 7v5l3.5 2`,
  code: "m8 7-5 5 5 5M16 7l5 5-5 5",
  contrast: `${RING}v18M12 8h7.5M12 12h9M12 16h7.5`,
  cross: "M6 6l12 12M18 6 6 18",
  down: "m6 9.5 6 6 6-6",
  download: "M12 4v11m-5-5 5 5 5-5M5 20h14",
  exit: "M10 4H5v16h5M10 12h10m-4-4 4 4-4 4",
  globe: `${RING}M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18`,
  key: "M8 11a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M11.5 12.5 20 4m-3.5 3.5 3 3",
  keyboard: "M3 6h18v12H3zM7 10v.01M11 10v.01M14 10v.01M17 10v.01M8 14.5h8",
  left: "m14.5 6-6 6 6 6",
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3",
  pause: "M9 6v12M15 6v12",
  pencil: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
  play: `${RING}M10 8.5v7l5.5-3.5z`,
  plus: "M12 5v14M5 12h14",
  pointer: "M5 4l6 16 2.5-6.5L20 11z",
  record: `${RING}M12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6`,
  repeat: "M4 11V9a3 3 0 0 1 3-3h13m-3-3 3 3-3 3M20 13v2a3 3 0 0 1-3 3H4m3 3-3-3 3-3",
  right: "m9.5 6 6 6-6 6",
  ring: RING,
  send: "M12 19V5m-6 6 6-6 6 6",
  server: "M4 5h16v6H4zM4 13h16v6H4zM7.5 8v.01M7.5 16v.01",
  spinner: "M12 3a9 9 0 1 0 9 9",
  stop: "M7 7h10v10H7z",
  table: "M4 5h16v14H4zM4 10h16M4 14.5h16M10 10v9",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  up: "m6 14.5 6-6 6 6",
  upload: "M12 15V4M7 9l5-5 5 5M5 20h14",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name, className = "" }: { name: IconName; className?: string }): ReactNode {
  const motion = name === "spinner" ? "motion-safe:animate-spin" : "";
  return (
    <svg viewBox="0 0 24 24" aria-hidden="true" className={`size-4 shrink-0 ${motion} ${className}`}>
      <path
        d={PATHS[name]}
        fill="none"
        stroke="currentColor"
        strokeWidth="1.9"
        strokeLinecap="round"
        strokeLinejoin="round"
      />
    </svg>
  );
}
