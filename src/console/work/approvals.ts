export const APPROVALS = [
  ["never", "Never ask"],
  ["submits", "Ask before submitting"],
  ["all", "Ask at every step"],
] as const;
