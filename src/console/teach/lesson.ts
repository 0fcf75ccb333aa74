import type { Upload } from "../../contract/files.ts";
import type { RecordedRecipe } from "../../contract/recordings.ts";
import { useKept } from "../kept.ts";

/** What the Teach view is at. The steps themselves are the server's. */
export interface Lesson {
  sessionId: string;
  profile?: string;
  /** The files that the person gave to the page. */
  uploads: Pick<Upload, "id" | "name">[];
  /** Set if one step of a stopped run is being shown. */
  stopped?: {
    runId: string;
    jobId: string | null;
    /** Why the browser is not at that step yet. */
    notLed?: string;
  };
  /** Set once it is saved, with the values that were entered. */
  taught?: { recipe: RecordedRecipe; vars: Record<string, string> };
}

export interface LessonProps {
  lesson: Lesson;
  onChange(change: Partial<Lesson>): void;
  onEnd(): void;
}

/** The lesson of this tab. It survives a reload. */
export const useLesson = (): ReturnType<typeof useKept<Lesson | undefined>> =>
  useKept<Lesson | undefined>("lesson", undefined);
