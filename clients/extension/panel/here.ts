import type { HandOver } from "../state.ts";
import type { CurrentTab } from "../ui/use-browser.ts";

/** The tab that a view of the panel works in. */
export interface InTab {
  tab: CurrentTab;
  handOver: HandOver;
}
